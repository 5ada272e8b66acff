//! Replaces one file atomically, in two steps so that several can be prepared first.

use std::fs::{self, File, Metadata, OpenOptions, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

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

/// Gives `path` the concatenation of `contents`, so that readers see the old file or the new one.
///
/// Follows links, keeps permissions and writes to devices in place. The modification time
/// always advances, which build tools rely on.
pub fn replace(path: &Path, contents: &[&[u8]], executable: bool) -> io::Result<()> {
    let (resolved, existing) = inspect(&paths::working_dir(), path)?;
    match existing {
        Existing::Nothing => Staged::new(&resolved, None, contents, executable)?.commit(),
        Existing::File(old) => Staged::new(&resolved, Some(&old), contents, executable)?.commit(),
        Existing::Stream => write_in_place(&resolved, contents),
    }
}

pub fn write_in_place(path: &Path, contents: &[&[u8]]) -> io::Result<()> {
    let mut file = File::create(path)?;
    contents.iter().try_for_each(|part| file.write_all(part))
}

/// A complete file beside its destination. Dropping it removes it.
pub struct Staged<'a> {
    // Closed already, so that thousands can wait without using up descriptors.
    temporary: TempPath,
    destination: &'a Path,
}

impl<'a> Staged<'a> {
    pub fn new(
        destination: &'a Path,
        old: Option<&Metadata>,
        contents: &[&[u8]],
        executable: bool,
    ) -> io::Result<Self> {
        let mode = match old {
            // It may hold secrets, so nobody else can open it before it has the old permissions.
            Some(_) => 0o600,
            None if executable => 0o777,
            None => 0o666,
        };
        let folder = destination.parent().ok_or(ErrorKind::IsADirectory)?;
        // Hidden and with its own suffix, so that watchers and globs pass over it.
        let (mut file, temporary) = tempfile::Builder::new()
            .prefix(".jitsonnet-")
            .suffix(".tmp")
            .make_in(folder, |path| {
                OpenOptions::new().write(true).create_new(true).mode(mode).open(path)
            })?
            .into_parts();
        if let Some(old) = old {
            inherit(&file, destination, old, executable)?;
        }
        contents.iter().try_for_each(|part| file.write_all(part))?;
        Ok(Self { temporary, destination })
    }

    pub fn commit(self) -> io::Result<()> {
        match self.temporary.persist(self.destination) {
            Ok(()) => Ok(()),
            // A file mounted into a container cannot be renamed over.
            Err(failure) if failure.error.kind() == ErrorKind::ResourceBusy => {
                write_in_place(self.destination, &[&fs::read(&failure.path)?])
            }
            Err(failure) => Err(failure.error),
        }
    }
}

/// Gives `file` the owner and permissions of the file that it will replace.
fn inherit(file: &File, destination: &Path, old: &Metadata, executable: bool) -> io::Result<()> {
    let new = file.metadata()?;
    // A rename ignores the old file's write protection, so ask the system about it.
    if (old.mode() & 0o200 == 0 || old.uid() != new.uid())
        && let Err(error) = OpenOptions::new().write(true).open(destination)
        && error.kind() == ErrorKind::PermissionDenied
    {
        return Err(error);
    }
    if (old.uid(), old.gid()) != (new.uid(), new.gid()) {
        // Only root can give a file away; others may still be able to keep the group.
        let _ = fchown(file, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(file, None, Some(old.gid())));
    }
    let mut mode = old.mode() & 0o777;
    if executable && mode & 0o100 == 0 {
        mode |= (mode & 0o444) >> 2;
    }
    if mode == new.mode() & 0o777 {
        // Some file systems have one mode for all files and refuse to set it.
        return Ok(());
    }
    file.set_permissions(Permissions::from_mode(mode))
}
