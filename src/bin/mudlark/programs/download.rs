//! A whole class, in a folder or a zip.

use std::path::Path;

use mudlark::Error;
use mudlark::app::bad_input;
use mudlark::app::classroom::Class;
use mudlark::app::text::decode;

use super::bundle::Bundle;
use super::scratch::is_work;

/// A receipt is far smaller.
const MAX_RECEIPT_BYTES: u64 = 1 << 20;

pub struct Download {
    pub(super) bundle: Bundle,
    pub class: Class,
}

impl Download {
    /// With `any_language`, a file of any kind may be a student's work.
    pub fn open(path: &Path, any_language: bool) -> Result<Self, Error> {
        let help = Some(
            "give the zip from the course site, or a folder with a file or folder for each student",
        );
        let unusable = |why: &dyn std::fmt::Display| {
            bad_input(
                format!("cannot open the class {}: {why}", path.display()),
                help,
            )
        };
        let bundle = Bundle::open(path).map_err(|cause| unusable(&cause))?;
        let paths: Vec<String> = bundle
            .entries
            .iter()
            .map(|entry| entry.path.clone())
            .collect();
        let text = |at: usize| {
            let entry =
                Some(&bundle.entries[at]).filter(|entry| entry.bytes <= MAX_RECEIPT_BYTES)?;
            decode(&bundle.read(entry).ok()?).ok()
        };
        let class = Class::of(
            &paths,
            !path.is_dir(),
            &|name| any_language || is_work(Path::new(name)),
            &text,
        );
        if class.submissions.is_empty() {
            return Err(unusable(&"no student's work is in it"));
        }
        Ok(Self { bundle, class })
    }
}
