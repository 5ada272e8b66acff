//! What a final object remembers: field values, object locals and its list of fields.
//!
//! Each layer has an *entry*. For a layer of one field that is the field's value. For any other it is
//! the address of a row of slots, one for each name and a last for the object locals.
//!
//! - An object of one layer holds its entry itself.
//! - A short chain holds a row: its list of fields, then an entry for each layer.
//! - Other chains hold a hash [`Table`], since few of their many fields may ever be read. If many
//!   are, as when a field is read through `super` all the way down, the chain changes to rows.
#![allow(unsafe_code)]

use std::cell::Cell;

use super::Definition;
use super::cell::{HAS_WIDE_LAYER, Layer, Object};
use crate::eval::{Eval, Frame};
use crate::heap::Contents;
use crate::value::{Lazy, Slot, trailing};

const SHORT_CHAIN: usize = 32;

/// Followed by a power of two of pairs.
#[repr(C)]
struct Table {
    /// First, as in the row of a short chain.
    visible_fields: Slot,
    count: Cell<u32>,
    mask: u32,
}

/// A definition packed into a word that is never zero, and its value.
struct Pair(Cell<u64>, Slot);

impl Table {
    fn pairs(&self) -> &'static [Pair] {
        // SAFETY: `grow` made room for that many, and zero is an empty pair.
        unsafe { trailing(self, self.mask as usize + 1) }
    }

    fn is_full(&self) -> bool {
        self.count.get() as usize == room(self.pairs().len())
    }

    fn entries(&self) -> impl Iterator<Item = (Definition, Lazy)> {
        self.pairs()
            .iter()
            .filter_map(|Pair(id, value)| Some((Definition::from_id(id.get()), value.get()?)))
    }

    /// The pair for `id`, or the empty one where it belongs.
    #[inline(always)]
    fn pair(&self, id: u64) -> &'static Pair {
        let pairs = self.pairs();
        let mut slot = (id.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 36) as usize;
        loop {
            let pair = &pairs[slot & self.mask as usize];
            if pair.0.get() == id || pair.0.get() == 0 {
                return pair;
            }
            slot += 1;
        }
    }
}

impl Definition {
    /// The high bit keeps the collector from taking this for a pointer.
    #[inline(always)]
    fn id(self) -> u64 {
        1 << 63 | u64::from(self.key) << 28 | u64::from(self.layer)
    }

    fn from_id(id: u64) -> Definition {
        Definition { layer: id as u32 & ((1 << 28) - 1), key: (id >> 28) as u32 }
    }
}

/// # Safety
/// `row` must be the address of more than `index` slots.
#[inline(always)]
unsafe fn slot_in(row: Lazy, index: usize) -> &'static Slot {
    // SAFETY: the caller's promise.
    unsafe { &*row.internal_address::<Slot>().add(index) }
}

/// The address in `holder`, after putting a new row of `length` slots there if it was empty.
#[inline(always)]
fn row_in(cx: &Frame, holder: &Slot, length: usize) -> Eval<Lazy> {
    if let Some(row) = holder.get() {
        return Ok(row);
    }
    let row = Lazy::internal(cx.zeroed::<Slot>(length)?.as_ptr());
    holder.set(Some(row));
    Ok(row)
}

impl Object {
    #[inline(always)]
    fn has_table(self) -> bool {
        let is_large = self.layer_count() > SHORT_CHAIN
            || (self.0.traits & HAS_WIDE_LAYER != 0 && self.layer_count() > 1);
        is_large && self.0.needs_row.get() == 0
    }

    #[inline(always)]
    fn table(self) -> Option<&'static Table> {
        // SAFETY: callers have asked `has_table`, and then `grow` is what stored the address.
        self.0.cache.get().map(|table| unsafe { &*table.internal_address() })
    }

    /// `layer` is that of the definition. The key just past its last stands for its locals.
    #[inline(always)]
    pub(super) fn recall(self, layer: &Layer, definition: Definition) -> Option<Lazy> {
        let mut held = self.0.cache.get()?;
        if self.has_table() {
            return self.table()?.pair(definition.id()).1.get();
        }
        // SAFETY: `remember` made these rows, long enough for every layer and key.
        unsafe {
            if self.layer_count() > 1 {
                held = slot_in(held, definition.layer as usize + 1).get()?;
            }
            if layer.needs_row() {
                slot_in(held, definition.key as usize).get()
            } else {
                Some(held)
            }
        }
    }

    #[inline(always)]
    pub(super) fn remember(
        self,
        cx: &Frame,
        layer: &Layer,
        definition: Definition,
        value: Lazy,
    ) -> Eval<()> {
        if self.has_table() {
            return self.remember_in_table(cx, definition, value);
        }
        let mut slot = &self.0.cache;
        // SAFETY: each row is made long enough for every layer or key.
        unsafe {
            if self.layer_count() > 1 {
                slot = slot_in(
                    row_in(cx, slot, self.layer_count() + 1)?,
                    definition.layer as usize + 1,
                );
            }
            if layer.needs_row() {
                slot = slot_in(
                    row_in(cx, slot, layer.keys.keys().len() + 1)?,
                    definition.key as usize,
                );
            }
        }
        slot.set(Some(value));
        Ok(())
    }

    #[inline(never)]
    fn remember_in_table(self, cx: &Frame, definition: Definition, value: Lazy) -> Eval<()> {
        if let Some(full) = self.table().filter(|table| table.is_full() && self.fits_in_rows(table))
        {
            self.change_to_rows(cx, full)?;
            return self.remember(cx, self.layer(definition), definition, value);
        }
        let table = self.reserve(cx, 1)?;
        let pair = table.pair(definition.id());
        table.count.set(table.count.get() + u32::from(pair.0.replace(definition.id()) == 0));
        pair.1.set(Some(value));
        Ok(())
    }

    /// Whether rows would take no more memory than doubling the table.
    fn fits_in_rows(self, table: &Table) -> bool {
        let row_length = |(definition, _)| {
            let layer = self.layer(definition);
            if layer.needs_row() { layer.keys.keys().len() + 1 } else { 0 }
        };
        let spare_slots = (4 * table.pairs().len()).checked_sub(self.layer_count());
        spare_slots.is_some_and(|spare| table.entries().map(row_length).sum::<usize>() <= spare)
    }

    #[cold]
    fn change_to_rows(self, cx: &Frame, table: &Table) -> Eval<()> {
        self.0.cache.set(None);
        self.0.needs_row.set(1);
        self.visible_fields_slot(cx)?.set(table.visible_fields.get());
        (table.entries()).try_for_each(|(definition, value)| {
            self.remember(cx, self.layer(definition), definition, value)
        })
    }

    /// Makes room in the table for `extra` more values.
    #[inline(always)]
    fn reserve(self, cx: &Frame, extra: usize) -> Eval<&'static Table> {
        match self.table() {
            Some(table) if table.count.get() as usize + extra <= room(table.mask as usize + 1) => {
                Ok(table)
            }
            old => self.grow(cx, old, extra),
        }
    }

    fn grow(self, cx: &Frame, old: Option<&Table>, extra: usize) -> Eval<&'static Table> {
        let count = old.map_or(0, |old| old.count.get());
        let mut capacity = 4;
        while room(capacity) < count as usize + extra {
            capacity *= 2;
        }
        let visible_fields = Cell::new(old.and_then(|old| old.visible_fields.get()));
        let table = Table { visible_fields, count: Cell::new(count), mask: capacity as u32 - 1 };
        let table = cx.place(table, capacity * size_of::<Pair>(), Contents::Words)?;
        for Pair(id, value) in old.map_or(&[][..], Table::pairs) {
            if id.get() != 0 {
                let pair = table.pair(id.get());
                pair.0.set(id.get());
                pair.1.set(value.get());
            }
        }
        self.0.cache.set(Some(Lazy::internal(table)));
        Ok(table)
    }

    /// Says that this many more values are about to be remembered, to spare growing in steps.
    pub(super) fn expect_values(self, cx: &Frame, extra: usize) -> Eval<()> {
        if self.has_table() { self.reserve(cx, extra).map(drop) } else { Ok(()) }
    }

    /// Where a chain keeps its list of visible fields.
    pub(super) fn visible_fields_slot(self, cx: &Frame) -> Eval<&'static Slot> {
        assert!(self.layer_count() > 1, "the object is a chain");
        if self.has_table() {
            return Ok(&self.reserve(cx, 0)?.visible_fields);
        }
        // SAFETY: the row is not empty.
        Ok(unsafe { slot_in(row_in(cx, &self.0.cache, self.layer_count() + 1)?, 0) })
    }
}

/// How many pairs a table of this capacity may hold.
fn room(capacity: usize) -> usize {
    capacity - capacity / 4
}

/// A list of definitions in the heap, after its length. One word is enough to keep it.
pub(super) struct Listing(usize);

impl Listing {
    pub fn store(cx: &Frame, definitions: impl ExactSizeIterator<Item = Definition>) -> Eval<Lazy> {
        let length = definitions.len();
        let listing =
            cx.place(Listing(length), length * size_of::<Definition>(), Contents::Bytes)?;
        for (index, definition) in (0..length).zip(definitions) {
            // SAFETY: the cell has room for `length` definitions.
            unsafe {
                (crate::value::after(listing) as *mut Definition).add(index).write(definition)
            };
        }
        Ok(Lazy::internal(listing))
    }

    /// `listing` is what [`Listing::store`] gave.
    pub fn definitions(listing: Lazy) -> &'static [Definition] {
        // SAFETY: `store` wrote the length and that many definitions.
        unsafe {
            let listing: &Listing = &*listing.internal_address();
            trailing(listing, listing.0)
        }
    }
}
