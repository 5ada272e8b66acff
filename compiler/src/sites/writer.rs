//! Appending records to a module's data. A record links only to earlier ones, so nothing is patched.

use std::mem::offset_of;

use bytemuck::Pod;
use jitsonnet_runtime::Visibility;
use jitsonnet_runtime::abi::{self, Op, Recipe, Rel, Span, Table, word};
use rustc_hash::FxHashMap;

/// Longer strings are rarely repeated, so they are not worth hashing.
const LONGEST_SHARED_STRING: usize = 128;

/// A position in the data. The slots for code lie before its start.
pub type Offset = i32;

/// A [`Recipe`] that does not know its own position yet.
#[derive(Clone, Copy)]
pub enum Draft {
    Plain(Recipe),
    Link { tag: u64, target: Offset },
}

impl Draft {
    pub fn none() -> Draft {
        Draft::Plain(Recipe::immediate(word::NULL))
    }

    pub fn count(count: usize) -> Draft {
        Draft::Plain(Recipe::from_count(count as u32))
    }

    pub fn table(target: Offset) -> Draft {
        Draft::Link { tag: word::INTERNAL, target }
    }
}

/// Records in a row.
#[derive(Clone, Copy, Default)]
pub struct Row {
    start: Offset,
    length: usize,
}

/// The position of a record, or of one of its fields, that is about to be written.
#[derive(Clone, Copy)]
pub struct At(Offset);

impl At {
    pub fn field(self, offset: usize) -> At {
        At(self.0 + offset as Offset)
    }

    pub fn rel<T>(self, target: Option<Offset>) -> Rel<T> {
        Rel::new(target.map_or(0, |target| target - self.0))
    }

    pub fn table<T>(self, row: Row) -> Table<T> {
        Table::new(row.start - self.0, row.length)
    }

    pub fn recipe(self, draft: Draft) -> Recipe {
        match draft {
            Draft::Plain(recipe) => recipe,
            Draft::Link { tag, target } => Recipe::link(tag, target - self.0),
        }
    }

    pub fn op(self, (span, draft): (Span, Draft)) -> Op {
        Op { span, operand: self.field(offset_of!(Op, operand)).recipe(draft) }
    }
}

#[derive(Default)]
pub struct Writer<'a> {
    pub data: Vec<u8>,
    strings: FxHashMap<&'a str, Offset>,
    keys: FxHashMap<Vec<(&'a str, usize, Visibility)>, Offset>,
    fields: Vec<(&'a str, usize, Visibility)>,
}

impl<'a> Writer<'a> {
    /// With room for what a source of this length usually needs.
    pub fn for_source(length: usize) -> Writer<'a> {
        Writer {
            data: Vec::with_capacity(length * 3),
            strings: FxHashMap::with_capacity_and_hasher(length / 128, Default::default()),
            ..Writer::default()
        }
    }

    #[inline]
    pub fn align(&mut self) -> Offset {
        let end = self.data.len().next_multiple_of(8);
        self.data.extend_from_slice(&[0; 8]);
        self.data.truncate(end);
        end as Offset
    }

    #[inline]
    pub fn record<T: Pod>(&mut self, make: impl FnOnce(At) -> T) -> Offset {
        let start = self.align();
        self.data.extend_from_slice(bytemuck::bytes_of(&make(At(start))));
        start
    }

    #[inline]
    pub fn row<I: Copy, T: Pod>(&mut self, items: &[I], make: impl Fn(At, I) -> T) -> Row {
        let start = self.align();
        for &item in items {
            let record = make(At(self.data.len() as Offset), item);
            self.data.extend_from_slice(bytemuck::bytes_of(&record));
        }
        Row { start, length: items.len() }
    }

    pub fn string(&mut self, text: &'a str) -> Offset {
        let start = self.data.len().next_multiple_of(8) as Offset;
        if text.len() <= LONGEST_SHARED_STRING {
            let known = *self.strings.entry(text).or_insert(start);
            if known != start {
                return known;
            }
        }
        self.align();
        abi::encode_string(text, &mut self.data);
        start
    }

    pub fn text(&mut self, text: &'a str) -> Draft {
        Draft::Link { tag: word::STRING, target: self.string(text) }
    }

    /// Literals with the same names share one table.
    pub fn keys(&mut self, names: impl Iterator<Item = (&'a str, Visibility)>) -> Offset {
        self.fields.clear();
        for (name, visibility) in names {
            let offset = self.string(name) as usize;
            self.fields.push((name, offset, visibility));
        }
        if let Some(&known) = self.keys.get(&self.fields) {
            return known;
        }
        let start = self.align();
        abi::encode_keys(&self.fields, &mut self.data);
        self.keys.insert(self.fields.clone(), start);
        start
    }
}
