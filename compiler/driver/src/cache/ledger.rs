//! How much a build's folder holds, without listing it, which would slow every run that writes.
//!
//! The ledger is a file of zero bytes: one for itself, and one for each unit that was written.
//! Processes append to it without a lock. They do so before they write, so it may count too much, but
//! a process that is killed does not leave it short.

use std::fs::File;
use std::io::{self, Read, Write};

use rustix::fs::OFlags;

use super::directory::{Directory, Fault};
use super::names::LEDGER;

/// A block of most file systems.
pub const UNIT: u64 = 4096;

pub fn units(bytes: u64) -> u64 {
    bytes / UNIT + 1
}

pub struct Ledger {
    file: File,
    /// Zero if it was just made, so that it says nothing of any entries that are there already.
    pub units_at_opening: u64,
}

impl Ledger {
    pub fn open(folder: &Directory) -> Result<Ledger, Fault> {
        let flags = OFlags::WRONLY | OFlags::APPEND | OFlags::CREATE;
        let (file, metadata) = folder.trusted_file(LEDGER, flags)?;
        let ledger = Ledger { file, units_at_opening: metadata.len() };
        if ledger.units_at_opening == 0 {
            ledger.add(1)?;
        }
        Ok(ledger)
    }

    pub fn add(&self, units: u64) -> io::Result<()> {
        (&self.file).write_all(&vec![0; units as usize])
    }

    /// Replaces the first `stale` units with `kept`, and leaves what others have added since.
    pub fn correct(&self, stale: u64, kept: u64) -> io::Result<()> {
        self.file.set_len(self.file.metadata()?.len().saturating_sub(stale) + kept + 1)
    }
}

pub fn recorded(folder: &Directory) -> u64 {
    folder.status(LEDGER).map_or(0, |ledger| ledger.st_size as u64)
}

/// A ledger shows that some build of the compiler made the folder.
pub fn is_in(folder: &Directory) -> bool {
    let mut start = [0; 64];
    let length = folder.untrusted_file(LEDGER).and_then(|mut file| file.read(&mut start).ok());
    length.is_some_and(|length| length > 0) && start == [0; 64]
}
