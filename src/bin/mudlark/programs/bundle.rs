//! The files in a folder or a zip, listed before any is read, so that one which is too large is refused at once.

use std::fs::{self, File};
use std::io::{BufReader, Error, Read, Result};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use zip::ZipArchive;

const MAX_ENTRIES: usize = 100_000;
/// What archivers, editors and build tools leave among the sources.
const CLUTTER: [&str; 5] = [
    "__MACOSX",
    "__pycache__",
    "node_modules",
    "venv",
    "CMakeFiles",
];

pub struct Bundle {
    store: Store,
    /// Hidden files, clutter and links are left out: a link could bring in any file of the teacher's.
    pub entries: Vec<BundledFile>,
}

enum Store {
    Folder,
    Zip(Mutex<ZipArchive<BufReader<File>>>),
}

pub struct BundledFile {
    /// With `/` between its parts, and at the end of an empty folder.
    pub path: String,
    pub bytes: u64,
    place: Location,
}

enum Location {
    Disk(PathBuf),
    Zip(usize),
}

fn is_clutter(name: &str) -> bool {
    name.starts_with('.') && name != "." && name != ".." || CLUTTER.contains(&name)
}

fn too_many() -> Error {
    Error::other("it has over 100,000 files")
}

/// Whether a path from an archive would lead out of the folder that it is unpacked in.
pub fn escapes(path: &str) -> bool {
    path.starts_with('/')
        || path.get(1..3) == Some(":/")
        || path.split('/').any(|part| part == "..")
}

impl Bundle {
    pub fn open(path: &Path) -> Result<Self> {
        let mut entries = Vec::new();
        let store = if fs::metadata(path)?.is_dir() {
            list_folder(path, "", &mut entries)?;
            Store::Folder
        } else if path.is_file() {
            let mut archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
            list_zip(&mut archive, &mut entries)?;
            Store::Zip(Mutex::new(archive))
        } else {
            return Err(Error::other("it is not an ordinary file"));
        };
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Self { store, entries })
    }

    pub fn of_one_file(path: &Path) -> Result<Self> {
        let (about, name) = (fs::metadata(path)?, path.file_name().unwrap_or_default());
        if !about.is_file() {
            return Err(Error::other("it is not an ordinary file"));
        }
        let entry = BundledFile {
            path: name.to_string_lossy().into_owned(),
            bytes: about.len(),
            place: Location::Disk(path.to_owned()),
        };
        Ok(Self {
            store: Store::Folder,
            entries: vec![entry],
        })
    }

    /// An archive may understate a file's size, so no more than that is read.
    pub fn read(&self, entry: &BundledFile) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match (&entry.place, &self.store) {
            (Location::Disk(path), _) => File::open(path)?
                .take(entry.bytes + 1)
                .read_to_end(&mut bytes)?,
            (Location::Zip(index), Store::Zip(archive)) => {
                let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                archive
                    .by_index(*index)?
                    .take(entry.bytes + 1)
                    .read_to_end(&mut bytes)?
            }
            (Location::Zip(_), Store::Folder) => unreachable!("only a zip lists such an entry"),
        };
        if bytes.len() as u64 > entry.bytes {
            return Err(Error::other(format!(
                "{} is larger than it is said to be",
                entry.path
            )));
        }
        Ok(bytes)
    }

    /// Whether it may be run as a program.
    pub fn is_executable(entry: &BundledFile) -> bool {
        matches!(&entry.place, Location::Disk(path) if rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok())
    }
}

fn list_folder(folder: &Path, prefix: &str, entries: &mut Vec<BundledFile>) -> Result<()> {
    let before = entries.len();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, kind) = (
            entry.file_name().to_string_lossy().into_owned(),
            entry.file_type()?,
        );
        if entries.len() > MAX_ENTRIES {
            return Err(too_many());
        } else if kind.is_dir() && !is_clutter(&name) {
            list_folder(&entry.path(), &format!("{prefix}{name}/"), entries)?;
        } else if kind.is_file() && !is_clutter(&name) {
            entries.push(BundledFile {
                path: format!("{prefix}{name}"),
                bytes: entry.metadata()?.len(),
                place: Location::Disk(entry.path()),
            });
        }
    }
    if entries.len() == before && !prefix.is_empty() {
        entries.push(BundledFile {
            path: prefix.to_owned(),
            bytes: 0,
            place: Location::Disk(folder.to_owned()),
        });
    }
    Ok(())
}

fn list_zip(
    archive: &mut ZipArchive<BufReader<File>>,
    entries: &mut Vec<BundledFile>,
) -> Result<()> {
    if archive.len() > MAX_ENTRIES {
        return Err(too_many());
    }
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index)?;
        // Many archivers write UTF-8 without saying so, and some on Windows write `\`.
        let name = std::str::from_utf8(file.name_raw())
            .map(str::to_owned)
            .or_else(|_| file.name().map(String::from))?;
        let path = name.replace('\\', "/").trim_start_matches("./").to_owned();
        if !file.is_symlink()
            && !path.ends_with('/')
            && (escapes(&path) || !path.split('/').any(is_clutter))
        {
            entries.push(BundledFile {
                path,
                bytes: file.size(),
                place: Location::Zip(index),
            });
        }
    }
    Ok(())
}
