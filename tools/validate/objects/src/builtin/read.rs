//! Reading a view as the server reads its structs: what is absent is zero.

use std::ops::Range;

use bumpalo::Bump;
use bumpalo::collections::Vec;
use jitsonnet_cel::Value;
use jitsonnet_formats::Quantity;

pub trait Read<'a>: Copy {
    /// It is null if the field is absent, or if this is no object.
    fn at(self, name: &str) -> Value<'a>;
    fn text(self) -> &'a str;
    fn integer(self) -> Option<i64>;
    fn quantity(self) -> Option<Quantity>;
    fn elements(self) -> &'a [Value<'a>];
    fn members(self) -> impl Iterator<Item = (&'a str, Value<'a>)> + Clone;
    fn has(self, name: &str) -> bool;
    fn has_text(self, text: &str) -> bool;
    fn is_set(self) -> bool;
    fn is_true(self) -> bool;
    fn is_false(self) -> bool;
    /// Whether it is null, an empty string or an empty array.
    fn is_blank(self) -> bool;
}

impl<'a> Read<'a> for Value<'a> {
    fn at(self, name: &str) -> Value<'a> {
        let Value::Map(map) = self else { return Value::Null };
        map.field(name).unwrap_or(Value::Null)
    }

    fn text(self) -> &'a str {
        if let Value::String(text) = self { text } else { "" }
    }

    fn integer(self) -> Option<i64> {
        if let Value::Int(number) = self { Some(number) } else { None }
    }

    fn quantity(self) -> Option<Quantity> {
        let Value::String(text) = self else { return None };
        Quantity::parse(text).ok()
    }

    fn elements(self) -> &'a [Value<'a>] {
        if let Value::List(list) = self { list.items() } else { &[] }
    }

    fn members(self) -> impl Iterator<Item = (&'a str, Value<'a>)> + Clone {
        let entries = if let Value::Map(map) = self { map.entries() } else { &[] };
        entries.iter().map(|(name, value)| (name.text(), *value))
    }

    fn has(self, name: &str) -> bool {
        self.at(name).is_set()
    }

    fn has_text(self, text: &str) -> bool {
        self.elements().iter().any(|item| item.text() == text)
    }

    fn is_set(self) -> bool {
        !matches!(self, Value::Null)
    }

    fn is_true(self) -> bool {
        matches!(self, Value::Bool(true))
    }

    fn is_false(self) -> bool {
        matches!(self, Value::Bool(false))
    }

    fn is_blank(self) -> bool {
        match self {
            Value::Null | Value::String("") => true,
            Value::List(list) => list.items().is_empty(),
            _ => false,
        }
    }
}

/// A sorted set in an arena, which keeps a search for each item of a list from being quadratic.
pub struct Set<'a, T>(&'a [T]);

impl<'a, T: Ord + Copy> Set<'a, T> {
    pub fn new(items: impl IntoIterator<Item = T>, arena: &'a Bump) -> Self {
        let mut items = Vec::from_iter_in(items, arena);
        items.sort_unstable();
        Set(items.into_bump_slice())
    }

    /// Each item once.
    pub fn iter(&self) -> impl Iterator<Item = T> {
        self.0.chunk_by(T::eq).map(|same| same[0])
    }

    pub fn has_any_in(&self, range: Range<T>) -> bool {
        self.0
            .get(self.0.partition_point(|item| *item < range.start))
            .is_some_and(|it| *it < range.end)
    }

    pub fn contains(&self, item: T) -> bool {
        self.0.binary_search(&item).is_ok()
    }
}
