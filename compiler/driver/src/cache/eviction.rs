//! Removing entries: the oldest, to keep the cache within its size, or all, for `cache clean`.

use std::io;

use rustix::fs::{FileType, Stat};

use super::Settings;
use super::directory::{Directory, Fault};
use super::ledger::{self, Ledger, UNIT};
use super::names::{self, LEDGER};

/// A folder that some build of the compiler made.
struct BuildFolder {
    name: String,
    directory: Directory,
}

fn build_folders(root: &Directory) -> io::Result<Vec<BuildFolder>> {
    let this_build = names::this_build();
    let open = |name: String| {
        let directory = root.folder(&name).ok()?;
        // The name alone proves nothing: `build-` and a date could be anyone's.
        (name == this_build || ledger::is_in(&directory)).then_some(BuildFolder { name, directory })
    };
    Ok(root.names()?.into_iter().filter(|name| names::is_build(name)).filter_map(open).collect())
}

impl BuildFolder {
    fn entries(&self) -> io::Result<impl Iterator<Item = (String, Stat)>> {
        let names = self.directory.names()?.into_iter().filter(|name| names::is_entry(name));
        Ok(names.filter_map(|name| {
            let status = self.directory.status(&name).ok()?;
            FileType::from_raw_mode(status.st_mode).is_file().then_some((name, status))
        }))
    }

    /// For when no entry is left. The folder stays if it holds files that are not ours.
    fn retire(&self, root: &Directory) -> io::Result<()> {
        self.directory.remove_file(LEDGER)?;
        root.remove_folder_if_empty(&self.name);
        Ok(())
    }
}

/// Removes all that any build of the compiler has put in the cache for this user.
pub fn clean(settings: &Settings) -> io::Result<()> {
    let root = match Directory::open(&settings.root) {
        Ok(root) => root,
        Err(fault) if fault.is_missing() => return Ok(()),
        Err(Fault::Unavailable(cause)) => return Err(cause),
        Err(Fault::Refused(reason)) => return Err(io::Error::other(reason)),
    };
    for folder in build_folders(&root)? {
        if folder.directory.is_own() {
            folder.entries()?.try_for_each(|(name, _)| folder.directory.remove_file(&name))?;
            folder.retire(&root)?;
        } else {
            let path = folder.directory.path.display();
            (settings.warn)(&format!("{path} is owned by another user, and was not removed"));
        }
    }
    Ok(())
}

/// Looks at the entries only if the ledgers pass the limit, or if `must_count`. Once over the limit,
/// it makes some room to spare, so that the next run need not look again.
pub fn keep_within(most_bytes: u64, root: &Directory, must_count: bool) -> io::Result<()> {
    let mut folders = build_folders(root)?;
    folders.retain(|folder| folder.directory.is_own());
    let recorded: Vec<u64> =
        folders.iter().map(|folder| ledger::recorded(&folder.directory)).collect();
    let limit = most_bytes / UNIT;
    let is_over = recorded.iter().sum::<u64>() > limit;
    if !is_over && !must_count {
        return Ok(());
    }

    let mut entries = Vec::new();
    for (position, folder) in folders.iter().enumerate() {
        entries.extend(folder.entries().into_iter().flatten().map(|(name, status)| {
            let used = (status.st_mtime, status.st_mtime_nsec);
            (used, ledger::units(status.st_size as u64), position, name)
        }));
    }
    entries.sort_unstable();
    let target = if is_over { limit / 4 * 3 } else { limit };
    let room = target.saturating_sub(folders.len() as u64);
    let (mut kept, mut newer) = (vec![0; folders.len()], 0);
    for (_, size, position, name) in entries.into_iter().rev() {
        // An entry that could never stay does not take all the older ones with it.
        let fits = size <= room && {
            newer += size;
            newer <= room
        };
        if !fits && folders[position].directory.remove_file(&name).is_ok() {
            continue;
        }
        kept[position] += size;
    }

    let this_build = names::this_build();
    for ((folder, stale), kept) in folders.iter().zip(recorded).zip(kept) {
        if kept == 0 && folder.name != this_build {
            _ = folder.retire(root);
        } else if let Ok(ledger) = Ledger::open(&folder.directory) {
            _ = ledger.correct(stale, kept);
        }
    }
    Ok(())
}
