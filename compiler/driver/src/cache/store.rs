//! Reading and writing the entries of this build's folder, once it is known to be private.

use std::fs::{DirBuilder, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Once, OnceLock};
use std::time::{Duration, SystemTime};

use rustix::fs::{OFlags, Timespec, Timestamps, UTIME_NOW};

use super::directory::{Directory, Fault};
use super::ledger::{self, Ledger};
use super::names::{self, LEDGER};
use super::{Settings, eviction};

const LARGEST_ENTRY: u64 = 1 << 30;
const DAY: Duration = Duration::from_hours(24);

struct Folders {
    root: Directory,
    build: Directory,
    /// This process made `build`, so it has no entries that a ledger could miss.
    is_new: bool,
}

pub struct Store {
    pub settings: Settings,
    /// Unset while the folders may yet be made, and `None` if they cannot be used.
    folders: OnceLock<Option<Folders>>,
    /// Opened by the first write.
    ledger: OnceLock<Option<Ledger>>,
    /// An entry that is dated later than this need not be marked as used.
    recent: OnceLock<Option<SystemTime>>,
    has_grown: AtomicBool,
    file_warning: Once,
}

impl Store {
    pub fn new(settings: Settings) -> Store {
        Store {
            settings,
            folders: OnceLock::new(),
            ledger: OnceLock::new(),
            recent: OnceLock::new(),
            has_grown: AtomicBool::new(false),
            file_warning: Once::new(),
        }
    }

    fn open_folders(&self, create: bool) -> Result<Folders, Fault> {
        if create {
            // If this fails, opening tells why.
            _ = DirBuilder::new().recursive(true).mode(0o700).create(&self.settings.root);
        }
        let (root, name) = (Directory::open(&self.settings.root)?.trusted()?, names::this_build());
        let is_new = create && rustix::fs::mkdirat(&root, &name, rustix::fs::Mode::RWXU).is_ok();
        Ok(Folders { build: root.folder(&name)?.trusted()?, root, is_new })
    }

    /// Warns, once, if they are refused. Sandboxes often have no usable home, so that goes unsaid.
    fn folders(&self, create: bool) -> Option<&Folders> {
        if let Some(known) = self.folders.get() {
            return known.as_ref();
        }
        let opened = self.open_folders(create);
        if !create && opened.as_ref().is_err_and(Fault::is_missing) {
            return None;
        }
        let accept = || {
            if let Err(Fault::Refused(reason)) = &opened {
                (self.settings.warn)(&format!(
                    "the compile cache is not used, because {reason}; \
                     make it yours alone, set JITSONNET_CACHE_DIR, or pass --no-cache"
                ));
            }
            opened.ok()
        };
        self.folders.get_or_init(accept).as_ref()
    }

    pub fn check(&self) {
        self.folders(false);
    }

    /// One warning stands for all the files, since one command tends to have changed them all.
    fn warn_of_file(&self, fault: &Fault) {
        if let Fault::Refused(reason) = fault {
            self.file_warning.call_once(|| {
                (self.settings.warn)(&format!(
                    "a file in the compile cache is not used, because {reason}"
                ));
            });
        }
    }

    /// Opens an entry that only this user can have written, and gives its size.
    pub fn open(&self, name: &str) -> Option<(File, u64)> {
        let folder = &self.folders(false)?.build;
        let opened = folder.trusted_file(name, OFlags::RDONLY);
        let (file, metadata) = opened.inspect_err(|fault| self.warn_of_file(fault)).ok()?;
        self.mark_used(folder, &file, &metadata);
        Some((file, metadata.len())).filter(|&(_, size)| size <= LARGEST_ENTRY)
    }

    /// Eviction goes by modification time, because many file systems keep no access time.
    ///
    /// An entry that is newer than the last write already outlives all that has not been used since.
    /// It is left alone for a day, so that runs that compile nothing soon write nothing.
    fn mark_used(&self, folder: &Directory, entry: &File, metadata: &Metadata) {
        let recent = self.recent.get_or_init(|| {
            let last_write = folder.path.join(LEDGER).symlink_metadata().ok()?.modified().ok()?;
            Some(last_write.max(SystemTime::now().checked_sub(DAY)?))
        });
        if recent.is_none_or(|recent| metadata.modified().is_ok_and(|used| used <= recent)) {
            let now = Timespec { tv_sec: 0, tv_nsec: UTIME_NOW };
            _ = rustix::fs::futimens(
                entry,
                &Timestamps { last_access: now, last_modification: now },
            );
        }
    }

    fn open_ledger(&self, Folders { root, build, is_new }: &Folders) -> Option<Ledger> {
        let replace = |fault: Fault| {
            self.warn_of_file(&fault);
            build.remove_file(LEDGER)?;
            Ledger::open(build)
        };
        let ledger = Ledger::open(build).or_else(replace).ok()?;
        let was_lost = ledger.units_at_opening == 0 && !is_new;
        // Earlier processes may have been killed before they could see to the size.
        if was_lost || ledger.units_at_opening > self.settings.most_bytes / ledger::UNIT {
            _ = eviction::keep_within(self.settings.most_bytes, root, was_lost);
        }
        Some(ledger)
    }

    /// Counts `size` more bytes, and gives the folder, unless they cannot be written.
    fn reserve(&self, size: usize) -> Option<&Directory> {
        let folders = self.folders(true)?;
        let ledger = self.ledger.get_or_init(|| self.open_ledger(folders)).as_ref()?;
        let size = Some(size as u64).filter(|size| (1..=self.largest_entry()).contains(size))?;
        ledger.add(ledger::units(size)).ok()?;
        self.has_grown.store(true, Relaxed);
        Some(&folders.build)
    }

    pub fn largest_entry(&self) -> u64 {
        self.settings.most_bytes.min(LARGEST_ENTRY)
    }

    /// Names an entry once it is whole, so that no reader sees half of it. Says whether it did.
    pub fn write(&self, name: &str, parts: &[&[u8]]) -> bool {
        let Some(build) = self.reserve(parts.iter().map(|part| part.len()).sum()) else {
            return false;
        };
        let fill = |file: &File| {
            let mut file = io::BufWriter::with_capacity(32 << 10, file);
            parts.iter().try_for_each(|part| file.write_all(part)).and_then(|()| file.flush())
        };
        // A file without a name leaves nothing behind, however the process ends.
        let unnamed = build.create_unnamed_file();
        if unnamed.and_then(|file| fill(&file).and_then(|()| build.give_name(&file, name))).is_ok()
        {
            return true;
        }
        // Some file systems, such as NFS, have no such files, and a sandbox may lack `/proc`.
        let temporary = names::temporary();
        let Ok(file) = build.create_file(&temporary) else { return false };
        let is_written =
            fill(&file).is_ok() && rustix::fs::renameat(build, &temporary, build, name).is_ok();
        if !is_written {
            _ = build.remove_file(&temporary);
        }
        is_written
    }

    /// Adds to the end of an entry, or makes it, if `accepts` its size. Says whether it did.
    pub fn append(&self, name: &str, bytes: &[u8], accepts: impl FnOnce(u64) -> bool) -> bool {
        let flags = OFlags::WRONLY | OFlags::APPEND | OFlags::CREATE;
        let opened =
            self.reserve(bytes.len()).and_then(|build| build.trusted_file(name, flags).ok());
        opened.is_some_and(|(mut file, metadata)| {
            accepts(metadata.len()) && file.write_all(bytes).is_ok()
        })
    }

    pub fn keep_within_size(&self) {
        if self.has_grown.swap(false, Relaxed)
            && let Some(Folders { root, .. }) = self.folders(false)
        {
            _ = eviction::keep_within(self.settings.most_bytes, root, false);
        }
    }
}
