//! Equality and order.

use std::cmp::Ordering;

use super::{Context, Outcome};
use crate::value::{List, Map, Value, is_same_name};

/// `None` for values that have no order between them, which includes NaN.
pub fn order(left: Value, right: Value) -> Option<Ordering> {
    match (left, right) {
        (Value::String(left), Value::String(right)) => Some(left.cmp(right)),
        (Value::Bool(left), Value::Bool(right)) => Some(left.cmp(&right)),
        (Value::Bytes(left), Value::Bytes(right)) => Some(left.cmp(right)),
        (Value::Duration(left), Value::Duration(right)) => Some(left.cmp(&right)),
        (
            Value::Timestamp { seconds, nanoseconds },
            Value::Timestamp { seconds: other, nanoseconds: fraction },
        ) => Some((seconds, nanoseconds).cmp(&(other, fraction))),
        _ => order_numbers(left, right),
    }
}

/// An integer is rounded to be compared with a double, as on the server.
fn order_numbers(left: Value, right: Value) -> Option<Ordering> {
    let integer = |value| match value {
        Value::Int(number) => Some(i128::from(number)),
        Value::Uint(number) => Some(i128::from(number)),
        _ => None,
    };
    let double = |value| match value {
        Value::Double(number) => Some(number),
        _ => integer(value).map(|number| number as f64),
    };
    match (integer(left), integer(right)) {
        (Some(left), Some(right)) => Some(left.cmp(&right)),
        _ => double(left)?.partial_cmp(&double(right)?),
    }
}

impl<'a> Context<'a> {
    /// Values of different types are unequal, unless both are numbers.
    pub fn equal(&mut self, left: Value<'a>, right: Value<'a>) -> Outcome<'a, bool> {
        self.exert(1)?;
        Ok(match (left, right) {
            (Value::String(left), Value::String(right)) => self.equal_strings(left, right)?,
            (Value::Bytes(left), Value::Bytes(right)) => {
                self.scan(left.len().min(right.len()) / 4).map(|()| left == right)?
            }
            (Value::Null, Value::Null) | (Value::Optional(None), Value::Optional(None)) => true,
            (Value::List(left), Value::List(right)) => {
                self.descend(|cx| cx.equal_lists(left, right))?
            }
            (Value::Map(left), Value::Map(right)) => {
                self.descend(|cx| cx.equal_maps(left, right))?
            }
            (Value::Optional(Some(left)), Value::Optional(Some(right))) => {
                self.descend(|cx| cx.equal(*left, *right))?
            }
            (Value::Type(left), Value::Type(right))
            | (Value::Format(left), Value::Format(right)) => left == right,
            (Value::Quantity(left), Value::Quantity(right)) => left == right,
            (Value::Ip(left), Value::Ip(right)) => left == right,
            (Value::Cidr(left), Value::Cidr(right)) => left == right,
            (Value::Url(left), Value::Url(right)) => {
                self.scan(left.length()).map(|()| left == right)?
            }
            (Value::Version(left), Value::Version(right)) => {
                self.scan(left.prerelease_length()).map(|()| left == right)?
            }
            _ => order(left, right) == Some(Ordering::Equal),
        })
    }

    #[inline]
    pub fn equal_strings(&mut self, left: &str, right: &str) -> Outcome<'a, bool> {
        if left.len() != right.len() {
            return Ok(false);
        }
        self.scan(left.len() / 4)?;
        Ok(is_same_name(left, right))
    }

    /// As on the server, only the list on the left says whether order matters.
    fn equal_lists(&mut self, left: &'a dyn List, right: &'a dyn List) -> Outcome<'a, bool> {
        let (items, others, is_unordered) = (left.items(), right.items(), left.is_unordered());
        if items.len() != others.len() {
            return Ok(false);
        }
        for (&item, &other) in items.iter().zip(others) {
            if !(self.equal(item, other)? || (is_unordered && self.contains(items, other)?)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn equal_maps(&mut self, left: &'a dyn Map, right: &'a dyn Map) -> Outcome<'a, bool> {
        if left.entries().len() != right.entries().len() {
            return Ok(false);
        }
        for &(key, value) in left.entries() {
            let Some(other) = self.look_up(right, key)? else { return Ok(false) };
            if !self.equal(value, other)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn contains(&mut self, items: &[Value<'a>], wanted: Value<'a>) -> Outcome<'a, bool> {
        Ok(self.position(items.iter().copied(), wanted)?.is_some())
    }

    pub fn position(
        &mut self,
        items: impl Iterator<Item = Value<'a>>,
        wanted: Value<'a>,
    ) -> Outcome<'a, Option<usize>> {
        for (position, item) in items.enumerate() {
            if self.equal(wanted, item)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }
}
