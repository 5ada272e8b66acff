//! The files that a path stands for, for the commands that take folders.

use std::path::{Path, PathBuf};

use jitsonnet_runtime::Error;
use walkdir::{DirEntry, WalkDir};

/// For a folder, its `.jsonnet` and `.libsonnet` files that are not links. Anything else stands for itself.
pub fn under(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    search(path, |entry| {
        let suffix = entry.path().extension().unwrap_or_default();
        entry.file_type().is_file() && (suffix == "jsonnet" || suffix == "libsonnet")
    })
}

/// What is wanted in a folder at any depth, in order. Hidden names, `vendor` and links to folders are left out.
pub fn search(path: &Path, is_wanted: impl Fn(&DirEntry) -> bool) -> Result<Vec<PathBuf>, Error> {
    let is_entered = |entry: &DirEntry| {
        let name = entry.file_name().as_encoded_bytes();
        entry.depth() == 0 || !(name.starts_with(b".") || name == b"vendor")
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_entered) {
        let entry = entry
            .map_err(|cause| Error::io(format!("cannot search {}: {cause}", path.display())))?;
        let file = entry.path();
        if is_wanted(&entry) {
            files.push(file.strip_prefix(".").unwrap_or(file).to_owned());
        }
    }
    Ok(files)
}
