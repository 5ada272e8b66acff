//! Reading and writing the entries of this build's folder, once it is known to be private.

use std::fs::{DirBuilder, File, Metadata};
use std::io::{self, IoSliceMut, Read, Write};
use std::os::unix::fs::DirBuilderExt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Once, OnceLock};
use std::time::{Duration, SystemTime};

use rustix::fs::{OFlags, Timespec, Timestamps, UTIME_NOW};
use xxhash_rust::xxh3::Xxh3;

use super::directory::{Directory, Fault};
use super::ledger::{self, Ledger};
use super::names::{self, LEDGER};
use super::{Settings, eviction};

const CHECKSUM: usize = 8;
const LARGEST_ENTRY: u64 = 1 << 30;
const DAY: Duration = Duration::from_hours(24);

/// Depends on the name too, so that an entry under another's name is not believed.
fn checksum(name: &str, parts: &[&[u8]]) -> [u8; CHECKSUM] {
    let mut hasher = Xxh3::new();
    hasher.update(name.as_bytes());
    parts.iter().for_each(|part| hasher.update(part));
    hasher.digest().to_le_bytes()
}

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

    /// Reads an entry into a buffer that `allocate` makes for its length, without the checksum.
    ///
    /// Only this user can have written the bytes, and they are what [`Store::write`] was given.
    pub fn read<B>(
        &self,
        name: &str,
        allocate: impl FnOnce(usize) -> Option<B>,
        bytes: fn(&mut B) -> &mut [u8],
    ) -> Option<B> {
        let folder = &self.folders(false)?.build;
        let opened = folder.trusted_file(name, OFlags::RDONLY);
        let (mut file, metadata) = opened.inspect_err(|fault| self.warn_of_file(fault)).ok()?;
        let size = Some(metadata.len()).filter(|&size| size <= LARGEST_ENTRY)? as usize;
        let (mut buffer, mut stored) = (allocate(size.checked_sub(CHECKSUM)?)?, [0; CHECKSUM]);
        let mut parts = [IoSliceMut::new(bytes(&mut buffer)), IoSliceMut::new(&mut stored)];
        if file.read_vectored(&mut parts).ok()? != size
            || stored != checksum(name, &[bytes(&mut buffer)])
        {
            return None;
        }
        self.mark_used(folder, &file, &metadata);
        Some(buffer)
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

    /// Names an entry once it is whole, so that no reader sees half of it. A failure costs only speed.
    pub fn write(&self, name: &str, parts: &[&[u8]]) {
        let Some(folders @ Folders { build, .. }) = self.folders(true) else { return };
        let Some(ledger) = self.ledger.get_or_init(|| self.open_ledger(folders)) else { return };
        let size = (parts.iter().map(|part| part.len()).sum::<usize>() + CHECKSUM) as u64;
        if size > self.settings.most_bytes.min(LARGEST_ENTRY)
            || ledger.add(ledger::units(size)).is_err()
        {
            return;
        }
        self.has_grown.store(true, Relaxed);

        let checksum = checksum(name, parts);
        let fill = |file: &File| {
            let mut file = io::BufWriter::with_capacity(32 << 10, file);
            parts.iter().try_for_each(|part| file.write_all(part))?;
            file.write_all(&checksum).and_then(|()| file.flush())
        };
        // A file without a name leaves nothing behind, however the process ends.
        let unnamed = build.create_unnamed_file();
        if unnamed.and_then(|file| fill(&file).and_then(|()| build.give_name(&file, name))).is_ok()
        {
            return;
        }
        // Some file systems, such as NFS, have no such files, and a sandbox may lack `/proc`.
        let temporary = names::temporary();
        let Ok(file) = build.create_file(&temporary) else { return };
        if fill(&file).is_err() || rustix::fs::renameat(build, &temporary, build, name).is_err() {
            _ = build.remove_file(&temporary);
        }
    }

    pub fn keep_within_size(&self) {
        if self.has_grown.swap(false, Relaxed)
            && let Some(Folders { root, .. }) = self.folders(false)
        {
            _ = eviction::keep_within(self.settings.most_bytes, root, false);
        }
    }
}
