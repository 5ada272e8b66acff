//! `--verify-sources`: are the files on disk still those that the executable was built from?

use std::path::Path;

use jitsonnet_runtime::Error;
use jitsonnet_runtime::image::{EmbeddedFile, Image, Original};
use sha2::{Digest, Sha256};

use crate::imports;

const MOST_LISTED: usize = 10;

/// What stands for a file in an executable that leaves its text out.
pub fn digest(bytes: &[u8]) -> [u8; 32] {
    Sha256::digest(bytes).into()
}

fn is_same(original: Original, now: &[u8]) -> bool {
    match original {
        Original::Bytes(bytes) => bytes == now,
        Original::Digest(before) => before == digest(now),
    }
}

fn is_on_disk(path: &Path) -> bool {
    matches!(imports::read_on_disk(path), Ok(Some(_)))
}

/// `folder` stands for the folder that the build ran in.
pub(super) fn verify(image: &Image, folder: &Path) -> Result<(), Error> {
    let (search_paths, mut differences) = (image.search_paths(), Vec::new());
    // An absolute path would be checked where it is, whichever folder was asked about.
    let entry = Path::new(image.entry_file().path());
    let is_inside =
        || Some(entry.parent()?.canonicalize().ok()?.starts_with(folder.canonicalize().ok()?));
    if entry.is_absolute() && is_inside() != Some(true) {
        differences.push(format!(
            "{} was given by its absolute path, which is elsewhere",
            entry.display()
        ));
    }
    for file in image.files().filter(|file| !file.path().is_empty()) {
        let path = file.path();
        let place = folder.join(path);
        match imports::stream_kind(&place) {
            Some(kind) => differences.push(format!("{path} is {kind}")),
            None => match imports::read_on_disk(&place)? {
                None => differences.push(format!("{path} is gone")),
                Some(now) if !is_same(file.original(), now.bytes()) => {
                    differences.push(format!("{path} has changed"))
                }
                Some(_) => {}
            },
        }
        for (written, found) in file.imports() {
            let before = found.ok().map(EmbeddedFile::path);
            let now = imports::candidates(path, written, &search_paths)
                .take_while(|place| Some(&**place) != before)
                .find(|place| folder.join(place).exists());
            // An import that the build could not read may still be the pipe or folder that it was.
            let is_new = |place: &String| before.is_some() || is_on_disk(&folder.join(place));
            if let Some(new) = now.filter(is_new) {
                differences.push(format!("{new} is new, and {path} would import it"));
            }
        }
    }
    if differences.is_empty() {
        return Ok(());
    }
    let more = differences.len().saturating_sub(MOST_LISTED);
    differences.truncate(MOST_LISTED);
    differences.extend((more != 0).then(|| format!("and {more} more")));
    let (folder, list) = (folder.display(), differences.join("\n  "));
    Err(Error::io(format!(
        "the sources under {folder} are not those that this executable was built from:\n  {list}"
    )))
}
