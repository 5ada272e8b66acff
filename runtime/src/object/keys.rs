//! The names of one layer. The compiler writes the same table that the runtime builds for computed
//! names, so an object literal needs no preparation.

use std::cell::Cell;

use super::Visibility;
use super::cells::{Key, Keys, RELATIVE};
use super::visibility::Marking;
use crate::value::{Str, hash_text};

/// Up to this many names, comparing hashes in turn beats a hash table.
const LINEAR: usize = 8;

impl Key {
    #[inline(always)]
    pub fn hash(&self) -> u32 {
        self.hash.get()
    }

    #[inline(always)]
    pub fn visibility(&self) -> Visibility {
        Visibility::from_bits(self.info.get())
    }

    #[inline(always)]
    pub(super) fn marking(&self) -> Marking {
        Marking(self.info.get())
    }

    #[inline(always)]
    pub fn field(&self) -> usize {
        (self.info.get() >> 2) as usize
    }

    #[inline(always)]
    pub fn matches(&self, name: Str, hash: u32) -> bool {
        self.hash() == hash && self.name() == name
    }
}

#[inline(always)]
fn filter_bits(hash: u32) -> u64 {
    1 << (hash >> 19 & 63) | 1 << (hash >> 25 & 63)
}

#[inline(always)]
pub(super) fn slot_count(capacity: usize) -> usize {
    if capacity <= LINEAR { 0 } else { (capacity * 2).next_power_of_two() }
}

#[inline(always)]
fn fill_slot(slots: &[Cell<u32>], hash: u32, position: usize) {
    let mut slot = hash as usize;
    while slots[slot & (slots.len() - 1)].get() != 0 {
        slot += 1;
    }
    slots[slot & (slots.len() - 1)].set(position as u32 + 1);
}

/// Appends a table to a module's data, which must end on a word boundary. Each field is its name,
/// the offset of that string in the data, and its visibility. The names must differ.
pub fn encode_keys(fields: &[(&str, usize, Visibility)], data: &mut Vec<u8>) {
    let count = fields.len();
    let hashes: Vec<u32> = fields.iter().map(|(name, ..)| hash_text(name)).collect();
    let filter = hashes.iter().fold(0, |filter, &hash| filter | filter_bits(hash));
    let visible = fields.iter().filter(|(.., visibility)| visibility.is_shown()).count();
    data.extend_from_slice(&filter.to_ne_bytes());
    data.extend_from_slice(bytemuck::bytes_of(&[count, count, visible, 1].map(|n| n as u32)));
    for (index, &(_, offset, visibility)) in fields.iter().enumerate() {
        data.extend_from_slice(&((offset as i64 - data.len() as i64) | RELATIVE).to_ne_bytes());
        let info = (index as u32) << 2 | visibility as u32;
        data.extend_from_slice(bytemuck::bytes_of(&[hashes[index], info]));
    }
    let mut tail: Vec<u32> = (0..count as u32).collect();
    tail.sort_unstable_by_key(|&position| fields[position as usize].0);
    tail.resize(count + slot_count(count), 0);
    if count > LINEAR {
        let slots = Cell::from_mut(&mut tail[count..]).as_slice_of_cells();
        hashes.iter().enumerate().for_each(|(position, &hash)| fill_slot(slots, hash, position));
    }
    data.extend_from_slice(bytemuck::cast_slice(&tail));
}

impl Keys {
    pub fn visible_count(&self) -> usize {
        self.visible.get() as usize
    }

    /// Whether both have the same keys in the same places.
    #[inline(always)]
    pub fn is_same_as(&self, other: &Keys) -> bool {
        let is_same = |(own, other): (&Key, &Key)| {
            own.info == other.info && own.matches(other.name(), other.hash())
        };
        std::ptr::eq(self, other)
            || self.keys().len() == other.keys().len()
                && self.keys().iter().zip(other.keys()).all(is_same)
    }

    /// Adds a name that is not there yet to a table of the heap.
    #[inline(always)]
    pub fn push(&self, name: Str, visibility: Visibility, field: usize) {
        let hash = name.hash();
        let (position, key) = self.append(name);
        self.visible.set(self.visible.get() + u32::from(visibility.is_shown()));
        self.filter.set(self.filter.get() | filter_bits(hash));
        key.hash.set(hash);
        key.info.set((field as u32) << 2 | visibility as u32);
        if self.capacity() > LINEAR {
            fill_slot(self.slots(), hash, position);
        }
    }

    /// Adds a name to a table that gets them all in increasing order, and so needs no sorting.
    #[inline(always)]
    pub fn push_greatest(&self, name: Str, visibility: Visibility) {
        let position = self.keys().len();
        debug_assert!(self.keys().last().is_none_or(|last| *last.name() < *name));
        self.push(name, visibility, 0);
        self.positions()[position].set(position as u32);
        self.is_sorted.set(1);
    }

    /// Looks in a small table for the very same string, which needs neither its hash nor its text.
    #[inline(always)]
    pub fn find_same(&self, name: Str) -> Option<u32> {
        let keys = Some(self.keys()).filter(|keys| keys.len() <= LINEAR)?;
        (0..).zip(keys).find_map(|(position, key)| {
            (key.name().address() == name.address()).then_some(position)
        })
    }

    #[inline(always)]
    pub fn find(&self, name: Str, hash: u32) -> Option<(usize, &Key)> {
        if self.filter.get() & filter_bits(hash) != filter_bits(hash) {
            return None;
        }
        let keys = self.keys();
        if self.capacity() <= LINEAR {
            for (position, key) in keys.iter().enumerate() {
                if key.matches(name, hash) {
                    return Some((position, key));
                }
            }
            return None;
        }
        let (slots, mut slot) = (self.slots(), hash as usize);
        loop {
            let position = slots[slot & (slots.len() - 1)].get().checked_sub(1)? as usize;
            if keys[position].matches(name, hash) {
                return Some((position, &keys[position]));
            }
            slot += 1;
        }
    }

    /// The positions of the keys in order of name. No key may be added afterwards.
    #[inline]
    pub fn sorted(&self) -> &[Cell<u32>] {
        let positions = self.positions();
        if self.is_sorted.get() == 0 {
            self.is_sorted.set(1);
            super::order::sort_keys(self.keys(), positions);
        }
        positions
    }
}
