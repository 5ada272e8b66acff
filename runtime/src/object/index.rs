//! An index of the names in a long chain of layers.
//!
//! It belongs to the buffer, not to an object, and grows with it at either end. So a fold that extends
//! an object and searches, counts or lists it at every step indexes each layer once. Each object is a
//! window on the buffer. Windows only ever grow from the buffer's first one, so any two overlap.

use std::cell::{RefCell, RefMut};
use std::ops::Range;

use super::cells::{Keys, Layer, Object};
use super::occurrences::{End, Occurrence, Occurrences};
use super::visibility::{Marking, Sought, settle};
use super::{Definition, Visibility};
use crate::eval::{Eval, Frame};
use crate::heap::Contents;
use crate::value::{Buffer, List, Str};

/// A chain of up to this many layers has no index.
const LONGEST_WALKED: usize = 24;
/// Indexing a layer, or a key, costs about as much as walking past this many layers.
const STEPS_PER_LAYER: usize = 6;
const STEPS_PER_KEY: usize = 3;

pub(crate) struct ChainIndex<'v>(RefCell<Tables<'v>>);

#[derive(Default)]
struct Tables<'v> {
    /// The buffer positions of the layers that are indexed.
    covered: Range<usize>,
    /// Every key, with its position in its layer.
    keys: Occurrences<'v>,
    /// The keys that are not written with a plain `:`, with their markings.
    marked: Occurrences<'v>,
    /// The numbers of the names that there were at the last listing, in order of name.
    order: List<'v, u32>,
    /// The positions of the layers that have asserts, in order.
    asserting: List<'v, u32>,
    last_counted: Option<(Window<'v>, usize)>,
    /// For each number of layers, a window of that many which was counted.
    counts: List<'v, Option<Count>>,
}

#[derive(Clone, Copy)]
struct Count {
    start: u32,
    visible: u32,
}

#[derive(Clone, Copy)]
struct Window<'v> {
    object: Object<'v>,
    /// The buffer position of the object's lowest layer.
    start: usize,
}

impl<'v> Window<'v> {
    fn positions(self) -> Range<usize> {
        self.start..self.start + self.object.layer_count()
    }

    fn layer(self, position: usize) -> &'v Layer<'v> {
        self.object.layers()[position - self.start]
    }

    fn keys(self, position: usize) -> &'v Keys {
        self.layer(position).keys
    }
}

impl<'v> Tables<'v> {
    fn cover(&mut self, cx: &Frame<'v>, window: Window<'v>) -> Eval<()> {
        let wanted = window.positions();
        for position in (wanted.start..self.covered.start).rev() {
            self.add_layer(cx, window.layer(position), position as u32, End::Bottom)?;
            self.covered.start = position;
        }
        for position in self.covered.end..wanted.end {
            self.add_layer(cx, window.layer(position), position as u32, End::Top)?;
            self.covered.end = position + 1;
        }
        Ok(())
    }

    fn add_layer(
        &mut self,
        cx: &Frame<'v>,
        layer: &Layer<'v>,
        position: u32,
        end: End,
    ) -> Eval<()> {
        if layer.has_asserts() {
            self.asserting.push(cx, position)?;
            self.asserting.rotate_right(usize::from(end == End::Bottom));
        }
        for (detail, key) in (0..).zip(layer.keys.keys()) {
            self.keys.add(cx, key.name(), key.hash(), Occurrence { position, detail }, end)?;
            if key.visibility() != Visibility::Inherited {
                let marked = Occurrence { position, detail: key.marking().0 };
                self.marked.add(cx, key.name(), key.hash(), marked, end)?;
            }
        }
        Ok(())
    }

    fn highest_marked(&self, name: Str<'v>, below: usize) -> Option<(usize, Marking)> {
        let found = self.marked.highest(self.marked.number(name, name.hash())?, below)?;
        Some((found.position as usize, Marking(found.detail)))
    }

    /// The visibility of the name with this number, in the layers at `positions`.
    fn visibility(&self, number: u32, positions: Range<usize>) -> Eval<Option<Visibility>> {
        let name = self.keys.name(number);
        settle(positions, self.marked.name_count() != 0, |sought, below| {
            let marked = self.highest_marked(name, below);
            if sought == Sought::Marked {
                return Ok(marked);
            }
            Ok(self.keys.highest(number, below).map(|highest| {
                let position = highest.position as usize;
                marked.filter(|marked| marked.0 == position).unwrap_or((position, Marking::PLAIN))
            }))
        })
    }

    fn shown_among(&self, keys: &'v Keys, positions: &Range<usize>) -> Eval<usize> {
        keys.keys().iter().try_fold(0, |shown, key| {
            let number = self.keys.number(key.name(), key.hash()).expect("the layer is covered");
            let visibility = self.visibility(number, positions.clone())?;
            Ok(shown + usize::from(visibility.is_some_and(Visibility::is_shown)))
        })
    }

    /// Moves the ends of the window that was last counted, a layer at a time, until it is `window`.
    /// Only the names of the layer that comes or goes can change the count. The windows on the way
    /// are remembered, since lazy fields ask about the steps of a fold in any order.
    fn count(&mut self, cx: &Frame<'v>, window: Window<'v>) -> Eval<usize> {
        let wanted = window.positions();
        if let Some(Some(count)) = self.counts.get(wanted.len())
            && count.start as usize == wanted.start
        {
            return Ok(count.visible as usize);
        }
        let (last, mut positions, mut visible) = match self.last_counted {
            Some((last, visible)) => (last, last.positions(), visible),
            None => (window, wanted.start..wanted.start, 0),
        };
        while positions != wanted {
            let Range { start, end } = positions;
            let (keys, next) = if start < wanted.start {
                (last.keys(start), start + 1..end)
            } else if end > wanted.end {
                (last.keys(end - 1), start..end - 1)
            } else if start > wanted.start {
                (window.keys(start - 1), start - 1..end)
            } else {
                (window.keys(end), start..end + 1)
            };
            visible += self.shown_among(keys, &next)?;
            visible -= self.shown_among(keys, &positions)?;
            positions = next;
            while self.counts.len() <= positions.len() {
                self.counts.push(cx, None)?;
            }
            self.counts[positions.len()] =
                Some(Count { start: positions.start as u32, visible: visible as u32 });
        }
        self.last_counted = Some((window, visible));
        Ok(visible)
    }

    /// Merges the names that are new since the last listing into `order`.
    fn sort_new_names(&mut self, cx: &Frame<'v>) -> Eval<()> {
        let (names, mut unmoved) = (&self.keys, self.order.len());
        let mut new: Vec<u32> = (unmoved as u32..names.name_count() as u32).collect();
        new.sort_unstable_by_key(|&number| names.name(number).text());
        self.order.extend(cx, &new)?;
        for (new_before, &number) in new.iter().enumerate().rev() {
            let place = self.order[..unmoved]
                .partition_point(|&old| *names.name(old) < *names.name(number));
            self.order.copy_within(place..unmoved, place + new_before + 1);
            self.order[place + new_before] = number;
            unmoved = place;
        }
        Ok(())
    }
}

/// An index that covers all the layers of one object. Only one may exist for a buffer at a time.
pub(super) struct Indexed<'v> {
    window: Window<'v>,
    tables: RefMut<'v, Tables<'v>>,
}

impl<'v> Object<'v> {
    /// Records work that an index would have saved, in layers walked past.
    #[inline]
    pub(super) fn note_walk(self, steps: usize) {
        if let Some(buffer) = self.buffer() {
            buffer.walked.update(|walked| walked.saturating_add(steps.min(1 << 31) as u32));
        }
    }

    /// The buffer's index, brought up to date. It is built once doing without has cost as much.
    #[inline(always)]
    pub(super) fn index(self, cx: &Frame<'v>) -> Eval<Option<Indexed<'v>>> {
        let Some(buffer) = self.buffer().filter(|_| self.layer_count() > LONGEST_WALKED) else {
            return Ok(None);
        };
        let window = Window { object: self, start: buffer.position_of(self.layers()) };
        let index = match buffer.index.get() {
            Some(index) => index,
            None if self.has_earned_index(buffer) => {
                let tables = Tables { covered: window.start..window.start, ..Tables::default() };
                cx.place(ChainIndex(RefCell::new(tables)), 0, Contents::Words)?
            }
            None => return Ok(None),
        };
        buffer.index.set(Some(index));
        let mut tables = index.0.borrow_mut();
        if window.start < tables.covered.start || window.positions().end > tables.covered.end {
            tables.cover(cx, window)?;
        }
        Ok(Some(Indexed { window, tables }))
    }

    /// Whether the layers of the buffer have been gone through many times over.
    #[inline(always)]
    pub(super) fn is_much_walked(self) -> bool {
        let walked = self.buffer().map_or(0, |buffer| buffer.walked.get() as usize);
        self.layer_count() > LONGEST_WALKED && walked > STEPS_PER_LAYER * self.layer_count()
    }

    #[inline(always)]
    fn has_earned_index(self, buffer: &Buffer<'v>) -> bool {
        let walked = buffer.walked.get() as usize;
        self.is_much_walked() && {
            self.note_walk(self.layer_count());
            let keys: usize = self.layers().iter().map(|layer| layer.keys.keys().len()).sum();
            walked > STEPS_PER_KEY * keys
        }
    }
}

impl<'v> Indexed<'v> {
    #[inline(always)]
    fn definition(&self, number: u32, below: usize) -> Option<Definition> {
        let found = self.tables.keys.highest(number, self.window.start + below)?;
        let layer = found.position.checked_sub(self.window.start as u32)?;
        Some(Definition { layer, key: found.detail })
    }

    /// The highest definition of `name` in the layers under `below`.
    #[inline(always)]
    pub fn find(&self, name: Str<'v>, hash: u32, below: usize) -> Option<Definition> {
        self.definition(self.tables.keys.number(name, hash)?, below)
    }

    /// The highest layer under `below` whose key for `name` is not a plain `:`.
    pub fn find_marked(&self, name: Str<'v>, below: usize) -> Option<(usize, Marking)> {
        let (position, marking) = self.tables.highest_marked(name, self.window.start + below)?;
        Some((position.checked_sub(self.window.start)?, marking))
    }

    /// The highest layer under `below` that has asserts.
    pub fn find_asserting(&self, below: usize) -> Option<usize> {
        let (all, start) = (&self.tables.asserting, self.window.start);
        let under = &all[..all.partition_point(|&position| (position as usize) < start + below)];
        (*under.last()? as usize).checked_sub(start)
    }

    pub fn visible_count(mut self, cx: &Frame<'v>) -> Eval<usize> {
        self.tables.count(cx, self.window)
    }

    /// Shows `visit` each field in order of name, with its highest key and its visibility.
    pub fn list(
        mut self,
        cx: &Frame<'v>,
        mut visit: impl FnMut(Str<'v>, Definition, Visibility),
    ) -> Eval<()> {
        self.tables.sort_new_names(cx)?;
        let positions = self.window.positions();
        for &number in self.tables.order.iter() {
            if let Some(definition) = self.definition(number, positions.len())
                && let Some(visibility) = self.tables.visibility(number, positions.clone())?
            {
                visit(self.tables.keys.name(number), definition, visibility);
            }
        }
        Ok(())
    }
}
