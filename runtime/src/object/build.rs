//! Making layers: from literals, from comprehensions and from values.

use super::Visibility;
use super::cell::{HAS_HIDDEN, HAS_REMOVAL, LayerTraits, Object};
use super::keys::Keys;
use crate::eval::records::ObjectSite;
use crate::eval::{Eval, Frame, Raised, Scope};
use crate::value::{Lazy, Slot, Str, Value};

impl Frame {
    /// `None` for null, which leaves the field out.
    pub(crate) fn field_name(&self, name: Value) -> Eval<Option<Str>> {
        match name.as_string() {
            None if !name.is_null() => {
                self.fail(format!("Field name must be string, got {}", name.type_name()))
            }
            name => Ok(name),
        }
    }

    #[cold]
    fn duplicate(&self, name: Str) -> Raised {
        self.error(format!("Duplicate field name: {}", crate::text::escape::quoted(&name)))
    }
}

impl Object {
    #[inline(always)]
    pub(crate) fn from_literal(
        cx: &Frame,
        site: &'static ObjectSite,
        scope: &Scope,
    ) -> Eval<Object> {
        let keys = match site.keys() {
            Some(keys) => keys,
            None => computed_keys(cx, site, scope)?,
        };
        let captures = site.captures.get();
        let (object, slots) = Object::unfilled(cx, keys, Some(site), site.traits, captures.len())?;
        scope.capture(captures, slots);
        Ok(object)
    }

    /// `entries` alternates names with what the layer keeps for each: with a site the address of
    /// the field's captures, and otherwise its value.
    pub(crate) fn from_comprehension(
        cx: &Frame,
        site: Option<&'static ObjectSite>,
        entries: &[Lazy],
    ) -> Eval<Object> {
        let (entries, _) = entries.as_chunks::<2>();
        let keys = Keys::with_capacity(cx, entries.len())?;
        let traits =
            site.map_or(LayerTraits::plain(0), |site| site.traits.with_fields(entries.len()));
        let (object, slots) = Object::unfilled(cx, keys, site, traits, entries.len())?;
        for (&[name, kept], slot) in entries.iter().zip(slots) {
            let name = name.ready().and_then(Value::as_string).expect("names were checked");
            if keys.find(name, name.hash()).is_some() {
                return Err(cx.duplicate(name));
            }
            keys.push(name, Visibility::Inherited, 0);
            slot.set(Some(kept));
        }
        Ok(object)
    }

    /// An object with the names of `self`, a finished [`ObjectBuilder`], and other values.
    pub fn with_same_names(self, cx: &Frame, values: impl Iterator<Item = Lazy>) -> Eval<Object> {
        let keys = self.layers()[0].keys;
        let (object, slots) =
            Object::unfilled(cx, keys, None, LayerTraits::plain(0), keys.keys().len())?;
        slots.iter().zip(values).for_each(|(slot, value)| slot.set(Some(value)));
        Ok(object)
    }

    /// The names of the lowest layer, in source order.
    pub(crate) fn lowest_names(self) -> impl ExactSizeIterator<Item = Str> {
        self.layers()[0].keys.keys().iter().map(|key| key.name())
    }

    /// `std.objectRemoveKey`. The other fields still see the final object as `self`.
    pub fn without(self, cx: &Frame, name: Str) -> Eval<Object> {
        let keys = Keys::with_capacity(cx, 1)?;
        keys.push(name, Visibility::Removed, self.layer_count());
        self.extend(
            cx,
            Object::unfilled(cx, keys, None, LayerTraits::plain(HAS_REMOVAL | HAS_HIDDEN), 1)?.0,
        )
    }
}

#[inline(never)]
fn computed_keys(cx: &Frame, site: &'static ObjectSite, scope: &Scope) -> Eval<&'static Keys> {
    let names = site.extras.get().expect("computed names are extras").names.get();
    let keys = Keys::with_capacity(cx, names.len())?;
    for (field, site) in names.iter().enumerate() {
        cx.at.set(Some(&site.name));
        if let Some(name) = cx.field_name(cx.evaluate(&site.name.operand, scope)?)? {
            if keys.find(name, name.hash()).is_some() {
                return Err(cx.duplicate(name));
            }
            keys.push(name, Visibility::from_bits(site.visibility as u32), field);
        }
    }
    Ok(keys)
}

/// Builds an object whose fields do not depend on `self`.
pub struct ObjectBuilder {
    object: Object,
    slots: &'static [Slot],
    visibility: Visibility,
}

impl ObjectBuilder {
    /// Room for `capacity` different names, and no more.
    pub fn with_capacity(cx: &Frame, capacity: usize) -> Eval<ObjectBuilder> {
        ObjectBuilder::new(cx, capacity, Visibility::Inherited, 0)
    }

    /// The same, for hidden fields.
    pub(crate) fn hidden(cx: &Frame, capacity: usize) -> Eval<ObjectBuilder> {
        ObjectBuilder::new(cx, capacity, Visibility::Hidden, HAS_HIDDEN)
    }

    fn new(cx: &Frame, capacity: usize, visibility: Visibility, traits: u8) -> Eval<ObjectBuilder> {
        let keys = Keys::with_capacity(cx, capacity)?;
        let (object, slots) =
            Object::unfilled(cx, keys, None, LayerTraits::plain(traits), capacity)?;
        Ok(ObjectBuilder { object, slots, visibility })
    }

    /// A repeated name keeps its first place and takes the last value.
    #[inline]
    pub fn insert(&mut self, name: Str, value: impl Into<Lazy>) {
        let keys = self.object.layers()[0].keys;
        let position =
            keys.find(name, name.hash()).map(|(position, _)| position).unwrap_or_else(|| {
                keys.push(name, self.visibility, 0);
                keys.keys().len() - 1
            });
        self.slots[position].set(Some(value.into()));
    }

    /// Faster than [`Self::insert`], if every name is added this way and in increasing order.
    #[inline(always)]
    pub fn append(&mut self, name: Str, value: impl Into<Lazy>) {
        let keys = self.object.layers()[0].keys;
        self.slots[keys.keys().len()].set(Some(value.into()));
        keys.push_greatest(name, self.visibility);
    }

    pub fn finish(self) -> Object {
        self.object
    }
}
