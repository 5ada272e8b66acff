//! Names, fields and indexes.

use super::Evaluation;
use crate::runtime::{Cause, Fault, Outcome};
use crate::tree::{Access, Base, Key, Selector};
use crate::value::{Map, Value};

impl<'a> Evaluation<'a> {
    pub(super) fn access(&mut self, access: &'a Access) -> Outcome<'a> {
        self.cx.cost += access.cost;
        let mut value = match &access.base {
            Base::Local(slot) => self.slots[*slot],
            Base::Input(position) => {
                *self.inputs.get(*position).ok_or(&Cause::Error("an input has no value"))?
            }
            Base::Variable(position) => self.variable(*position)?,
            Base::Unknown(name) => return Err(self.cx.arena.alloc(Cause::Unknown(name))),
            Base::Computed(node) => self.value(node)?,
        };
        // Nearly every access is a row of plain fields of maps. Only the last of them is asked for its path.
        let (mut rest, mut last) = (&access.selectors[..], None);
        while let (
            Value::Map(map),
            [Selector { key: Key::Field(name), is_optional: false }, later @ ..],
        ) = (value, rest)
        {
            self.cx.cost += 1;
            let found = map.field(name);
            if access.is_test && later.is_empty() {
                self.note_read(map, name);
                return Ok(Value::Bool(found.is_some()));
            }
            let Some(found) = found else {
                self.note_read(map, name);
                return Err(self.cx.arena.alloc(Cause::MissingField(name)));
            };
            (value, rest, last) = (found, later, Some((map, name)));
        }
        if let Some((map, name)) = last {
            self.note_read(map, name);
        }
        if rest.is_empty() { Ok(value) } else { self.select_all(value, rest, access.is_test) }
    }

    #[inline]
    fn note_read(&mut self, map: &'a dyn Map, name: &'a str) {
        if let Some(parent) = map.path() {
            self.last_read = Some((parent, name));
        }
    }

    /// Once one selector is optional, so are the later ones and the result.
    #[inline(never)]
    fn select_all(
        &mut self,
        mut value: Value<'a>,
        selectors: &'a [Selector],
        is_test: bool,
    ) -> Outcome<'a> {
        let absent = if is_test { Value::Bool(false) } else { Value::Optional(None) };
        let mut is_optional = false;
        for (position, selector) in selectors.iter().enumerate() {
            if let Value::Optional(inside) = value {
                let Some(inside) = inside else { return Ok(absent) };
                (value, is_optional) = (*inside, true);
            }
            is_optional |= selector.is_optional;
            let is_tested = is_test && position + 1 == selectors.len();
            let key = match &selector.key {
                Key::Field(name) => Value::String(name),
                Key::Computed(node) => self.value(node)?,
            };
            let found = self.select(value, key)?;
            self.cx.cost += u64::from(found.is_some() || is_tested || !is_optional);
            value = match found {
                Some(found) => found,
                None if is_optional || is_tested => return Ok(absent),
                None => return Err(self.missing(value, &selector.key)),
            };
        }
        Ok(match (is_test, is_optional) {
            (true, _) => Value::Bool(true),
            (false, true) => self.cx.optional(Some(value)),
            (false, false) => value,
        })
    }

    /// A value that is neither a map nor a list has nothing in it, so `has` of it is false.
    fn select(&mut self, container: Value<'a>, key: Value<'a>) -> Outcome<'a, Option<Value<'a>>> {
        match (container, key) {
            (Value::Map(map), Value::String(name)) => {
                self.require_known(map, name)?;
                self.note_read(map, name);
                self.cx.look_up(map, key)
            }
            (
                Value::Map(map),
                Value::Bool(_) | Value::Int(_) | Value::Uint(_) | Value::Double(_),
            ) => self.cx.look_up(map, key),
            (Value::Map(_), _) => Err(self.mismatch("a key", key)),
            (Value::List(list), _) => {
                let index = match key {
                    Value::Int(index) => index,
                    Value::Uint(index) if index <= i64::MAX as u64 => index as i64,
                    Value::Double(index) if index.fract() == 0.0 => index as i64,
                    _ => return Err(self.mismatch("a whole number as the index of a list", key)),
                };
                Ok(usize::try_from(index).ok().and_then(|index| list.items().get(index)).copied())
            }
            _ => Ok(None),
        }
    }

    /// Goes by the map itself, since a variable or a loop may have given the input another name.
    fn require_known(&self, map: &dyn Map, name: &str) -> Outcome<'a, ()> {
        for &(position, field) in &self.declarations.unknown_fields {
            if field == name
                && let Some(Value::Map(input)) = self.inputs.get(position)
                && std::ptr::addr_eq(*input, map)
            {
                return Err(self.cx.arena.alloc(Cause::Unknown(field)));
            }
        }
        Ok(())
    }

    #[cold]
    fn missing(&mut self, container: Value, key: &'a Key) -> Fault<'a> {
        match (container, key) {
            (Value::Map(_), Key::Field(name)) => self.cx.arena.alloc(Cause::MissingField(name)),
            (Value::Map(_), _) => &Cause::Error("a map does not have the key that was asked for"),
            (Value::List(list), _) => self.cx.error(format_args!(
                "an index is outside a list whose size is {}",
                list.items().len()
            )),
            (_, Key::Field(name)) => self.cx.error(format_args!(
                "a value of type {} has no field `{name}`",
                container.type_name()
            )),
            _ => self.mismatch("a list or a map", container),
        }
    }
}
