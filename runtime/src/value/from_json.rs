//! Building values from a validated JSON text, only for the parts that are read.
//!
//! A container shorter than [`BUILT_WHOLE`] is built at once. In a longer one, containers become thunks.

use std::cell::Cell;

use super::{Array, Lazy, List, Slot, Str, Value, same_bytes};
use crate::error::Place;
use crate::eval::{Eval, Frame};
use crate::heap::Contents;
use crate::object::{Object, ObjectBuilder};
use crate::text::json::{BUILT_WHOLE, Extent, Rules, next_special, skip_space, unescape, validate};

/// How many lists of keys are remembered, so that objects with the same keys share a table.
const KEY_TABLES: usize = 512;

/// A text that passed [`validate`], with the extents that it gave.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub text: &'a str,
    pub extents: &'a [Extent],
}

impl<'v> Document<'v> {
    pub(crate) fn address(self) -> usize {
        self.text.as_ptr() as usize
    }

    pub(crate) fn read(self, cx: &Frame<'v>) -> Eval<Value<'v>> {
        let start = skip_space(self.text.as_bytes(), 0);
        read_part(cx, cx.place(self, 0, Contents::Words)?, start, self.text.len() >= BUILT_WHOLE)
    }
}

/// `std.parseJson`.
pub fn parse<'v>(cx: &Frame<'v>, text: Str<'v>) -> Eval<Value<'v>> {
    let found = validate(&text, Rules::ParseJson).map_err(|(offset, fault)| {
        let at = Place::new("", text.as_bytes(), offset as u32..offset as u32).start;
        cx.error(format!("failed to parse JSON: {fault} at line {}, column {}", at.line, at.column))
    })?;
    let mut extents = List::new();
    extents.extend(cx, &found)?;
    Document { text: text.text(), extents: extents.freeze() }.read(cx)
}

/// What all reading in an evaluation shares. Reading runs no Jsonnet code, so it never nests.
pub(crate) struct JsonScratch<'v> {
    key_tables: [Slot<'v>; KEY_TABLES],
    values: Cell<List<'v, Lazy<'v>>>,
    keys: Cell<List<'v, Raw<'v>>>,
}

fn read_part<'v>(
    cx: &Frame<'v>,
    document: &'v Document<'v>,
    start: usize,
    is_lazy: bool,
) -> Eval<Value<'v>> {
    let scratch = match cx.evaluation().json_scratch.get() {
        Some(scratch) => scratch,
        None => {
            let key_tables = [const { Cell::new(None) }; KEY_TABLES];
            let scratch =
                JsonScratch { key_tables, values: Cell::default(), keys: Cell::default() };
            cx.place(scratch, 0, Contents::Words)?
        }
    };
    cx.evaluation().json_scratch.set(Some(scratch));
    let mut reader = Reader {
        cx,
        document,
        text: document.text.as_bytes(),
        at: start,
        is_lazy,
        next_extent: if is_lazy {
            document.extents.partition_point(|extent| extent.start as usize <= start)
        } else {
            0
        },
        key_tables: &scratch.key_tables,
        values: scratch.values.take(),
        keys: scratch.keys.take(),
    };
    let value = reader.value();
    if !is_lazy {
        scratch.values.set(reader.values);
        scratch.keys.set(reader.keys);
    }
    value
}

/// A string as it stands in the text, without its quotes.
#[derive(Clone, Copy)]
struct Raw<'v> {
    text: &'v str,
    has_escape: bool,
}

struct Reader<'v, 'a> {
    cx: &'a Frame<'v>,
    document: &'v Document<'v>,
    text: &'v [u8],
    at: usize,
    is_lazy: bool,
    /// The first extent that does not start before `at`.
    next_extent: usize,
    key_tables: &'v [Slot<'v>; KEY_TABLES],
    /// The items of the containers that are open.
    values: List<'v, Lazy<'v>>,
    keys: List<'v, Raw<'v>>,
}

impl<'v> Reader<'v, '_> {
    #[inline(always)]
    fn raw_string(&mut self) -> Raw<'v> {
        let (start, mut has_escape) = (self.at + 1, false);
        let mut end = next_special(self.text, start);
        while self.text[end] != b'"' {
            (end, has_escape) = (next_special(self.text, end + 2), true);
        }
        self.at = end + 1;
        Raw { text: &self.document.text[start..end], has_escape }
    }

    #[inline]
    fn string(&self, raw: Raw<'v>) -> Eval<Str<'v>> {
        if !raw.has_escape {
            return Str::borrowing(self.cx, raw.text);
        }
        self.cx.build_string(|out| {
            unescape(raw.text, out);
            Ok(())
        })
    }

    fn number(&mut self) -> Eval<Value<'v>> {
        let rest = &self.text[self.at..];
        let is_part = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
        let text = &self.document.text[self.at..][..rest.iter().take_while(is_part).count()];
        self.at += text.len();
        match text.parse::<u32>() {
            Ok(integer) => Ok(i64::from(integer).into()),
            Err(_) => self.cx.number(text.parse().expect("the text was validated")),
        }
    }

    #[inline(always)]
    fn value(&mut self) -> Eval<Value<'v>> {
        let (value, length) = match self.text[self.at] {
            b'"' => {
                let raw = self.raw_string();
                return Ok(self.string(raw)?.into());
            }
            b'{' => return Ok(self.object()?.into()),
            b'[' => return Ok(self.array()?.into()),
            b't' => (true.into(), 4),
            b'f' => (false.into(), 5),
            b'n' => (Value::NULL, 4),
            _ => return self.number(),
        };
        self.at += length;
        Ok(value)
    }

    /// Reads one item into `values`.
    #[inline(always)]
    fn child(&mut self) -> Eval<()> {
        let item = if self.is_lazy && matches!(self.text[self.at], b'{' | b'[') {
            let start = self.at;
            self.skip_container();
            let (document, is_lazy) = (self.document, self.at - start >= BUILT_WHOLE);
            let start = start as u32;
            crate::defer!(self.cx, "JSON data", move |cx| read_part(
                cx,
                document,
                start as usize,
                is_lazy
            ))?
        } else {
            self.value()?.into()
        };
        self.values.push(self.cx, item)
    }

    fn skip_container(&mut self) {
        let extents = &self.document.extents[self.next_extent..];
        if let Some(&Extent { end, .. }) =
            extents.first().filter(|extent| extent.start as usize == self.at)
        {
            // Those inside it are usually few, so look near before searching the rest.
            let is_inside = |extent: &Extent| extent.start < end;
            let near = extents.iter().take(32).position(|extent| !is_inside(extent));
            self.next_extent += near.unwrap_or_else(|| extents.partition_point(is_inside));
            self.at = end as usize;
            return;
        }
        let mut depth = 0;
        loop {
            match self.text[self.at] {
                b'"' => {
                    self.raw_string();
                    continue;
                }
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth -= 1,
                _ => {}
            }
            self.at += 1;
            if depth == 0 {
                return;
            }
        }
    }

    /// Moves past the opening bracket or a comma to the next item, or else past the closing bracket.
    #[inline(always)]
    fn next_item(&mut self) -> bool {
        self.at = skip_space(self.text, self.at);
        if !matches!(self.text[self.at], b']' | b'}') {
            self.at = skip_space(self.text, self.at + 1);
        }
        let is_over = matches!(self.text[self.at], b']' | b'}');
        self.at += usize::from(is_over);
        !is_over
    }

    #[inline(never)]
    fn array(&mut self) -> Eval<Array<'v>> {
        self.cx.poll()?;
        let first = self.values.len();
        while self.next_item() {
            self.child()?;
        }
        if self.is_lazy {
            return Array::from_list(self.cx, std::mem::take(&mut self.values));
        }
        let array = Array::from_slice(self.cx, &self.values[first..]);
        self.values.truncate(first);
        array
    }

    #[inline(never)]
    fn object(&mut self) -> Eval<Object<'v>> {
        self.cx.poll()?;
        let (first_value, first_key, mut signature) = (self.values.len(), self.keys.len(), 0u64);
        while self.next_item() {
            let key = self.raw_string();
            let ends = [self.text[self.at - key.text.len() - 1], self.text[self.at - 2]];
            let summary = (key.text.len() as u64) << 16 | u64::from(u16::from_le_bytes(ends));
            signature = (signature.rotate_left(23) ^ summary).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            self.keys.push(self.cx, key)?;
            self.at = skip_space(self.text, skip_space(self.text, self.at) + 1);
            self.child()?;
        }
        let key_table = &self.key_tables[(signature >> 40) as usize % KEY_TABLES];
        let object = self.assemble(key_table, &self.keys[first_key..], &self.values[first_value..]);
        self.values.truncate(first_value);
        self.keys.truncate(first_key);
        object
    }

    #[inline(always)]
    fn assemble(
        &self,
        key_table: &Slot<'v>,
        keys: &[Raw<'v>],
        values: &[Lazy<'v>],
    ) -> Eval<Object<'v>> {
        let cx = self.cx;
        let has_these_keys = |known: &Object| {
            let names = known.lowest_names();
            names.len() == keys.len()
                && names.zip(keys).all(|(name, key)| {
                    !key.has_escape
                        && name.len() == key.text.len()
                        && same_bytes(name.as_bytes(), key.text.as_bytes())
                })
        };
        if let Some(known) =
            key_table.get().and_then(|known| known.ready()?.as_object()).filter(has_these_keys)
        {
            return known.with_same_names(cx, values.iter().copied());
        }
        let mut object = ObjectBuilder::with_capacity(cx, keys.len())?;
        for (key, value) in keys.iter().zip(values) {
            object.insert(self.string(*key)?, *value);
        }
        let object = object.finish();
        // Remembering the object itself would keep its values alive.
        if keys.len() <= 64 {
            key_table.set(Some(object.with_same_names(cx, std::iter::empty())?.into()));
        }
        Ok(object)
    }
}
