//! The index, which says where each module is.
//!
//! Processes append records to it without a lock, and of two for one module the later wins. A wrong
//! record does no harm, since the checksum of what it points to then fails.

use std::io::Read;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use super::names::{INDEX, ModuleKey};
use super::store::Store;

/// Every run reads the whole index. Past this many records, the older half is forgotten.
const MOST_RECORDS: usize = 1 << 16;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Record {
    pub key: ModuleKey,
    pub bundle: u32,
    pub start: u32,
    /// Without the checksum that follows the module.
    pub length: u32,
}

#[derive(Default)]
pub struct Index {
    records: Vec<Record>,
    /// The position of the last record whose key starts in each way.
    positions: FxHashMap<u64, u32>,
}

/// As many as are whole.
fn read_records(store: &Store) -> Option<Vec<Record>> {
    let (mut file, size) = store.open(INDEX)?;
    let count = (size as usize / size_of::<Record>()).min(2 * MOST_RECORDS);
    let mut records = vec![Record::zeroed(); count];
    file.read_exact(bytemuck::cast_slice_mut(&mut records)).ok()?;
    Some(records)
}

impl Index {
    pub fn read(store: &Store) -> Index {
        let records = read_records(store).unwrap_or_default();
        let positions = records.iter().map(|record| record.key.prefix()).zip(0..).collect();
        Index { records, positions }
    }

    pub fn find(&self, key: ModuleKey) -> Option<Record> {
        let position = *self.positions.get(&key.prefix())?;
        Some(self.records[position as usize]).filter(|record| record.key == key)
    }
}

pub fn add(store: &Store, new: &[Record]) {
    let has_room = |size: u64| {
        let (count, rest) =
            (size as usize / size_of::<Record>(), size as usize % size_of::<Record>());
        rest == 0 && count + new.len() <= MOST_RECORDS
    };
    if !store.append(INDEX, bytemuck::cast_slice(new), has_room) {
        let old = read_records(store).unwrap_or_default();
        let kept = &old[old.len().saturating_sub(MOST_RECORDS / 2)..];
        store.write(INDEX, &[bytemuck::cast_slice(kept), bytemuck::cast_slice(new)]);
    }
}
