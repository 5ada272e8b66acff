//! Keeps bytes for later, in memory while they are few and otherwise in a file that has no name.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Mutex;

use tempfile::SpooledTempFile;

use crate::process::lock;

const MOST_IN_MEMORY: usize = 4 << 20;

pub struct Spool(Mutex<SpooledTempFile>);

/// Where some bytes are in their spool.
#[derive(Clone, Copy)]
pub struct Spooled {
    start: u64,
    length: usize,
}

impl Default for Spool {
    fn default() -> Spool {
        Spool(Mutex::new(SpooledTempFile::new(MOST_IN_MEMORY)))
    }
}

impl Spool {
    /// Uses the disk of `folder`, since the temporary folder may be small, or in memory itself.
    pub fn in_folder(folder: &Path) -> Spool {
        Spool(Mutex::new(SpooledTempFile::new_in(MOST_IN_MEMORY, folder)))
    }

    pub fn add(&self, bytes: &[u8]) -> io::Result<Spooled> {
        let mut file = lock(&self.0);
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes).map(|()| Spooled { start, length: bytes.len() })
    }

    pub fn read(&self, Spooled { start, length }: Spooled) -> io::Result<Vec<u8>> {
        let mut file = lock(&self.0);
        let mut bytes = vec![0; length];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }
}
