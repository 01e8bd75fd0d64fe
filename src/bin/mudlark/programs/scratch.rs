//! A copy of a submission, which is gone when the grading is.

use std::fs;
use std::io::{Error, Result};
use std::os::unix::fs::{PermissionsExt, chown};
use std::path::{Path, PathBuf};

use mudlark::front_end::decode;
use rustix::fs::{CWD, FileType, Mode};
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

const SOURCES: [&str; 11] = [
    "c", "cc", "cpp", "cxx", "c++", "h", "hh", "hpp", "java", "py", "m",
];

pub struct Scratch {
    root: TempDir,
    /// The submission's files, from the top of the copy. Each starts with `./`, so that no name is taken for a flag.
    pub files: Vec<PathBuf>,
    /// Who its programs run as, if not as ourselves.
    pub user: Option<u32>,
    /// Whether sources are given plain names and encodings, and one that was saved twice is kept once.
    tidies: bool,
    bytes: u64,
}

impl Scratch {
    pub fn copy_of(submission: &Path, user: Option<u32>, tidies: bool) -> Result<Self> {
        let root = tempfile::Builder::new()
            .prefix("mudlark-")
            .permissions(fs::Permissions::from_mode(0o700))
            .tempdir()?;
        // In a container there may be no such user.
        let user = user.filter(|&user| chown(root.path(), Some(user), Some(user)).is_ok());
        let mut scratch = Self {
            root,
            files: Vec::new(),
            user,
            tidies,
            bytes: 0,
        };
        scratch.make_folder(&scratch.work())?;
        rustix::fs::mknodat(
            CWD,
            scratch.replies(),
            FileType::Fifo,
            Mode::RUSR | Mode::WUSR,
            0,
        )?;
        chown(scratch.replies(), user, user)?;
        match submission.file_name() {
            _ if fs::metadata(submission)?.is_dir() => {
                scratch.copy_folder(submission, Path::new("."))?
            }
            Some(name) if submission.is_file() => {
                scratch.copy_file(submission, &Path::new(".").join(name))?
            }
            _ => return Err(Error::other("it is not an ordinary file")),
        }
        Ok(scratch)
    }

    /// All that its programs may read of ours.
    pub fn root(&self) -> &Path {
        self.root.path()
    }

    /// Where the program runs, and all that it may write to.
    pub fn work(&self) -> PathBuf {
        self.root().join("work")
    }

    pub fn replies(&self) -> PathBuf {
        self.root().join("replies")
    }

    /// Writes a file of our own, beside that folder.
    pub fn provide(&self, name: &str, contents: &[u8]) -> Result<PathBuf> {
        let path = self.root().join(name);
        self.make_folder(path.parent().unwrap_or(self.root()))?;
        fs::write(&path, contents)?;
        chown(&path, self.user, self.user).map(|()| path)
    }

    fn make_folder(&self, path: &Path) -> Result<()> {
        fs::create_dir_all(path)?;
        path.ancestors()
            .take_while(|folder| *folder != self.root())
            .try_for_each(|folder| chown(folder, self.user, self.user))
    }

    /// Links are left out, since one could bring in any file of the teacher's.
    fn copy_folder(&mut self, from: &Path, to: &Path) -> Result<()> {
        let mut entries = fs::read_dir(from)?.collect::<Result<Vec<_>>>()?;
        // Of two copies, the one with the shorter name is the first.
        entries.sort_by_key(|entry| (entry.file_name().len(), entry.file_name()));
        for entry in entries {
            let (name, kind) = (entry.file_name(), entry.file_type()?);
            if name.as_encoded_bytes().starts_with(b".")
                || CLUTTER.iter().any(|clutter| name == *clutter)
            {
                continue;
            }
            if kind.is_dir() && entry.path() != self.root.path() {
                self.make_folder(&self.work().join(to).join(&name))?;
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
        let source = source_name(to).filter(|_| self.tidies);
        let (name, bytes) = (source.as_deref().unwrap_or(to), fs::read(from)?);
        let copy = self.work().join(name);
        match decode(&bytes).ok().filter(|_| source.is_some()) {
            Some(text) => {
                let is_the_same = |other: &PathBuf| {
                    other.extension() == name.extension()
                        && fs::read(self.work().join(other))
                            .is_ok_and(|other| other == text.as_bytes())
                };
                if !text.is_empty() && self.files.iter().any(is_the_same) {
                    return Ok(());
                }
                fs::write(&copy, text)?
            }
            None => _ = fs::copy(from, &copy)?,
        }
        self.files.push(name.to_owned());
        chown(copy, self.user, self.user)
    }
}

/// `Dice.cpp` for `Dice.CPP` or `Dice.cpp.txt`. To a compiler, `.C` is C++.
fn source_name(path: &Path) -> Option<PathBuf> {
    let is_text = path.extension()?.eq_ignore_ascii_case("txt");
    let path = if is_text {
        path.with_extension("")
    } else {
        path.to_owned()
    };
    let extension = path.extension()?.to_str()?;
    let plain = if extension == "C" {
        extension.to_owned()
    } else {
        extension.to_lowercase()
    };
    SOURCES
        .contains(&plain.to_lowercase().as_str())
        .then(|| path.with_extension(plain))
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
