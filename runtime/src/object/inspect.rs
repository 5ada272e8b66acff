//! An object's layers one by one, for tools that say how a value came to be.

use super::Field;
use super::cells::Object;
use super::visibility::Visibility;
use crate::eval::{Eval, Frame};
use crate::value::{Str, Value};

impl<'v> Object<'v> {
    /// The definition of `name` that a read finds in the layers under `position`, or else in all.
    pub fn definition(
        self,
        cx: &Frame<'v>,
        name: Str<'v>,
        position: Option<usize>,
    ) -> Eval<Option<Field<'v>>> {
        let layers = self.layer_count();
        let found = self.find(cx, name, position.map_or(layers, |below| below.min(layers)))?;
        Ok(found.map(|definition| Field {
            name,
            object: self,
            layer: self.layer(definition),
            definition,
        }))
    }

    /// For each layer, highest first, a number that it shares with all that its literal makes.
    /// A layer that `std` or JSON made has none.
    pub fn literals(self) -> impl ExactSizeIterator<Item = Option<usize>> {
        (0..self.layer_count() as u32).rev().map(move |layer| {
            let site = self.layer(super::Definition { layer, key: 0 }).site;
            site.map(|site| std::ptr::from_ref(site) as usize)
        })
    }
}

impl<'v> Field<'v> {
    /// The definition that this one replaces or adds to.
    pub fn overridden(self, cx: &Frame<'v>) -> Eval<Option<Field<'v>>> {
        self.object.definition(cx, self.name, Some(self.definition.layer as usize))
    }

    /// Whether it is written with `::`, and the layers below it would show the name.
    pub fn hides(self, cx: &Frame<'v>) -> Eval<bool> {
        let below = 0..self.definition.layer as usize;
        Ok(self.object.key(self.definition).visibility() == Visibility::Hidden
            && self
                .object
                .visibility_among(cx, self.name, below)?
                .is_some_and(Visibility::is_shown))
    }

    /// Whether it stands in a literal. Otherwise `std` or JSON made it.
    pub fn is_written(self) -> bool {
        self.layer.site.is_some()
    }

    /// Whether it is written with `+:`.
    pub fn adds(self) -> bool {
        self.layer.field(self.definition).is_some_and(|field| field.plus.get().is_some())
    }

    /// Evaluates what stands after the colon, even if the object remembers the field's value.
    pub fn evaluate_again(self, cx: &Frame<'v>) -> Eval<Value<'v>> {
        match self.layer.field(self.definition) {
            Some(field) => self.object.own_value(cx, self.definition, self.layer, field),
            None => self.object.value(cx, self.definition),
        }
    }
}
