//! Reading and writing files, so that nothing is ever lost.

use std::fs::File;
use std::io::{Read, Result, Write};
use std::path::{Path, PathBuf};

pub fn read_at_most(path: &Path, bytes: usize) -> Result<Vec<u8>> {
    let mut contents = Vec::new();
    File::open(path)?
        .take(bytes as u64)
        .read_to_end(&mut contents)?;
    Ok(contents)
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(wanted))
}

pub fn cannot_write(path: &Path, cause: &std::io::Error) -> mudlark::Error {
    mudlark::app::bad_input(format!("cannot write {}: {cause}", path.display()), None)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Fails if the file exists. If it cannot be written whole, none is left.
pub fn write_new(path: &Path, contents: &[u8]) -> Result<()> {
    let mut file = File::create_new(path)?;
    file.write_all(contents)
        .and_then(|()| file.sync_all())
        .inspect_err(|_| _ = std::fs::remove_file(path))
}

/// The new file takes the old one's place, and its mode, only once it is whole.
pub fn replace(path: &Path, contents: &str) -> Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let old = std::fs::metadata(&target).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return std::fs::write(&target, contents);
    }
    let mut file =
        tempfile::Builder::new().make_in(folder_of(&target), |path| File::create_new(path))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(contents.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(&target)
        .map(drop)
        .map_err(|failed| failed.error)
}

/// Whether writing here would lose something other than an earlier file of the same kind, as told by how it begins.
pub fn holds_another_kind(path: &Path, is_of_its_kind: impl Fn(&str) -> bool) -> bool {
    const ENOUGH: usize = 1 << 24;
    let is_at_risk =
        |bytes: Vec<u8>| !bytes.is_empty() && !is_of_its_kind(&String::from_utf8_lossy(&bytes));
    path.is_file() && read_at_most(path, ENOUGH).map_or(true, is_at_risk)
}

/// A path that was named, or that lies in a folder that was.
pub struct Found {
    pub path: PathBuf,
    /// Why it is not to be opened.
    pub refusal: Option<String>,
}

/// The files under some paths, in order. Hidden files are passed over, and `-` stands for itself.
pub fn gather(paths: &[PathBuf]) -> Vec<Found> {
    let mut found = Vec::new();
    paths
        .iter()
        .for_each(|path| gather_one(path, true, &mut found));
    found
}

fn gather_one(path: &Path, was_named: bool, found: &mut Vec<Found>) {
    let refusal = if !path.is_dir() || path == Path::new("-") {
        // Opening a pipe that happens to lie in a folder would wait for ever.
        (!was_named && path.exists() && !path.is_file())
            .then(|| "this is not an ordinary file".to_owned())
    } else if !was_named && path.is_symlink() {
        Some("this is a link to a folder, which is not followed; name it to check it".to_owned())
    } else {
        match visible_entries(path) {
            Ok(entries) if entries.is_empty() => Some("the folder has no files in it".to_owned()),
            Ok(entries) => {
                return entries
                    .iter()
                    .for_each(|entry| gather_one(entry, false, found));
            }
            Err(cause) => Some(format!("the folder cannot be opened: {cause}")),
        }
    };
    found.push(Found {
        path: path.to_owned(),
        refusal,
    });
}

fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut entries: Vec<PathBuf> = std::fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<_>>()?;
    entries.retain(|entry| {
        !entry
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    });
    entries.sort();
    Ok(entries)
}
