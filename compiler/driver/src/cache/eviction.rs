//! Keeping the cache within its size.
//!
//! Listing the entries would slow every run that writes one. So each run lengthens a ledger by a byte
//! for each unit that it wrote, and only a run that takes the ledger past the limit looks at the rest.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use super::folder::{Folder, build_folders};

const UNIT: u64 = 4096;
const DEFAULT_MEGABYTES: u64 = 512;
const LEDGER: &str = "ledger";

pub fn units(bytes: u64) -> u64 {
    bytes / UNIT + 1
}

fn limit() -> u64 {
    let given = std::env::var("JITSONNET_CACHE_MB").ok().and_then(|text| text.parse().ok());
    given.unwrap_or(DEFAULT_MEGABYTES).saturating_mul((1 << 20) / UNIT)
}

pub fn account(folder: &Folder, written: u64) -> io::Result<()> {
    let own = folder.existing().ok_or(io::ErrorKind::NotFound)?;
    let mut ledger = OpenOptions::new().append(true).create(true).open(own.join(LEDGER))?;
    ledger.write_all(&vec![0; written as usize])?;
    let folders = build_folders(&folder.root)?;
    let recorded = folders
        .iter()
        .filter_map(|folder| folder.join(LEDGER).metadata().ok())
        .map(|ledger| ledger.len());
    if recorded.sum::<u64>() > limit() {
        evict(&folders, own, limit() / 4 * 3);
    }
    Ok(())
}

/// Removes the entries used longest ago, until the rest come to at most `room` units.
fn evict(folders: &[std::path::PathBuf], own: &Path, mut room: u64) {
    let mut entries = Vec::new();
    for (index, folder) in folders.iter().enumerate() {
        for entry in folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| entry.file_name() != LEDGER)
        {
            if let Ok(metadata) = entry.metadata() {
                let used = [metadata.accessed(), metadata.modified()].into_iter().flatten().max();
                entries.push((
                    used.unwrap_or(SystemTime::UNIX_EPOCH),
                    units(metadata.len()),
                    index,
                    entry.path(),
                ));
            }
        }
    }
    entries.sort_unstable();
    let mut kept = vec![0; folders.len()];
    for (_, size, folder, path) in entries.into_iter().rev() {
        match room.checked_sub(size) {
            Some(left) => (room, kept[folder]) = (left, kept[folder] + size),
            None => _ = fs::remove_file(path),
        }
    }
    for (folder, kept) in folders.iter().zip(kept) {
        if kept == 0 && folder != own {
            _ = fs::remove_dir_all(folder);
        } else {
            _ = fs::write(folder.join(LEDGER), vec![0; kept as usize]);
        }
    }
}
