//! A copy of a submission, which is gone when the grading is.

use std::fs;
use std::io::{Error, Result, Write};
use std::os::unix::fs::{PermissionsExt, chown};
use std::path::{Path, PathBuf};

use mudlark::app::text::decode;
use rustix::fs::{CWD, FileType, Mode};
use tempfile::TempDir;

use super::bundle::{Bundle, BundledFile, escapes};
use crate::files::has_extension;

const MAX_FILES: usize = 2000;
const MAX_BYTES: u64 = 100_000_000;
/// A student may zip a zip by mistake, but no more.
const MAX_NESTED_ZIPS: usize = 3;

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
    /// How many files and bytes it has been given, counting those of archives too.
    entries: usize,
    bytes: u64,
}

impl Scratch {
    pub fn new(user: Option<u32>, tidies: bool) -> Result<Self> {
        let root = tempfile::Builder::new()
            .prefix("mudlark-")
            .permissions(fs::Permissions::from_mode(0o700))
            .tempdir()?;
        // In a container there may be no such user.
        let user = user.filter(|&user| chown(root.path(), Some(user), Some(user)).is_ok());
        let scratch = Self {
            root,
            files: Vec::new(),
            user,
            tidies,
            entries: 0,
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

    /// Copies some of a bundle's entries, each to the path beside it.
    pub fn copy(&mut self, bundle: &Bundle, entries: Vec<(&BundledFile, String)>) -> Result<()> {
        self.copy_nested(bundle, entries, 0)
    }

    pub fn copy_all(&mut self, bundle: &Bundle) -> Result<()> {
        self.copy(bundle, under("", bundle))
    }

    fn copy_nested(
        &mut self,
        bundle: &Bundle,
        mut entries: Vec<(&BundledFile, String)>,
        depth: usize,
    ) -> Result<()> {
        entries.retain(|(entry, _)| !entry.path.ends_with('/'));
        self.entries += entries.len();
        for (entry, path) in &entries {
            self.bytes = self.bytes.saturating_add(entry.bytes);
            if escapes(&entry.path) || escapes(path) {
                return Err(Error::other(format!(
                    "the path {} leaves its archive",
                    entry.path
                )));
            }
        }
        if self.entries > MAX_FILES || self.bytes > MAX_BYTES {
            return Err(Error::other(
                "it is over the limit of 2,000 files or 100 MB for one student; grade a whole class with --class",
            ));
        }
        // Of two copies, the one with the shorter name is the first.
        entries.sort_by_key(|(_, path)| (path.len(), path.clone()));
        for (entry, path) in entries {
            let (bytes, to) = (bundle.read(entry)?, Path::new(".").join(&path));
            if !has_extension(&to, "zip") {
                self.write(&to, &bytes, Bundle::is_executable(entry))?;
            } else if depth == MAX_NESTED_ZIPS {
                return Err(Error::other("its archives are nested more than 3 deep"));
            } else {
                let mut file = tempfile::NamedTempFile::new()?;
                file.write_all(&bytes)?;
                let inner = Bundle::open(file.path())
                    .map_err(|cause| Error::other(format!("{path}: {cause}")))?;
                let folder = format!("{}/", &path[..path.len() - ".zip".len()]);
                self.copy_nested(&inner, under(&folder, &inner), depth + 1)?;
            }
        }
        Ok(())
    }

    pub fn write(&mut self, to: &Path, bytes: &[u8], is_executable: bool) -> Result<()> {
        let source = if self.tidies { source_name(to) } else { None };
        let name = source.as_deref().unwrap_or(to);
        let copy = self.work().join(name);
        self.make_folder(copy.parent().unwrap_or(self.root()))?;
        match source.as_ref().and_then(|_| decode(bytes).ok()) {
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
            None => fs::write(&copy, bytes)?,
        }
        if is_executable {
            fs::set_permissions(&copy, fs::Permissions::from_mode(0o700))?;
        }
        self.files.push(name.to_owned());
        chown(copy, self.user, self.user)
    }
}

/// A bundle's entries, each with its path in a folder.
fn under<'a>(folder: &str, bundle: &'a Bundle) -> Vec<(&'a BundledFile, String)> {
    bundle
        .entries
        .iter()
        .map(|entry| (entry, format!("{folder}{}", entry.path)))
        .collect()
}

/// Whether a file by itself may be a submission.
pub fn is_work(path: &Path) -> bool {
    source_name(path).is_some() || has_extension(path, "zip")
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
