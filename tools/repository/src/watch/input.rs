//! One watched path.
//!
//! Paths are polled. That needs no limit raised, and sees the same through links, renames and folders
//! that do not exist yet, and on mounts that send no events, as those of containers often do not.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{SystemTime, UNIX_EPOCH};

use sha2::{Digest, Sha256};

/// The clocks of some file systems tick only every two seconds.
const SECONDS_UNTIL_TIMES_TELL: u64 = 3;

pub struct Input {
    path: PathBuf,
    /// `None` if nothing is there.
    stamp: Option<Stamp>,
    /// For a file so fresh that a second edit could leave its stamp as it is.
    digest: Option<[u8; 32]>,
    is_fresh: AtomicBool,
    has_changed: AtomicBool,
}

#[derive(PartialEq)]
struct Stamp {
    identity: (u64, u64),
    length: u64,
    modified: (i64, i64),
    status_changed: (i64, i64),
}

impl Stamp {
    fn of(file: &Metadata) -> Stamp {
        Stamp {
            identity: (file.dev(), file.ino()),
            length: file.len(),
            modified: (file.mtime(), file.mtime_nsec()),
            status_changed: (file.ctime(), file.ctime_nsec()),
        }
    }

    fn is_fresh(&self) -> bool {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        self.status_changed.0.abs_diff(now as i64) <= SECONDS_UNTIL_TIMES_TELL
    }
}

/// A device or a pipe changes all the time, and counts as nothing.
fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().ok().filter(|found| found.is_file() || found.is_dir()).as_ref().map(Stamp::of)
}

fn digest(path: &Path) -> Option<[u8; 32]> {
    let mut digest = Sha256::new();
    match fs::read_dir(path) {
        Ok(items) => items
            .flatten()
            .for_each(|item| digest.update(item.path().as_os_str().as_encoded_bytes())),
        Err(_) => _ = io::copy(&mut File::open(path).ok()?, &mut digest).ok()?,
    }
    Some(digest.finalize().into())
}

impl Input {
    pub fn new(path: &Path) -> Input {
        let stamp = stamp(path);
        let is_fresh = stamp.as_ref().is_some_and(Stamp::is_fresh);
        let digest = is_fresh.then(|| digest(path)).flatten();
        Input {
            path: path.to_owned(),
            stamp,
            digest,
            is_fresh: is_fresh.into(),
            has_changed: false.into(),
        }
    }

    /// As of the last [`Input::poll`].
    pub fn has_changed(&self) -> bool {
        self.has_changed.load(Relaxed)
    }

    /// As a file is from when a shell's `>` opens it until the command writes.
    pub(super) fn is_newly_empty(&self) -> bool {
        self.stamp.as_ref().is_some_and(|stamp| stamp.length == 0 && stamp.is_fresh())
    }

    pub fn poll(&self) -> bool {
        // The contents are compared once more after the file has aged.
        let is_fresh = || self.stamp.as_ref().is_some_and(Stamp::is_fresh);
        let differs = stamp(&self.path) != self.stamp
            || (self.is_fresh.load(Relaxed) && {
                self.is_fresh.store(is_fresh(), Relaxed);
                digest(&self.path) != self.digest
            });
        self.has_changed.fetch_or(differs, Relaxed) || differs
    }
}
