//! What a final object remembers: field values, object locals and its list of fields.
#![allow(unsafe_code)]

use std::cell::Cell;

use super::Definition;
use super::cell::Object;
use super::fields::Field;
use crate::error::Eval;
use crate::eval::Frame;
use crate::heap::{Contents, trailing};
use crate::value::{Lazy, Slot};

/// Empty until something is stored. For one layer it is a row of slots, one for each name and a last
/// for the object locals. For a chain it is a [`Table`], since few of its fields may ever be read.
#[derive(Default)]
pub(super) struct Cache(Cell<usize>);

/// Followed by a power of two of entries.
struct Table {
    count: Cell<u32>,
    mask: u32,
    visible_fields: Cell<Option<&'static &'static [Field]>>,
}

/// A definition packed into a word that is never zero, and its value.
struct Entry(Cell<u64>, Slot);

impl Table {
    fn entries(&self) -> &'static [Entry] {
        // SAFETY: `grow` made room for that many, and zero is an empty entry.
        unsafe { trailing(self, self.mask as usize + 1) }
    }

    /// The entry for `id`, or the empty one where it belongs.
    #[inline(always)]
    fn entry(&self, id: u64) -> &'static Entry {
        let entries = self.entries();
        let mut slot = (id.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 36) as usize;
        loop {
            let entry = &entries[slot & self.mask as usize];
            if entry.0.get() == id || entry.0.get() == 0 {
                return entry;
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
}

impl Object {
    #[inline(always)]
    fn row(self, names: usize) -> Option<&'static [Slot]> {
        let address = self.0.cache.0.get();
        // SAFETY: for one layer, `remember` stores only a row of this length.
        (address != 0).then(|| unsafe { std::slice::from_raw_parts(address as _, names + 1) })
    }

    #[inline(always)]
    fn table(self) -> Option<&'static Table> {
        debug_assert!(self.only_layer().is_none());
        // SAFETY: for a chain, `grow` stores only a table.
        unsafe { (self.0.cache.0.get() as *const Table).as_ref() }
    }

    /// A definition with the key just past the layer's last stands for the layer's locals.
    #[inline(always)]
    pub(super) fn recall(self, definition: Definition) -> Option<Lazy> {
        match self.only_layer() {
            Some(layer) => self.row(layer.keys.keys().len())?[definition.key as usize].get(),
            None => self.table()?.entry(definition.id()).1.get(),
        }
    }

    #[inline(always)]
    pub(super) fn remember(self, cx: &Frame, definition: Definition, value: Lazy) -> Eval<()> {
        if let Some(layer) = self.only_layer() {
            let names = layer.keys.keys().len();
            let row = match self.row(names) {
                Some(row) => row,
                None => cx.zeroed(names + 1)?,
            };
            self.0.cache.0.set(row.as_ptr() as usize);
            row[definition.key as usize].set(Some(value));
            return Ok(());
        }
        let table = self.reserve(cx, 1)?;
        let entry = table.entry(definition.id());
        table.count.set(table.count.get() + u32::from(entry.0.replace(definition.id()) == 0));
        entry.1.set(Some(value));
        Ok(())
    }

    /// Makes room in a chain's table for `extra` more values.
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
        let mut capacity = old.map_or(4, |old| old.entries().len() * 4);
        while room(capacity) < count as usize + extra {
            capacity *= 2;
        }
        let table = Table {
            count: Cell::new(count),
            mask: capacity as u32 - 1,
            visible_fields: Cell::new(old.and_then(|old| old.visible_fields.get())),
        };
        let table = cx.place(table, capacity * size_of::<Entry>(), Contents::Words)?;
        for Entry(id, value) in old.map_or(&[][..], Table::entries) {
            if id.get() != 0 {
                let entry = table.entry(id.get());
                entry.0.set(id.get());
                entry.1.set(value.get());
            }
        }
        self.0.cache.0.set(std::ptr::from_ref(table) as usize);
        Ok(table)
    }

    /// Only for a chain.
    pub(super) fn reserve_values(self, cx: &Frame, extra: usize) -> Eval<()> {
        self.reserve(cx, extra).map(drop)
    }

    /// Only for a chain.
    pub(super) fn recall_visible_fields(self) -> Option<&'static [Field]> {
        self.table()?.visible_fields.get().copied()
    }

    /// Only for a chain.
    pub(super) fn remember_visible_fields(self, cx: &Frame, fields: &'static [Field]) -> Eval<()> {
        let fields = cx.place(fields, 0, Contents::Words)?;
        self.reserve(cx, 0)?.visible_fields.set(Some(fields));
        Ok(())
    }
}

fn room(capacity: usize) -> usize {
    capacity - capacity / 4
}
