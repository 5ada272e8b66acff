//! For each name, the layers of a buffer that have it. Layers may be added at either end.

use std::cell::Cell;

use crate::eval::{Eval, Frame};
use crate::value::{List, Str};

/// One layer's key for a name.
#[derive(Clone, Copy, Default)]
pub(super) struct Occurrence {
    /// The layer's position in the buffer.
    pub position: u32,
    /// What the owner of the table keeps about the key.
    pub detail: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Bottom,
    Top,
}

/// A name, and its stretch of the pool: spare room, the occurrences from the lowest up, spare room.
#[derive(Clone, Copy)]
struct Row<'v> {
    name: Str<'v>,
    hash: u32,
    floor: u32,
    start: u32,
    end: u32,
    ceiling: u32,
}

/// Names are numbered in the order in which they were first added.
#[derive(Default)]
pub(super) struct Occurrences<'v> {
    rows: List<'v, Row<'v>>,
    pool: List<'v, Occurrence>,
    /// A hash table, at most half full, of the names' numbers plus one.
    slots: &'v [Cell<u32>],
}

impl<'v> Occurrences<'v> {
    pub fn name_count(&self) -> usize {
        self.rows.len()
    }

    pub fn name(&self, number: u32) -> Str<'v> {
        self.rows[number as usize].name
    }

    /// The slot for `name`, or the empty one where it belongs.
    #[inline(always)]
    fn slot(&self, name: Str<'v>, hash: u32) -> &'v Cell<u32> {
        let mut at = hash as usize;
        loop {
            let slot = &self.slots[at & (self.slots.len() - 1)];
            let row = slot.get().checked_sub(1).map(|number| &self.rows[number as usize]);
            if row.is_none_or(|row| row.hash == hash && row.name == name) {
                return slot;
            }
            at += 1;
        }
    }

    #[inline(always)]
    pub fn number(&self, name: Str<'v>, hash: u32) -> Option<u32> {
        if self.rows.is_empty() { None } else { self.slot(name, hash).get().checked_sub(1) }
    }

    /// The name's highest occurrence at a position under `below`.
    #[inline(always)]
    pub fn highest(&self, number: u32, below: usize) -> Option<Occurrence> {
        let row = &self.rows[number as usize];
        let all = &self.pool[row.start as usize..row.end as usize];
        let is_under = |occurrence: &Occurrence| (occurrence.position as usize) < below;
        let last = all.last().filter(|last| is_under(last));
        last.or_else(|| all[..all.partition_point(is_under)].last()).copied()
    }

    /// The occurrence must lie beyond all the name's others, at that end.
    pub fn add(
        &mut self,
        cx: &Frame<'v>,
        name: Str<'v>,
        hash: u32,
        occurrence: Occurrence,
        end: End,
    ) -> Eval<()> {
        if self.rows.len() * 2 == self.slots.len() {
            self.grow_slots(cx)?;
        }
        let slot = self.slot(name, hash);
        let Some(number) = slot.get().checked_sub(1) else {
            let (start, end) = (self.pool.len() as u32, self.pool.len() as u32 + 1);
            self.pool.push(cx, occurrence)?;
            self.rows.push(cx, Row { name, hash, floor: start, start, end, ceiling: end })?;
            slot.set(self.rows.len() as u32);
            return Ok(());
        };
        let mut row = self.rows[number as usize];
        if if end == End::Top { row.end == row.ceiling } else { row.start == row.floor } {
            row = self.with_room(cx, row, end)?;
        }
        let place = match end {
            End::Top => {
                row.end += 1;
                row.end - 1
            }
            End::Bottom => {
                row.start -= 1;
                row.start
            }
        };
        self.pool[place as usize] = occurrence;
        self.rows[number as usize] = row;
        Ok(())
    }

    #[cold]
    fn grow_slots(&mut self, cx: &Frame<'v>) -> Eval<()> {
        self.slots = cx.counters((self.slots.len() * 2).max(32))?;
        for (number, row) in (1..).zip(self.rows.iter()) {
            self.slot(row.name, row.hash).set(number);
        }
        Ok(())
    }

    /// Copies a row to the end of the pool, with room to double at one end.
    fn with_room(&mut self, cx: &Frame<'v>, old: Row<'v>, full: End) -> Eval<Row<'v>> {
        let (floor, length) = (self.pool.len() as u32, old.end - old.start);
        let start = floor + if full == End::Bottom { length } else { old.start - old.floor };
        let end = start + length;
        let ceiling = end + if full == End::Top { length } else { old.ceiling - old.end };
        (floor..ceiling).try_for_each(|_| self.pool.push(cx, Occurrence::default()))?;
        self.pool.copy_within(old.start as usize..old.end as usize, start as usize);
        Ok(Row { floor, start, end, ceiling, ..old })
    }
}
