//! Changes one file in two steps, so that several can be prepared first, and can take it back.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, UTIME_NOW};
use tempfile::TempPath;

use super::{attributes, existing};

/// Temporary files are hidden and have their own suffix, so that watchers and globs pass over them.
pub const TEMPORARY_PREFIX: &str = ".jitsonnet-";
const TEMPORARY_SUFFIX: &str = ".tmp";

/// What a file is to hold.
#[derive(Clone, Copy)]
pub struct Contents<'a> {
    pub parts: &'a [&'a [u8]],
    pub executable: bool,
}

impl Contents<'_> {
    pub fn write_to(self, file: &mut File) -> io::Result<()> {
        self.parts.iter().try_for_each(|part| file.write_all(part))
    }
}

/// NFS and quotas may report a failed write only here, and dropping the file would ignore that.
pub fn close(file: impl std::os::fd::IntoRawFd) -> io::Result<()> {
    Ok(nix::unistd::close(file)?)
}

/// A change that is ready to be made. Dropping it leaves no trace.
pub struct Staged<'a> {
    destination: &'a Path,
    executable: bool,
    method: Method,
}

enum Method {
    /// The temporary file is closed already, so that thousands can wait without descriptors.
    Create(TempPath),
    Replace(TempPath),
    /// For a file whose owner or attributes a new one could not be given.
    Overwrite(TempPath),
    Touch,
}

/// What it takes to bring back the state before a change. Dropping it makes the change final.
pub enum Undo {
    Nothing,
    Remove,
    /// A second name of the old file.
    Rename(TempPath),
    Overwrite(Vec<u8>),
    /// The old file could be neither linked nor read.
    Impossible,
}

impl<'a> Staged<'a> {
    pub fn new(destination: &'a Path, contents: Contents) -> io::Result<Self> {
        // Asked again because a name that is too long fails only once its folder exists.
        let old = existing::metadata(destination)?;
        let mode = match old {
            // It may hold secrets, so nobody else can open it before it has the old permissions.
            Some(_) => 0o600,
            None if contents.executable => 0o777,
            None => 0o666,
        };
        let (mut file, temporary) = beside(destination, |path| {
            OpenOptions::new().write(true).create_new(true).mode(mode).open(path)
        })?;
        // Even if the file will be overwritten, this shows that the disk has room.
        contents.write_to(&mut file)?;
        let method = match old {
            None => Method::Create(temporary),
            Some(old) if inherit(&file, destination, &old, contents)? => Method::Replace(temporary),
            Some(_) => Method::Overwrite(temporary),
        };
        close(file)?;
        Ok(Self { destination, executable: contents.executable, method })
    }

    /// For a file that has its contents already, and needs only a new modification time.
    pub fn touch(destination: &'a Path) -> Self {
        Self { destination, executable: false, method: Method::Touch }
    }

    /// Makes the change. Even after a failure, `undo` says how to take back what was done.
    ///
    /// Nothing can fail after a rename that `is_last`, so the old file is not kept for it.
    pub fn commit(self, is_last: bool, undo: &mut Undo) -> io::Result<()> {
        let Self { destination, executable, method } = self;
        let overwrite_from = |temporary: TempPath, undo: &mut Undo| {
            let bytes = fs::read(&temporary)?;
            // Its room on the disk may be needed.
            drop(temporary);
            overwrite(destination, Contents { parts: &[&bytes], executable }, undo)
        };
        match method {
            Method::Create(temporary) => {
                temporary.persist(destination)?;
                *undo = Undo::Remove;
                Ok(())
            }
            Method::Replace(temporary) => {
                let backup = if is_last { Undo::Impossible } else { back_up(destination) };
                match temporary.persist(destination) {
                    // A file mounted into a container cannot be renamed over.
                    Err(failure) if failure.error.kind() == ErrorKind::ResourceBusy => {
                        overwrite_from(failure.path, undo)
                    }
                    renamed => renamed.map(|()| *undo = backup).map_err(io::Error::from),
                }
            }
            Method::Overwrite(temporary) => overwrite_from(temporary, undo),
            Method::Touch => touch(destination).or_else(|_| {
                let contents = Contents { parts: &[&fs::read(destination)?], executable };
                Self::new(destination, contents)?.commit(is_last, undo)
            }),
        }
    }
}

impl Undo {
    pub fn apply(self, destination: &Path) -> io::Result<()> {
        match self {
            Self::Nothing => Ok(()),
            Self::Remove => fs::remove_file(destination),
            Self::Rename(old) => old
                .persist(destination)
                .or_else(|failure| Self::Overwrite(fs::read(&failure.path)?).apply(destination)),
            Self::Overwrite(old) => {
                let contents = Contents { parts: &[&old], executable: false };
                overwrite(destination, contents, &mut Self::Nothing)
            }
            Self::Impossible => Err(io::Error::other("its old contents could not be read")),
        }
    }
}

/// Makes something with a temporary name in the folder of `destination`.
fn beside<T>(
    destination: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    let folder = destination.parent().ok_or(ErrorKind::IsADirectory)?;
    let mut builder = tempfile::Builder::new();
    Ok(builder
        .prefix(TEMPORARY_PREFIX)
        .suffix(TEMPORARY_SUFFIX)
        .make_in(folder, make)?
        .into_parts())
}

/// Whether `file` could be made to pass for the `old` one.
fn inherit(file: &File, path: &Path, old: &Metadata, contents: Contents) -> io::Result<bool> {
    let new = file.metadata()?;
    attributes::refuse_protected(path, old, &new)?;
    let copied = attributes::copy(path, old, file, &new);
    Ok(copied.and_then(|()| attributes::set_mode(file, &new, old, contents.executable)).is_ok())
}

fn back_up(path: &Path) -> Undo {
    match beside(path, |backup| fs::hard_link(path, backup)) {
        Ok(((), backup)) => Undo::Rename(backup),
        Err(_) => remember(path),
    }
}

fn remember(path: &Path) -> Undo {
    fs::read(path).map_or(Undo::Impossible, Undo::Overwrite)
}

/// Cuts the file only afterwards, so that the old contents keep their room on the disk.
fn overwrite(path: &Path, contents: Contents, undo: &mut Undo) -> io::Result<()> {
    let mut file = OpenOptions::new().write(true).open(path)?;
    let old = file.metadata()?;
    attributes::set_mode(&file, &old, &old, contents.executable)?;
    *undo = remember(path);
    contents.write_to(&mut file)?;
    file.set_len(contents.parts.iter().map(|part| part.len() as u64).sum())?;
    close(file)
}

/// Unlike a given time, "now" can be set by anyone who may write the file.
fn touch(path: &Path) -> io::Result<()> {
    let now = Timespec { tv_sec: 0, tv_nsec: UTIME_NOW };
    let times = Timestamps { last_access: now, last_modification: now };
    Ok(rustix::fs::utimensat(CWD, path, &times, AtFlags::empty())?)
}
