//! A copy of a submission, which is gone when the grading is.

use std::fs;
use std::io::{Error, Result};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

const MOST_FILES: usize = 2000;
const MOST_BYTES: u64 = 100_000_000;
/// What archivers, editors and build tools leave among the sources.
const CLUTTER: [&str; 5] = [
    "__MACOSX",
    "__pycache__",
    "node_modules",
    "venv",
    "CMakeFiles",
];

pub struct Scratch {
    root: TempDir,
    /// The submission's files, from the top of the copy.
    pub files: Vec<PathBuf>,
    bytes: u64,
}

impl Scratch {
    pub fn copy_of(submission: &Path) -> Result<Self> {
        let root = tempfile::Builder::new().prefix("mudlark-").tempdir()?;
        let mut scratch = Self {
            root,
            files: Vec::new(),
            bytes: 0,
        };
        fs::create_dir(scratch.work())?;
        match submission.file_name() {
            _ if fs::metadata(submission)?.is_dir() => {
                scratch.copy_folder(submission, Path::new(""))?
            }
            Some(name) if submission.is_file() => scratch.copy_file(submission, Path::new(name))?,
            _ => return Err(Error::other("it is not an ordinary file")),
        }
        Ok(scratch)
    }

    /// Where the program runs, and all that it may write to.
    pub fn work(&self) -> PathBuf {
        self.root.path().join("work")
    }

    /// A file of our own, beside that folder.
    pub fn tool(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// Links are left out, since one could bring in any file of the teacher's.
    fn copy_folder(&mut self, from: &Path, to: &Path) -> Result<()> {
        let mut entries = fs::read_dir(from)?.collect::<Result<Vec<_>>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let (name, kind) = (entry.file_name(), entry.file_type()?);
            if name.as_encoded_bytes().starts_with(b".")
                || CLUTTER.iter().any(|clutter| name == *clutter)
            {
                continue;
            }
            if kind.is_dir() && entry.path() != self.root.path() {
                fs::create_dir(self.work().join(to).join(&name))?;
                self.copy_folder(&entry.path(), &to.join(&name))?;
            } else if kind.is_file() {
                self.copy_file(&entry.path(), &to.join(&name))?;
            }
        }
        Ok(())
    }

    fn copy_file(&mut self, from: &Path, to: &Path) -> Result<()> {
        self.bytes += fs::metadata(from)?.len();
        if self.files.len() == MOST_FILES || self.bytes > MOST_BYTES {
            return Err(Error::other(
                "it is over the limit of 2,000 files or 100 MB; give each student's work by itself, as in class/*",
            ));
        }
        self.files.push(to.to_owned());
        fs::copy(from, self.work().join(to)).map(drop)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        unlock(&self.work());
    }
}

/// A program may have made a folder that cannot be emptied as it is.
fn unlock(folder: &Path) {
    let _ = fs::set_permissions(folder, fs::Permissions::from_mode(0o700));
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            unlock(&entry.path());
        }
    }
}
