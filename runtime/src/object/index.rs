//! An index of the names in a long chain of layers.
//!
//! It belongs to the buffer, not to an object, and grows with it. So a fold that extends an object
//! and reads it at every step indexes each layer once.

use std::cell::Cell;

use super::Definition;
use super::cells::Key;
use super::cells::{Layer, Object};
use crate::eval::{Eval, Frame};
use crate::heap::Contents;
use crate::value::{Buffer, Str};

/// Words in a record: the hash, the layer's position in the buffer, the key, and the number of the
/// previous record with that hash. Numbers start at one.
const RECORD: usize = 4;

pub(crate) struct ChainIndex<'v> {
    /// The buffer positions of the first layer covered and of the one past the last.
    start: usize,
    end: Cell<usize>,
    count: Cell<usize>,
    records: Cell<&'v [Cell<u32>]>,
    /// A hash table of the newest record for each hash, twice as large as the records can be many.
    newest: Cell<&'v [Cell<u32>]>,
}

impl<'v> ChainIndex<'v> {
    fn record(&self, number: u32) -> Option<[u32; RECORD]> {
        let start = (number.checked_sub(1)? as usize) * RECORD;
        let record = &self.records.get()[start..start + RECORD];
        Some(std::array::from_fn(|word| record[word].get()))
    }

    fn newest(&self, hash: u32) -> &Cell<u32> {
        let (slots, mut slot) = (self.newest.get(), hash as usize);
        loop {
            let newest = &slots[slot & (slots.len() - 1)];
            if self.record(newest.get()).is_none_or(|[found, ..]| found == hash) {
                return newest;
            }
            slot += 1;
        }
    }

    fn reserve(&self, cx: &Frame<'v>, extra: usize) -> Eval<()> {
        let (old, count) = (self.records.get(), self.count.get());
        if !old.is_empty() && (count + extra) * RECORD <= old.len() {
            return Ok(());
        }
        let capacity = (count + extra).next_power_of_two();
        cx.check_array_length(capacity)?;
        let (records, newest) = (cx.counters(capacity * RECORD)?, cx.counters(capacity * 2)?);
        records[..count * RECORD].clone_from_slice(&old[..count * RECORD]);
        self.records.set(records);
        self.newest.set(newest);
        for (number, record) in (1..).zip(old.chunks(RECORD).take(count)) {
            self.newest(record[0].get()).set(number);
        }
        Ok(())
    }

    /// Covers `layers`, which come next in the buffer.
    fn append(&self, cx: &Frame<'v>, layers: &[&Layer<'v>]) -> Eval<()> {
        self.reserve(cx, layers.iter().map(|layer| layer.keys.keys().len()).sum())?;
        for layer in layers {
            for (position, key) in (0..).zip(layer.keys.keys()) {
                let count = self.count.replace(self.count.get() + 1);
                let previous = self.newest(key.hash()).replace(count as u32 + 1);
                let record = [key.hash(), self.end.get() as u32, position, previous];
                let words = &self.records.get()[count * RECORD..];
                words.iter().zip(record).for_each(|(word, value)| word.set(value));
            }
            self.end.set(self.end.get() + 1);
        }
        Ok(())
    }
}

/// An index that covers all the layers of one object.
pub(super) struct Indexed<'v> {
    object: Object<'v>,
    index: &'v ChainIndex<'v>,
    /// The buffer position of the object's lowest layer.
    start: usize,
}

impl<'v> Indexed<'v> {
    /// The buffer's index if it starts low enough, brought up to date. Otherwise a new one, if
    /// `worth_building`.
    pub fn of(
        cx: &Frame<'v>,
        object: Object<'v>,
        buffer: &Buffer<'v>,
        worth_building: impl FnOnce() -> bool,
    ) -> Eval<Option<Indexed<'v>>> {
        let (layers, start) = (object.layers(), buffer.position_of(object.layers()));
        let covers = |index: &&ChainIndex| (index.start..=index.end.get()).contains(&start);
        let index = match buffer.index.get().filter(covers) {
            Some(index) => index,
            None if worth_building() => {
                let empty = ChainIndex {
                    start,
                    end: Cell::new(start),
                    count: Cell::new(0),
                    records: Cell::new(&[]),
                    newest: Cell::new(&[]),
                };
                cx.place(empty, 0, Contents::Words)?
            }
            None => return Ok(None),
        };
        if index.end.get() < start + layers.len() {
            index.append(cx, &layers[index.end.get() - start..])?;
            buffer.index.set(Some(index));
        }
        Ok(Some(Indexed { object, index, start }))
    }

    /// The highest definition of `name` in the layers under `below`.
    pub fn find(&self, name: Str<'v>, hash: u32, below: usize) -> Option<(Definition, &'v Key)> {
        let mut number = self.index.newest(hash).get();
        loop {
            let [_, position, key, previous] = self.index.record(number)?;
            let layer = (position as usize).checked_sub(self.start)?;
            if layer < below {
                let found = &self.object.layers()[layer].keys.keys()[key as usize];
                if found.name() == name {
                    return Some((Definition { layer: layer as u32, key }, found));
                }
            }
            number = previous;
        }
    }
}
