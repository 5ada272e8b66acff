//! How objects are stored. An object of one layer is that layer, so a literal is one allocation.
#![allow(unsafe_code)]

use std::cell::Cell;

use super::keys::Keys;
use crate::abi::{ObjectSite, word};
use crate::error::Eval;
use crate::eval::Frame;
use crate::heap::{Buffer, Contents, Run, after, trailing};
use crate::value::{Slot, Value};

/// Up to this many layers are copied into the object itself.
const SHORT: usize = 6;

/// Some layer has asserts.
pub(super) const HAS_ASSERTS: u8 = 1;
/// Some layer is the work of `std.objectRemoveKey`.
pub(super) const HAS_REMOVAL: u8 = 2;
/// Some layer has a field that is not shown.
pub(super) const HAS_HIDDEN: u8 = 4;
/// Some layer has so many fields with code that a slot for each, in every final object, is too much.
pub(super) const HAS_WIDE_LAYER: u8 = 8;
const WIDE: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Names {
    Fixed,
    Computed,
    Comprehension,
}

#[repr(C)]
pub(super) struct Header {
    layer_count: u32,
    pub traits: u8,
    pub asserts_pending: Cell<bool>,
    /// These two are for a layer, and spare looking at its site.
    needs_row: bool,
    names: Names,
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
        self.header.names == Names::Comprehension
    }

    /// Each key has the position of its field in the literal.
    #[inline(always)]
    pub fn has_fixed_names(&self) -> bool {
        self.header.names == Names::Fixed
    }

    /// A final object may have more than one thing to remember for this layer.
    #[inline(always)]
    pub fn needs_row(&self) -> bool {
        self.header.needs_row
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
    fn new(layer_count: usize, traits: u8) -> Header {
        Header {
            layer_count: layer_count as u32,
            traits,
            asserts_pending: Cell::new(traits & HAS_ASSERTS != 0),
            needs_row: false,
            names: Names::Fixed,
            cache: Slot::default(),
        }
    }
}

impl Object {
    /// An object of one layer, and its `slot_count` slots, which the caller must fill.
    #[inline(always)]
    pub(super) fn unfilled(
        cx: &Frame,
        keys: &'static Keys,
        site: Option<&'static ObjectSite>,
        traits: u8,
        slot_count: usize,
    ) -> Eval<(Object, &'static [Slot])> {
        let hidden = if keys.visible_count() < keys.keys().len() { HAS_HIDDEN } else { 0 };
        let wide = if site.is_some() && keys.capacity() > WIDE { HAS_WIDE_LAYER } else { 0 };
        let extras = site.and_then(|site| site.extras.get());
        let header = Header {
            needs_row: keys.capacity() > 1
                || extras.is_some_and(|extras| !extras.locals.recipes.get().is_empty()),
            names: match site.filter(|site| site.keys().is_none()) {
                None => Names::Fixed,
                Some(_) if extras.is_some() => Names::Computed,
                Some(_) => Names::Comprehension,
            },
            ..Header::new(1, traits | hidden | wide)
        };
        let layer = Layer { header, keys, site };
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
    #[inline]
    pub fn extend(self, cx: &Frame, top: Object) -> Eval<Object> {
        let (lower, upper) = (self.layers(), top.layers());
        let total = lower.len() + upper.len();
        let header = Header::new(total, self.0.traits | top.0.traits);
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
