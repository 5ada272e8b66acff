//! How objects are stored. An object of one layer is that layer, so a literal is one allocation.
#![allow(unsafe_code)]

use std::cell::Cell;

use super::branch::Branch;
use super::build::{computed_keys, fill_comprehension};
use super::keys::slot_count;
use super::traits::{HAS_ASSERTS, HAS_WIDE_LAYER, IS_BRANCH, LayerTraits, Names};
use crate::eval::records::ObjectSite;
use crate::eval::{Eval, Frame, LARGE_LAYER, Scope};
use crate::heap::Contents;
use crate::value::{Buffer, Lazy, Run, Slot, Str, Value, after, trailing};
use crate::word;

/// Up to this many layers are copied into the object itself.
pub(super) const SHORT: usize = 6;
/// A longer chain starts out remembering its values in a table.
const LONGEST_WITH_ROWS: usize = 32;
pub(super) const IN_TABLE: u8 = 2;

#[repr(C)]
pub(super) struct Header<'v> {
    layer_count: u32,
    pub traits: u8,
    asserts_pending: Cell<u8>,
    /// Zero, or else one for a layer that needs a row, or `IN_TABLE` for a chain that has a table.
    pub storage: Cell<u8>,
    names: u8,
    pub cache: Slot<'v>,
}

/// Followed by slots, whose meaning depends on the site:
/// - no site: the value of each field;
/// - a literal: its captures;
/// - a comprehension: for each field, the address of its captures.
#[repr(C)]
pub(super) struct Layer<'v> {
    header: Header<'v>,
    pub keys: &'v Keys,
    pub site: Option<&'v ObjectSite>,
}

impl<'v> Layer<'v> {
    #[inline(always)]
    pub fn slots(&self) -> *const Slot<'v> {
        after(self) as *const Slot
    }

    /// # Safety
    /// The layer must be one of values, or a comprehension.
    #[inline(always)]
    pub unsafe fn field_slot(&'v self, key: usize) -> &'v Slot<'v> {
        // SAFETY: such a layer has a slot for every name of the table.
        &(unsafe { trailing(self, self.keys.keys().len()) })[key]
    }

    #[inline(always)]
    pub fn traits(&self) -> u8 {
        self.header.traits
    }

    #[inline(always)]
    pub fn has_asserts(&self) -> bool {
        self.header.traits & HAS_ASSERTS != 0
    }

    /// Each field has captures of its own.
    #[inline(always)]
    pub fn is_comprehension(&self) -> bool {
        self.header.names == Names::Comprehension as u8
    }

    /// Each key has the position of its field in the literal.
    #[inline(always)]
    pub fn has_fixed_names(&self) -> bool {
        self.header.names == Names::Fixed as u8
    }

    /// A final object may have more than one thing to remember for this layer.
    #[inline(always)]
    pub fn needs_row(&self) -> bool {
        self.header.storage.get() != 0
    }
}

/// Followed by the layers, unless they are in a buffer.
#[repr(C)]
struct Chain<'v> {
    header: Header<'v>,
    start: Cell<usize>,
    buffer: Option<&'v Buffer<'v>>,
}

/// Its chain's window is that of the branch's trunk.
#[repr(C)]
struct BranchCell<'v> {
    chain: Chain<'v>,
    branch: Branch<'v>,
}

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Object<'v>(pub(super) &'v Header<'v>);

impl<'v> Header<'v> {
    #[inline(always)]
    fn new(layer_count: usize, known: LayerTraits) -> Header<'v> {
        let LayerTraits { traits, asserts_pending, needs_row, names } = known;
        let (layer_count, asserts_pending) = (layer_count as u32, Cell::new(asserts_pending));
        let storage = Cell::new(needs_row);
        Header { layer_count, traits, asserts_pending, storage, names, cache: Slot::default() }
    }

    #[inline(always)]
    fn of_sum(lower: Object<'v>, upper: Object<'v>) -> Header<'v> {
        let total = lower.layer_count() + upper.layer_count();
        let header = Header::new(total, LayerTraits::plain(lower.0.traits | upper.0.traits));
        if total > LONGEST_WITH_ROWS || header.traits & HAS_WIDE_LAYER != 0 {
            header.storage.set(IN_TABLE);
        }
        header
    }

    #[inline(always)]
    pub fn has_pending_asserts(&self) -> bool {
        self.asserts_pending.get() != 0
    }

    pub fn start_asserts(&self) {
        self.asserts_pending.set(0);
    }
}

impl<'v> Object<'v> {
    /// # Safety
    /// The literal must have been compiled to be made in `scope`.
    #[inline(always)]
    pub(crate) unsafe fn from_literal(
        cx: &Frame<'v>,
        site: &'v ObjectSite,
        scope: &Scope<'v>,
    ) -> Eval<Self> {
        // SAFETY: the caller's promise, which covers the names and the captures.
        unsafe {
            let keys = match site.keys() {
                Some(keys) => keys,
                None => computed_keys(cx, site, |name| cx.evaluate(&name.operand, scope))?,
            };
            let captures = site.captures.get();
            let (object, slots) =
                Object::unfilled(cx, keys, Some(site), site.traits, captures.len())?;
            scope.capture(captures, slots);
            Ok(object)
        }
    }

    /// `entries` alternates names with what the layer keeps for each.
    ///
    /// # Safety
    /// With a site, that must be the address of the field's captures. Otherwise it is its value.
    pub(crate) unsafe fn from_comprehension(
        cx: &Frame<'v>,
        site: Option<&'v ObjectSite>,
        entries: &[Lazy<'v>],
    ) -> Eval<Self> {
        let (entries, _) = entries.as_chunks::<2>();
        let keys = Keys::with_capacity(cx, entries.len())?;
        let traits =
            site.map_or(LayerTraits::plain(0), |site| site.traits.with_fields(entries.len()));
        let (object, slots) = Object::unfilled(cx, keys, site, traits, entries.len())?;
        fill_comprehension(cx, keys, slots, entries)?;
        Ok(object)
    }

    /// A layer of values, and a slot for each name that `keys` has room for.
    #[inline(always)]
    pub(super) fn of_values(
        cx: &Frame<'v>,
        keys: &'v Keys,
        traits: u8,
    ) -> Eval<(Self, &'v [Slot<'v>])> {
        Object::unfilled(cx, keys, None, LayerTraits::plain(traits), keys.capacity())
    }

    /// An object of one layer, and its `slot_count` empty slots.
    #[inline(always)]
    fn unfilled(
        cx: &Frame<'v>,
        keys: &'v Keys,
        site: Option<&'v ObjectSite>,
        known: LayerTraits,
        slot_count: usize,
    ) -> Eval<(Object<'v>, &'v [Slot<'v>])> {
        let layer = Layer { header: Header::new(1, known), keys, site };
        let layer = cx.place(layer, slot_count * 8, Contents::Words)?;
        // SAFETY: the cell has that many zeroed slots.
        Ok((Object(&layer.header), unsafe { trailing(layer, slot_count) }))
    }

    #[inline(always)]
    pub(crate) fn address(self) -> usize {
        std::ptr::from_ref(self.0) as usize
    }

    #[inline(always)]
    pub(super) fn layer_count(self) -> usize {
        self.0.layer_count as usize
    }

    #[inline(always)]
    pub(super) fn only_layer(self) -> Option<&'v Layer<'v>> {
        // SAFETY: the header of an object with one layer starts that layer.
        (self.layer_count() == 1).then(|| unsafe { &*(self.address() as *const Layer) })
    }

    #[inline(always)]
    fn chain(self) -> Option<&'v Chain<'v>> {
        // SAFETY: the header of any other object starts a chain.
        (self.layer_count() != 1).then(|| unsafe { &*(self.address() as *const Chain) })
    }

    #[inline(always)]
    pub(super) fn branch(self) -> Option<&'v Branch<'v>> {
        // SAFETY: only `with_branch` sets the trait.
        (self.0.traits & IS_BRANCH != 0)
            .then(|| unsafe { &(*(self.address() as *const BranchCell)).branch })
    }

    /// Lowest first. A [`Branch`] leaves out its top layer.
    #[inline(always)]
    pub(super) fn layers(&self) -> &[&'v Layer<'v>] {
        // A lone layer's address is the handle itself.
        let start =
            self.chain().map_or(std::ptr::from_ref(self) as usize, |chain| chain.start.get());
        let count = self.layer_count() - usize::from(self.branch().is_some());
        // SAFETY: either place holds the addresses of that many layers.
        unsafe { std::slice::from_raw_parts(start as *const _, count) }
    }

    #[inline(always)]
    pub(super) fn layer(self, definition: super::Definition) -> &'v Layer<'v> {
        if let Some(layer) = self.only_layer() {
            return layer;
        }
        match self.layers().get(definition.layer as usize) {
            Some(layer) => layer,
            None => self.branch().expect("only a branch holds a layer apart").top,
        }
    }

    pub(super) fn buffer(self) -> Option<&'v Buffer<'v>> {
        self.chain()?.buffer
    }

    /// `self + top`.
    #[inline(always)]
    pub fn extend(self, cx: &Frame<'v>, top: Object<'v>) -> Eval<Object<'v>> {
        let total = self.layer_count() + top.layer_count();
        if total > SHORT {
            return self.extend_long(cx, top);
        }
        let chain = Chain { header: Header::of_sum(self, top), start: Cell::new(0), buffer: None };
        let chain = cx.place(chain, total * 8, Contents::Words)?;
        chain.start.set(after(chain));
        let layers = after(chain) as *mut &'v Layer;
        for (start, part) in [(0, self.layers()), (self.layer_count(), top.layers())] {
            for (position, &layer) in part.iter().enumerate() {
                // SAFETY: the cell has room for all the layers, and no branch is so short. The write is
                // volatile so that this short loop does not become a call of `memcpy`.
                unsafe { layers.add(start + position).write_volatile(layer) };
            }
        }
        Ok(Object(&chain.header))
    }

    /// `self + top` for a long chain that is no branch, with `top` held apart.
    pub(super) fn with_branch(self, cx: &Frame<'v>, top: &'v Layer<'v>) -> Eval<Object<'v>> {
        assert!(self.buffer().is_some() && self.branch().is_none(), "the trunk is in a buffer");
        let mut header = Header::of_sum(self, top.into());
        header.traits |= IS_BRANCH;
        let start = Cell::new(self.layers().as_ptr() as usize);
        let chain = Chain { header, start, buffer: self.buffer() };
        let cell = BranchCell { chain, branch: Branch::new(self, top) };
        Ok(Object(&cx.place(cell, 0, Contents::Words)?.chain.header))
    }

    /// `self + top` with all the layers in one buffer. Neither may be a branch.
    #[inline(always)]
    pub(super) fn concat(self, cx: &Frame<'v>, top: Object<'v>) -> Eval<Object<'v>> {
        let header = Header::of_sum(self, top);
        let is_within_limit = header.layer_count as usize <= crate::limits::ARRAY_ELEMENTS;
        assert!(is_within_limit && header.traits & IS_BRANCH == 0, "the layers fit in a row");
        // SAFETY: an object's layers are a window on its buffer, if it has one. `concat` keeps only
        // what it copies or what is already in a buffer, so the rest need not outlive the call.
        let run = unsafe {
            let run = |object: &Self| Run {
                items: &*std::ptr::from_ref(object.layers()),
                buffer: object.buffer(),
            };
            run(&self).concat(cx, run(&top), Contents::Words)?
        };
        let chain =
            Chain { header, start: Cell::new(run.items.as_ptr() as usize), buffer: run.buffer };
        Ok(Object(&cx.place(chain, 0, Contents::Words)?.header))
    }
}

impl<'v> From<&'v Layer<'v>> for Object<'v> {
    #[inline(always)]
    fn from(layer: &'v Layer<'v>) -> Object<'v> {
        Object(&layer.header)
    }
}

impl<'v> From<Object<'v>> for Value<'v> {
    #[inline(always)]
    fn from(object: Object<'v>) -> Value<'v> {
        // SAFETY: the tag is that of the cell.
        unsafe { Value::from_cell(word::OBJECT, object.0) }
    }
}

impl<'v> Value<'v> {
    #[inline(always)]
    pub fn as_object(self) -> Option<Object<'v>> {
        // SAFETY: the tag is that of the cell.
        unsafe { self.cell(word::OBJECT).map(Object) }
    }
}

pub(super) const RELATIVE: i64 = 1;

/// Followed by `capacity` keys in source order, as many positions in order of name, and the slots
/// of a hash table that hold a position plus one. A literal's table is never written to.
#[repr(C)]
pub(crate) struct Keys {
    /// Two bits for each name, so that most layers of a chain are passed without a search.
    pub(super) filter: Cell<u64>,
    count: Cell<u32>,
    capacity: u32,
    pub(super) visible: Cell<u32>,
    pub(super) is_sorted: Cell<u32>,
}

#[repr(C)]
pub(crate) struct Key {
    /// The address of the string, or its distance from here if the low bit is set.
    name: Cell<i64>,
    pub(super) hash: Cell<u32>,
    /// The index of the field in its literal, above two bits of visibility.
    pub(super) info: Cell<u32>,
}

impl Key {
    #[inline(always)]
    pub fn name(&self) -> Str<'_> {
        let name = self.name.get();
        let base =
            if name & RELATIVE != 0 { std::ptr::from_ref(self) as i64 - RELATIVE } else { 0 };
        // SAFETY: both writers of keys store the place of a string.
        unsafe { Str::at((base + name) as usize) }
    }
}

impl Keys {
    #[inline]
    pub fn with_capacity<'v>(cx: &Frame<'v>, capacity: usize) -> Eval<&'v Keys> {
        if capacity >= LARGE_LAYER {
            cx.check_array_length(capacity)?;
            // A key, its position, its share of the hash table and its slot.
            cx.judge_building(capacity, capacity * 40)?;
        }
        let header = Keys {
            filter: Cell::new(0),
            count: Cell::new(0),
            capacity: capacity as u32,
            visible: Cell::new(0),
            is_sorted: Cell::new(u32::from(capacity < 2)),
        };
        let extra = capacity * size_of::<Key>() + (capacity + slot_count(capacity)) * 4;
        cx.place(header, extra, Contents::Words)
    }

    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.capacity as usize
    }

    #[inline(always)]
    pub fn keys(&self) -> &[Key] {
        // SAFETY: `append` keeps `count` at most the capacity, and names each key that it counts.
        unsafe { trailing(self, self.count.get() as usize) }
    }

    /// A new key, and its position. A literal's table has no room, and so is never written to.
    #[inline(always)]
    pub(super) fn append(&self, name: Str) -> (usize, &Key) {
        let position = self.count.get() as usize;
        assert!(position < self.capacity(), "the table has room");
        self.count.set(position as u32 + 1);
        let key = &self.keys()[position];
        key.name.set(name.address() as i64);
        (position, key)
    }

    /// Room for the position of each key.
    #[inline(always)]
    pub(super) fn positions(&self) -> &[Cell<u32>] {
        let start = after(self) + self.capacity() * size_of::<Key>();
        // SAFETY: `capacity` positions follow the keys.
        unsafe { std::slice::from_raw_parts(start as *const Cell<u32>, self.keys().len()) }
    }

    #[inline(always)]
    pub(super) fn slots(&self) -> &[Cell<u32>] {
        let start = after(self) + self.capacity() * (size_of::<Key>() + 4);
        // SAFETY: the slots follow the positions.
        unsafe {
            std::slice::from_raw_parts(start as *const Cell<u32>, slot_count(self.capacity()))
        }
    }
}
