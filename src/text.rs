//! Text as people really save it: any common encoding, any line ending.

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::limits;

/// Says what a file is instead of text, to follow "the file is".
pub type NotText = &'static str;

const BINARY: NotText = "a binary file, not text";

/// The encoding of a file that opens with these bytes, and the length of its byte-order mark.
fn sniff(opening: &[u8]) -> Result<(&'static Encoding, usize), NotText> {
    let documents: [(&[u8], NotText); 6] = [
        (b"%PDF-", "a PDF, not plain text"),
        (b"PK\x03\x04", "a Word document or a zip archive, not plain text"),
        (b"\xD0\xCF\x11\xE0", "a Word document, not plain text"),
        (b"{\\rtf", "a rich text (RTF) document, not plain text"),
        (b"\x89PNG", "a picture, not text"),
        (b"\xFF\xD8\xFF", "a picture, not text"),
    ];
    if let Some((_, what)) = documents.iter().find(|(magic, _)| opening.starts_with(magic)) {
        return Err(what);
    }
    if let Some(marked) = Encoding::for_bom(opening) {
        return Ok(marked);
    }
    // Without a mark, UTF-16 shows in that every other byte of ASCII text is zero.
    let zeros = |from: usize| opening.iter().skip(from).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd, pairs) = (zeros(0), zeros(1), opening.len() / 2);
    match () {
        () if odd > pairs / 2 && even <= odd / 10 => Ok((UTF_16LE, 0)),
        () if even > pairs / 2 && odd <= even / 10 => Ok((UTF_16BE, 0)),
        () => Ok((UTF_8, 0)),
    }
}

/// Cuts a file into lines as its bytes arrive, holding no more than one line.
pub struct Lines {
    longest: usize,
    /// The opening bytes, until there are enough to tell the encoding.
    opening: Option<Vec<u8>>,
    utf16: Option<Decoder>,
    line: Vec<u8>,
    after_return: bool,
}

impl Lines {
    const OPENING: usize = 512;

    pub fn new() -> Self {
        Self {
            longest: limits::LINE_BYTES,
            opening: Some(Vec::new()),
            utf16: None,
            line: Vec::new(),
            after_return: false,
        }
    }

    /// Hands each complete line to `take`. No bytes mean the end of the file.
    pub fn feed(&mut self, bytes: &[u8], take: &mut dyn FnMut(&str)) -> Result<(), NotText> {
        let last = bytes.is_empty();
        match self.opening.take() {
            Some(mut opening) => {
                opening.extend_from_slice(bytes);
                if opening.len() < Self::OPENING && !last {
                    self.opening = Some(opening);
                    return Ok(());
                }
                let (encoding, mark) = sniff(&opening[..opening.len().min(Self::OPENING)])?;
                self.utf16 = (encoding != UTF_8).then(|| encoding.new_decoder_without_bom_handling());
                self.decode(&opening[mark..], take)?;
            }
            None => self.decode(bytes, take)?,
        }
        if last && !self.line.is_empty() {
            self.end_line(take);
        }
        Ok(())
    }

    fn decode(&mut self, bytes: &[u8], take: &mut dyn FnMut(&str)) -> Result<(), NotText> {
        let Some(decoder) = &mut self.utf16 else { return self.split(bytes, take) };
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).ok_or(BINARY)?);
        let _ = decoder.decode_to_string(bytes, &mut text, false);
        self.split(text.as_bytes(), take)
    }

    fn split(&mut self, bytes: &[u8], take: &mut dyn FnMut(&str)) -> Result<(), NotText> {
        for &byte in bytes {
            match byte {
                0 => return Err(BINARY),
                b'\n' => self.end_line(take),
                // Some terminals log "\r\r\n", so a return ends a line only when text follows it.
                b'\r' => self.after_return = true,
                _ => {
                    if self.after_return {
                        self.end_line(take);
                    }
                    if self.line.len() == self.longest {
                        return Err("not readable: it has a line longer than the limit of 64 KB");
                    }
                    self.line.push(byte);
                }
            }
        }
        Ok(())
    }

    fn end_line(&mut self, take: &mut dyn FnMut(&str)) {
        match std::str::from_utf8(&self.line) {
            Ok(line) => take(line),
            Err(_) => take(&WINDOWS_1252.decode_without_bom_handling(&self.line).0),
        }
        self.line.clear();
        self.after_return = false;
    }
}

/// A whole file as UTF-8 with `\n` line endings.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    let (mut lines, mut text) = (Lines { longest: usize::MAX, ..Lines::new() }, String::new());
    let mut take = |line: &str| text.extend([line, "\n"]);
    lines.feed(bytes, &mut take)?;
    lines.feed(&[], &mut take)?;
    Ok(text)
}
