//! The machine code of many shapes in one entry: the functions, a sorted index, and its length.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use jitsonnet_compiler::target::FUNCTION_ALIGNMENT;
use memmap2::{Mmap, MmapOptions};

use super::Cache;

const NAME: &str = "shapes";
/// Every run reads the whole pack. Past this size it starts again from the shapes of one run.
const LARGEST: usize = 2 << 20;

#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub struct ShapeKey([u8; 16]);

impl ShapeKey {
    pub fn of(encoded_shape: &[u8]) -> ShapeKey {
        ShapeKey(*blake3::hash(encoded_shape).as_bytes().first_chunk().expect("the hash is longer"))
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Listing {
    key: ShapeKey,
    start: u32,
    length: u32,
}

/// A checked copy of the entry, in executable memory.
pub struct Pack(Mmap);

impl Pack {
    fn index(&self) -> &[Listing] {
        let (rest, count) = self.0.split_last_chunk().expect("the pack ends in a count");
        bytemuck::cast_slice(
            &rest[rest.len() - u64::from_le_bytes(*count) as usize * size_of::<Listing>()..],
        )
    }

    fn code(&self, listing: &Listing) -> &[u8] {
        &self.0[listing.start as usize..][..listing.length as usize]
    }

    pub fn find(&self, key: ShapeKey) -> Option<&[u8]> {
        let found = self.index().binary_search_by_key(&key, |listing| listing.key).ok()?;
        Some(self.code(&self.index()[found]))
    }
}

impl Cache {
    pub fn pack(&self) -> Option<Pack> {
        let allocate = |length| {
            MmapOptions::new().len(length).populate().map_anon().ok().filter(|_| length >= 8)
        };
        Some(Pack(self.store.read(NAME, allocate, |map| map)?.make_exec().ok()?))
    }

    /// Adds `used` to the pack as it is now. If two processes race, one's shapes are compiled again.
    pub fn store_shapes<'a>(&self, used: impl Iterator<Item = (ShapeKey, &'a [u8])>) {
        let current = self.pack().filter(|pack| pack.0.len() <= LARGEST);
        let mut shapes: BTreeMap<ShapeKey, &[u8]> = BTreeMap::new();
        used.for_each(|(key, code)| _ = shapes.insert(key, code));
        if let Some(pack) = &current {
            shapes.extend(pack.index().iter().map(|listing| (listing.key, pack.code(listing))));
        }
        let (mut functions, mut index) = (Vec::new(), Vec::new());
        for (key, code) in shapes {
            index.push(Listing { key, start: functions.len() as u32, length: code.len() as u32 });
            functions.extend_from_slice(code);
            functions.resize(functions.len().next_multiple_of(FUNCTION_ALIGNMENT), 0);
        }
        _ = self.store.write(
            NAME,
            &[&functions, bytemuck::cast_slice(&index), &(index.len() as u64).to_le_bytes()],
        );
    }
}
