//! Sharing inherited values between objects that have the same lower layers.
//!
//! A field's value belongs to the final object, so a fold that reads `o { n+: 1 }.n` at every step would
//! add up all the layers each time. But the value of a `+:` or `super` field is the same in every object
//! that has the same layers up to that one, provided that:
//!
//! - no code that ran for it can see `self`, and none traced or called a native;
//! - it holds no thunk or object of its own, whose code each final object would have to run anew.
//!
//! Whatever breaks a condition counts as a *private read*, and a value is shared only if there was none
//! while it was computed. A shared object serves only as the left side of a sum, which is a new object.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::Definition;
use super::cells::{Layer, Object, SHORT};
use super::traits::{READS_SELF, READS_SUPER};
use crate::eval::records::FieldSite;
use crate::eval::{Eval, Frame};
use crate::value::{Array, Lazy, Slot, Value};

/// The table starts afresh when it has this many values.
const MOST_VALUES: usize = 14 << 10;
/// An array with more new elements than this is not looked through, and so is not shared.
const MOST_NEW_ELEMENTS: usize = 16;

/// The address of a layer, its position in an object, and the position of a key in it.
type Place = (usize, u64);

#[derive(Default)]
pub(super) struct SharedValues<'v> {
    /// Each value, after the object that computed it.
    values: RefCell<FxHashMap<Place, (Object<'v>, Value<'v>)>>,
    private_reads: Cell<u64>,
}

impl SharedValues<'_> {
    pub fn clear(&self) {
        self.values.borrow_mut().clear();
    }
}

/// Grows with each private read and each effect.
fn disturbances(cx: &Frame) -> u64 {
    cx.evaluation().objects.shared.private_reads.get() + cx.effects()
}

fn note_private_read(cx: &Frame) {
    cx.evaluation().objects.shared.private_reads.update(|count| count + 1);
}

impl Layer<'_> {
    /// Object locals belong to the final object too.
    #[inline(always)]
    fn may_see_self(&self, field: &FieldSite) -> bool {
        self.traits() & READS_SELF != 0 || field.uses_object_locals != 0
    }
}

impl<'v> Object<'v> {
    /// Computing anew costs a short chain less than sharing would.
    #[inline(always)]
    pub(super) fn may_share(self) -> bool {
        self.layer_count() > SHORT
    }

    /// Whether the field's value is worth trying to share. Sums are quick, so they wait until the chain
    /// has been gone through many times.
    #[inline(always)]
    pub(super) fn shares(self, layer: &Layer<'v>, field: &FieldSite) -> bool {
        self.may_share()
            && !layer.may_see_self(field)
            && match field.plus.get() {
                Some(_) => self.is_much_walked(),
                None => layer.traits() & READS_SUPER != 0,
            }
    }

    fn place(self, at: Definition) -> Place {
        (std::ptr::from_ref(self.layer(at)) as usize, at.id())
    }

    #[inline]
    pub(super) fn shared(
        self,
        cx: &Frame<'v>,
        at: Definition,
        allows_object: bool,
    ) -> Option<Value<'v>> {
        let (example, value) =
            *cx.evaluation().objects.shared.values.borrow().get(&self.place(at))?;
        let (own, other) = (&self.layers()[..at.layer as usize], example.layers());
        let has_same_base = own.as_ptr() == other.as_ptr()
            || own.iter().zip(other).all(|(own, other)| std::ptr::eq(*own, *other));
        (has_same_base && (allows_object || value.as_object().is_none())).then_some(value)
    }

    /// Finds or computes a field that the object [`shares`](Self::shares).
    #[inline(never)]
    pub(super) fn compute_shared(
        self,
        cx: &Frame<'v>,
        layer: &'v Layer<'v>,
        at: Definition,
        field: &'v FieldSite,
    ) -> Eval<Value<'v>> {
        if let Some(shared) = self.shared(cx, at, false) {
            return Ok(shared);
        }
        let before = disturbances(cx);
        let value = match field.plus.get() {
            Some(plus) => self.sum_of_layers::<true>(cx, at, field, plus)?,
            None => {
                let value = self.own_value(cx, at, layer, field)?;
                self.vet(cx, at, value, true).map(|()| value)?
            }
        };
        self.remember(cx, layer, at, value.into())?;
        if before == disturbances(cx) {
            self.share(cx, at, value);
        }
        Ok(value)
    }

    #[inline(never)]
    fn share(self, cx: &Frame<'v>, at: Definition, value: Value<'v>) {
        let mut values = cx.evaluation().objects.shared.values.borrow_mut();
        if values.len() == MOST_VALUES {
            values.clear();
        }
        values.insert(self.place(at), (self, value));
    }

    /// The value of a field that `+:` overrides or `super` reads, in an object that may share.
    #[inline(never)]
    pub(super) fn inherit(
        self,
        cx: &Frame<'v>,
        at: Definition,
        allows_object: bool,
    ) -> Eval<Value<'v>> {
        let layer = self.layer(at);
        let Some(field) = layer.field(at).filter(|_| layer.given(at).is_none()) else {
            return self.value(cx, at);
        };
        let shares = self.shares(layer, field);
        if let Some(remembered) = self.recall(layer, at) {
            // Nothing else says how it was computed.
            if !shares || self.shared(cx, at, allows_object).is_none() {
                note_private_read(cx);
            }
            return remembered.force(cx);
        }
        if shares
            && allows_object
            && let Some(shared) = self.shared(cx, at, true)
        {
            return Ok(shared);
        }
        let value = self.compute(cx, layer, at)?;
        match shares {
            true if allows_object || value.as_object().is_none() => {}
            false if field.plus.get().is_none() => self.vet(cx, at, value, allows_object)?,
            _ => note_private_read(cx),
        }
        Ok(value)
    }

    /// Counts a private read unless `value`, which the code of a field gave, is fit to share.
    #[inline(never)]
    pub(super) fn vet(
        self,
        cx: &Frame<'v>,
        at: Definition,
        value: Value<'v>,
        allows_object: bool,
    ) -> Eval<()> {
        let layer = self.layer(at);
        let identity = |lazy: Lazy| lazy.ready().map_or(lazy.word(), Value::word);
        let is_common = |lazy: Lazy<'v>| {
            let mut captured = layer.captured(at).iter().filter_map(Slot::get);
            lazy.ready().is_some_and(is_scalar)
                || captured.any(|known| identity(known) == identity(lazy))
        };
        let is_fit = if layer.field(at).is_some_and(|field| layer.may_see_self(field)) {
            false
        } else if is_common(value.into()) {
            true
        } else if let Some(array) = value.as_array() {
            let new = self.beyond_inherited(cx, at, array.elements())?;
            new.len() <= MOST_NEW_ELEMENTS && new.iter().copied().all(is_common)
        } else {
            let literal = value.as_object().filter(|_| allows_object).and_then(Object::only_layer);
            (literal.and_then(Layer::literal_captures))
                .is_some_and(|captures| captures.iter().filter_map(Slot::get).all(is_common))
        };
        if !is_fit {
            note_private_read(cx);
        }
        Ok(())
    }

    /// What follows the elements of the shared array that a field overrides, if it starts with those.
    fn beyond_inherited(
        self,
        cx: &Frame<'v>,
        at: Definition,
        elements: &'v [Lazy<'v>],
    ) -> Eval<&'v [Lazy<'v>]> {
        let lower = self.find(cx, self.key(at).name(), at.layer as usize)?;
        let shared = lower.and_then(|lower| self.shared(cx, lower, false)?.as_array());
        let known = shared.map_or(&[][..], Array::elements);
        let Some(new) = elements.get(known.len()..) else { return Ok(elements) };
        let is_prefix = known.as_ptr() == elements.as_ptr()
            || known.iter().zip(elements).all(|(known, element)| known.word() == element.word());
        Ok(if is_prefix { new } else { elements })
    }
}

fn is_scalar(value: Value) -> bool {
    value.as_number().is_some()
        || value.as_string().is_some()
        || value.as_boolean().is_some()
        || value.is_null()
}
