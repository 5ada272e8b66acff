//! Making layers: from literals, from comprehensions and from values.

use super::cells::Keys;
use super::cells::Object;
use super::traits::{HAS_HIDDEN, HAS_REMOVAL};
use super::{Fields, Visibility};
use crate::eval::records::{ObjectSite, Op};
use crate::eval::{Eval, Frame, Raised};
use crate::value::{Lazy, Slot, Str, Value};

impl<'v> Frame<'v> {
    /// `None` for null, which leaves the field out.
    pub(crate) fn field_name(&self, name: Value<'v>) -> Eval<Option<Str<'v>>> {
        match name.as_string() {
            None if !name.is_null() => {
                self.fail(format!("Field name must be string, got {}", name.type_name()))
            }
            name => Ok(name),
        }
    }

    #[cold]
    fn duplicate(&self, name: Str<'v>) -> Raised {
        self.error(format!("Duplicate field name: {}", crate::text::escape::quoted(&name)))
    }
}

impl<'v> Object<'v> {
    /// An object with the names of `self`, a finished [`ObjectBuilder`], and other values.
    pub fn with_same_names(
        self,
        cx: &Frame<'v>,
        values: impl Iterator<Item = Lazy<'v>>,
    ) -> Eval<Object<'v>> {
        let keys = self.layers()[0].keys;
        let (object, slots) = Object::of_values(cx, keys, 0)?;
        slots.iter().zip(values).for_each(|(slot, value)| slot.set(Some(value)));
        Ok(object)
    }

    /// The names of the lowest layer, in source order.
    pub(crate) fn lowest_names(self) -> impl ExactSizeIterator<Item = Str<'v>> {
        self.layers()[0].keys.keys().iter().map(|key| key.name())
    }

    /// `std.objectRemoveKey`. The other fields still see the final object as `self`.
    pub fn without(self, cx: &Frame<'v>, name: Str<'v>) -> Eval<Object<'v>> {
        let keys = Keys::with_capacity(cx, 1)?;
        keys.push(name, Visibility::Removed, self.layer_count());
        self.extend(cx, Object::of_values(cx, keys, HAS_REMOVAL | HAS_HIDDEN)?.0)
    }
}

/// A literal usually computes the names that it did last time, and then its objects share one table.
#[inline(never)]
pub(super) fn computed_keys<'v>(
    cx: &Frame<'v>,
    site: &'v ObjectSite,
    evaluate: impl Fn(&'v Op) -> Eval<Value<'v>>,
) -> Eval<&'v Keys> {
    let names = site.extras.get().expect("computed names are extras").names.get();
    let forms = &cx.evaluation().objects.forms;
    let latest = forms.latest_names(site);
    let (expected, mut matched) = (latest.map_or(&[][..], Keys::keys), 0);
    let starting_with = |matched: usize| {
        let keys = Keys::with_capacity(cx, names.len())?;
        expected[..matched]
            .iter()
            .for_each(|key| keys.push(key.name(), key.visibility(), key.field()));
        Ok(keys)
    };
    let mut differing = None;
    for (field, site) in names.iter().enumerate() {
        cx.at.set(Some(&site.name));
        let Some(name) = cx.field_name(evaluate(&site.name)?)? else { continue };
        let keys = match (differing, expected.get(matched)) {
            (Some(keys), _) => keys,
            (None, Some(key)) if key.field() == field && key.name() == name => {
                matched += 1;
                continue;
            }
            (None, _) => *differing.insert(starting_with(matched)?),
        };
        if keys.find(name, name.hash()).is_some() {
            return Err(cx.duplicate(name));
        }
        keys.push(name, Visibility::from_bits(site.visibility as u32), field);
    }
    let keys = match differing.or(latest.filter(|_| matched == expected.len())) {
        Some(keys) => keys,
        None => starting_with(matched)?,
    };
    forms.note_names(site, keys);
    Ok(keys)
}

/// Each entry is a name, and what the layer keeps for it.
pub(super) fn fill_comprehension<'v>(
    cx: &Frame<'v>,
    keys: &Keys,
    slots: &[Slot<'v>],
    entries: &[[Lazy<'v>; 2]],
) -> Eval<()> {
    for (&[name, kept], slot) in entries.iter().zip(slots) {
        let name = name.ready().and_then(Value::as_string).expect("names were checked");
        if keys.find(name, name.hash()).is_some() {
            return Err(cx.duplicate(name));
        }
        keys.push(name, Visibility::Inherited, 0);
        slot.set(Some(kept));
    }
    Ok(())
}

/// Builds an object whose fields do not depend on `self`.
pub struct ObjectBuilder<'v> {
    object: Object<'v>,
    slots: &'v [Slot<'v>],
    visibility: Visibility,
}

impl<'v> ObjectBuilder<'v> {
    /// Room for `capacity` different names, and no more.
    pub fn with_capacity(cx: &Frame<'v>, capacity: usize) -> Eval<ObjectBuilder<'v>> {
        ObjectBuilder::new(cx, capacity, Visibility::Inherited, 0)
    }

    /// The same, for hidden fields.
    pub(crate) fn hidden(cx: &Frame<'v>, capacity: usize) -> Eval<ObjectBuilder<'v>> {
        ObjectBuilder::new(cx, capacity, Visibility::Hidden, HAS_HIDDEN)
    }

    fn new(
        cx: &Frame<'v>,
        capacity: usize,
        visibility: Visibility,
        traits: u8,
    ) -> Eval<ObjectBuilder<'v>> {
        let keys = Keys::with_capacity(cx, capacity)?;
        let (object, slots) = Object::of_values(cx, keys, traits)?;
        Ok(ObjectBuilder { object, slots, visibility })
    }

    /// A repeated name keeps its first place and takes the last value.
    #[inline]
    pub fn insert(&mut self, name: Str<'v>, value: impl Into<Lazy<'v>>) {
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
    pub fn append(&mut self, name: Str<'v>, value: impl Into<Lazy<'v>>) {
        let keys = self.object.layers()[0].keys;
        self.slots[keys.keys().len()].set(Some(value.into()));
        keys.push_greatest(name, self.visibility);
    }

    /// Appends each field as it is, unevaluated.
    pub fn append_all(&mut self, cx: &Frame<'v>, fields: Fields<'v>) -> Eval<()> {
        let keys = self.object.layers()[0].keys;
        for field in fields {
            self.slots[keys.keys().len()].set(Some(field.read_lazily(cx)?));
            keys.push_greatest(field.name, self.visibility);
        }
        Ok(())
    }

    pub fn finish(self) -> Object<'v> {
        self.object
    }
}
