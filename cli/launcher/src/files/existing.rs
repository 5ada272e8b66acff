//! Finds out what a path holds before it is written.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::paths;

/// What a path holds now.
pub enum Existing {
    Nothing,
    File(Metadata),
    /// A device, pipe or open descriptor, which can only be written in place.
    Stream,
}

/// Resolves `path` and says what is there.
pub fn inspect(base: &Path, path: &Path) -> io::Result<(PathBuf, Existing)> {
    if paths::names_folder(path) {
        return Err(ErrorKind::IsADirectory.into());
    }
    let resolved = paths::resolve(base, path)?;
    let existing = match metadata(&resolved)? {
        _ if paths::is_descriptor(&resolved) => Existing::Stream,
        None => Existing::Nothing,
        Some(found) if found.is_file() => Existing::File(found),
        Some(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Some(_) => Existing::Stream,
    };
    Ok((resolved, existing))
}

pub fn metadata(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
