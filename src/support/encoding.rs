//! Bytes as text, with `\n` at the end of each line.

use std::sync::LazyLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use regex::Regex;

/// Says what a file is instead of text, to follow "the file is".
pub type NotText = &'static str;

/// Some terminals log `\r\r\n`.
static LINE_ENDING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\r+\n|\r").expect("a valid pattern"));

/// What students hand in by mistake, by how it opens.
const DOCUMENTS: [(&[u8], NotText); 6] = [
    (b"%PDF-", "a PDF, not plain text"),
    (
        b"PK\x03\x04",
        "a Word document or a zip archive, not plain text",
    ),
    (b"\xD0\xCF\x11\xE0", "a Word document, not plain text"),
    (b"{\\rtf", "a rich text (RTF) document, not plain text"),
    (b"\x89PNG", "a picture, not text"),
    (b"\xFF\xD8\xFF", "a picture, not text"),
];

/// The detector is Firefox's. A byte-order mark wins over its guess, which leans to Windows-1252 as for a British site.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    if let Some((_, what)) = DOCUMENTS.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(what);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, ..) = detector
        .guess(Some(b"uk"), Utf8Detection::Allow)
        .decode(bytes);
    if text.contains('\0') {
        return Err("a binary file, or UTF-16 without a byte-order mark");
    }
    Ok(if text.contains('\r') {
        LINE_ENDING.replace_all(&text, "\n").into_owned()
    } else {
        text.into_owned()
    })
}
