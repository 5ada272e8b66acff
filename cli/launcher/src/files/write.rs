//! Writes a set of files so that a failure changes none of them.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::Error;
use super::stage::{self, Existing, Staged};
use super::targets::Target;

/// Writes `files` and then `last`, unless that is a stream.
pub fn all(files: &[Target], last: Option<&Target>, create_dirs: bool) -> Result<(), Error> {
    // Declared first so that it is dropped last, when the staged files are gone.
    let mut new_folders = NewFolders(Vec::new());
    let mut staged = Vec::new();
    for target in files.iter().chain(last) {
        if target.is_stream() || target.is_up_to_date() {
            continue;
        }
        if create_dirs && matches!(target.existing, Existing::Nothing) {
            (new_folders.create_above(&target.resolved))
                .map_err(Error::io("create the folder of", &target.shown))?;
        }
        staged.push((prepare(target, create_dirs)?, target));
    }
    // Streams cannot be staged, but their failure can still spare the files.
    files.iter().filter(|file| file.is_stream()).try_for_each(stream)?;
    for (file, target) in staged {
        file.commit().map_err(Error::io("replace", &target.shown))?;
    }
    new_folders.0.clear();
    Ok(())
}

pub fn stream(target: &Target) -> Result<(), Error> {
    stage::write_in_place(&target.resolved, &[target.contents])
        .map_err(Error::io("write", &target.shown))
}

fn prepare<'a>(target: &'a Target, create_dirs: bool) -> Result<Staged<'a>, Error> {
    // Asked again because a name that is too long fails only once its folder exists.
    stage::metadata(&target.resolved)
        .and_then(|old| Staged::new(&target.resolved, old.as_ref(), &[target.contents], false))
        .map_err(|cause| match cause.kind() {
            ErrorKind::NotFound if !create_dirs => Error::MissingFolder(target.shown.clone()),
            _ => Error::io("write", &target.shown)(cause),
        })
}

/// Folders made for this run, which are removed again if it fails.
struct NewFolders<'a>(Vec<&'a Path>);

impl<'a> NewFolders<'a> {
    fn create_above(&mut self, file: &'a Path) -> io::Result<()> {
        let folders = file.ancestors().skip(1);
        let missing: Vec<_> = folders.take_while(|folder| !folder.is_dir()).collect();
        for folder in missing.into_iter().rev() {
            match fs::create_dir(folder) {
                Ok(()) => self.0.push(folder),
                // Another process got there first.
                Err(_) if folder.is_dir() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

impl Drop for NewFolders<'_> {
    fn drop(&mut self) {
        for folder in self.0.iter().rev() {
            // Fails, as it should, if anything has been put there since.
            let _ = fs::remove_dir(folder);
        }
    }
}
