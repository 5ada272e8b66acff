//! A workload whose entry file can be edited without touching the original.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Component, Path};

use anyhow::{Result, bail};

/// Links everything in `original` from `mirror`, apart from the folders that lead to
/// `entry`, which are made afresh, and `entry` itself, which is copied.
pub fn create(original: &Path, entry: &Path, mirror: &Path) -> Result<()> {
    let (mut original, mut mirror) = (original.to_owned(), mirror.to_owned());
    for component in entry.components() {
        let step = match component {
            Component::Normal(step) => step,
            Component::CurDir => continue,
            _ => bail!("the entry file must be a relative path without `..`"),
        };
        fs::create_dir(&mirror)?;
        for sibling in fs::read_dir(&original)? {
            let sibling = sibling?;
            if sibling.file_name() != step {
                symlink(sibling.path(), mirror.join(sibling.file_name()))?;
            }
        }
        original.push(step);
        mirror.push(step);
    }
    // `fs::copy` would keep a read-only mode.
    Ok(fs::write(mirror, fs::read(original)?)?)
}

/// Changes the program, where a comment would change only its text, and keeps its output.
pub fn edit(original: &Path, entry: &Path, mirror: &Path, revision: u32) -> Result<()> {
    let source = fs::read_to_string(original.join(entry))?;
    let edited = format!("assert std.length('revision {revision}') > 0; {source}");
    Ok(fs::write(mirror.join(entry), edited)?)
}
