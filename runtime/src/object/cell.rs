//! How objects are stored. An object of one layer is that layer, so a literal is one allocation.
#![allow(unsafe_code)]

use std::cell::Cell;

use bytemuck::{Pod, Zeroable};

use super::keys::Keys;
use crate::eval::records::ObjectSite;
use crate::eval::{Eval, Frame};
use crate::heap::Contents;
use crate::value::{Buffer, Run, Slot, Value, after, trailing};
use crate::word;

/// Up to this many layers are copied into the object itself.
const SHORT: usize = 6;

/// Some layer has asserts.
const HAS_ASSERTS: u8 = 1;
/// Some layer is the work of `std.objectRemoveKey`.
pub(super) const HAS_REMOVAL: u8 = 2;
/// Some layer has a field that is not shown.
pub(super) const HAS_HIDDEN: u8 = 4;
/// Some layer has so many fields with code that a slot for each, in every final object, is too much.
pub(super) const HAS_WIDE_LAYER: u8 = 8;
const WIDE: usize = 64;
/// Some layer mentions `super`. Otherwise only `+:` can read a field that is overridden.
pub(super) const READS_SUPER: u8 = 16;

/// How a layer gets its names.
#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    Fixed,
    Computed,
    Comprehension,
}

/// What is known of a layer before it is made. For a literal, the compiler works it out.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LayerTraits {
    traits: u8,
    asserts_pending: u8,
    needs_row: u8,
    names: u8,
}

/// What an object literal has, apart from its fields.
pub struct Features {
    pub names: Names,
    pub hidden_fields: bool,
    pub locals: bool,
    pub asserts: bool,
    pub mentions_super: bool,
}

impl LayerTraits {
    pub fn of_literal(has: Features, fields: usize) -> LayerTraits {
        let flag = |is_set: bool, flag: u8| if is_set { flag } else { 0 };
        let traits = flag(has.asserts, HAS_ASSERTS)
            | flag(has.hidden_fields, HAS_HIDDEN)
            | flag(has.mentions_super, READS_SUPER);
        let (needs_row, names) = (has.locals.into(), has.names as u8);
        LayerTraits { needs_row, names, ..LayerTraits::plain(traits) }.with_fields(fields)
    }

    /// For a layer that has code for this many fields.
    pub(super) fn with_fields(mut self, fields: usize) -> LayerTraits {
        self.traits |= if fields > WIDE { HAS_WIDE_LAYER } else { 0 };
        self.needs_row |= u8::from(fields > 1);
        self
    }

    /// A layer of values, or a chain, with these traits.
    #[inline(always)]
    pub(super) fn plain(traits: u8) -> LayerTraits {
        LayerTraits {
            traits,
            asserts_pending: traits & HAS_ASSERTS,
            needs_row: 0,
            names: Names::Fixed as u8,
        }
    }
}

#[repr(C)]
pub(super) struct Header {
    layer_count: u32,
    pub traits: u8,
    asserts_pending: Cell<u8>,
    /// For a layer, see [`Layer::needs_row`]. For a chain, that it has left its table for rows.
    pub needs_row: Cell<u8>,
    names: u8,
    pub cache: Slot,
}

/// Followed by slots, whose meaning depends on the site:
/// - no site: the value of each field;
/// - a literal: its captures;
/// - a comprehension: for each field, the address of its captures.
#[repr(C)]
pub(super) struct Layer {
    header: Header,
    pub keys: &'static Keys,
    pub site: Option<&'static ObjectSite>,
}

impl Layer {
    #[inline(always)]
    pub fn slots(&self) -> *const Slot {
        after(self) as *const Slot
    }

    /// The slot of one field, in a layer that has a slot for each.
    #[inline(always)]
    pub fn field_slot(&self, key: usize) -> &'static Slot {
        // SAFETY: there is a slot for every name of the table.
        &(unsafe { trailing(self, self.keys.keys().len()) })[key]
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
        self.header.needs_row.get() != 0
    }
}

/// Followed by the layers, unless they are in a buffer.
#[repr(C)]
struct Chain {
    header: Header,
    start: Cell<usize>,
    buffer: Option<&'static Buffer>,
}

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Object(pub(super) &'static Header);

impl Header {
    #[inline(always)]
    fn new(layer_count: usize, known: LayerTraits) -> Header {
        let LayerTraits { traits, asserts_pending, needs_row, names } = known;
        let (layer_count, asserts_pending) = (layer_count as u32, Cell::new(asserts_pending));
        let needs_row = Cell::new(needs_row);
        Header { layer_count, traits, asserts_pending, needs_row, names, cache: Slot::default() }
    }

    #[inline(always)]
    pub fn has_pending_asserts(&self) -> bool {
        self.asserts_pending.get() != 0
    }

    pub fn start_asserts(&self) {
        self.asserts_pending.set(0);
    }
}

impl Object {
    /// An object of one layer, and its `slot_count` slots, which the caller must fill.
    #[inline(always)]
    pub(super) fn unfilled(
        cx: &Frame,
        keys: &'static Keys,
        site: Option<&'static ObjectSite>,
        known: LayerTraits,
        slot_count: usize,
    ) -> Eval<(Object, &'static [Slot])> {
        let layer = Layer { header: Header::new(1, known), keys, site };
        let layer = cx.place(layer, slot_count * 8, Contents::Words)?;
        // SAFETY: the cell has that many zeroed slots.
        Ok((Object(&layer.header), unsafe { trailing(layer, slot_count) }))
    }

    #[inline(always)]
    fn address(self) -> usize {
        std::ptr::from_ref(self.0) as usize
    }

    #[inline(always)]
    pub(super) fn layer_count(self) -> usize {
        self.0.layer_count as usize
    }

    #[inline(always)]
    pub(super) fn only_layer(self) -> Option<&'static Layer> {
        // SAFETY: the header of an object with one layer starts that layer.
        (self.layer_count() == 1).then(|| unsafe { &*(self.address() as *const Layer) })
    }

    #[inline(always)]
    fn chain(self) -> Option<&'static Chain> {
        // SAFETY: the header of any other object starts a chain.
        (self.layer_count() != 1).then(|| unsafe { &*(self.address() as *const Chain) })
    }

    /// Lowest first.
    #[inline(always)]
    pub(super) fn layers(&self) -> &[&'static Layer] {
        // A lone layer's address is the handle itself.
        let start =
            self.chain().map_or(std::ptr::from_ref(self) as usize, |chain| chain.start.get());
        // SAFETY: either place holds the addresses of `layer_count` layers.
        unsafe { std::slice::from_raw_parts(start as *const _, self.layer_count()) }
    }

    #[inline(always)]
    pub(super) fn layer(self, definition: super::Definition) -> &'static Layer {
        self.only_layer().unwrap_or_else(|| self.layers()[definition.layer as usize])
    }

    pub(super) fn buffer(self) -> Option<&'static Buffer> {
        self.chain()?.buffer
    }

    /// `self + top`.
    #[inline(always)]
    pub fn extend(self, cx: &Frame, top: Object) -> Eval<Object> {
        let (lower, upper) = (self.layers(), top.layers());
        let total = lower.len() + upper.len();
        let header = Header::new(total, LayerTraits::plain(self.0.traits | top.0.traits));
        if total <= SHORT {
            let chain = Chain { header, start: Cell::new(0), buffer: None };
            let chain = cx.place(chain, total * 8, Contents::Words)?;
            chain.start.set(after(chain));
            let layers = after(chain) as *mut &'static Layer;
            for (position, &layer) in lower.iter().chain(upper).enumerate() {
                // SAFETY: the cell has room for all the layers. The write is volatile so that this
                // short loop does not become two calls of `memcpy`.
                unsafe { layers.add(position).write_volatile(layer) };
            }
            return Ok(Object(&chain.header));
        }
        if total > crate::limits::ARRAY_ELEMENTS {
            let limit = crate::limits::ARRAY_ELEMENTS;
            return cx.fail(format!("an object may be the sum of at most {limit} objects"));
        }
        if total > crate::limits::ORDINARY_DEPTH {
            cx.judge_layers(total)?;
        }
        let run = |object: &Object| Run {
            // SAFETY: `concat` keeps only what it copies, or what is already in a buffer.
            items: unsafe { &*std::ptr::from_ref(object.layers()) },
            buffer: object.buffer(),
        };
        let run = run(&self).concat(cx, run(&top), Contents::Words)?;
        let chain =
            Chain { header, start: Cell::new(run.items.as_ptr() as usize), buffer: run.buffer };
        Ok(Object(&cx.place(chain, 0, Contents::Words)?.header))
    }
}

impl From<Object> for Value {
    #[inline(always)]
    fn from(object: Object) -> Value {
        // SAFETY: the tag is that of the cell.
        unsafe { Value::from_cell(word::OBJECT, object.0) }
    }
}

impl Value {
    #[inline(always)]
    pub fn as_object(self) -> Option<Object> {
        // SAFETY: the tag is that of the cell.
        unsafe { self.cell(word::OBJECT).map(Object) }
    }
}
