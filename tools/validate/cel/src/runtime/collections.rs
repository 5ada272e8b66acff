//! The lists and maps that expressions make.

use std::cmp::Ordering;

use bumpalo::collections::{String, Vec};

use super::{Cause, Context, Outcome, order};
use crate::value::{List, Map, Value};

struct Items<'a> {
    items: &'a [Value<'a>],
    is_unordered: bool,
}

impl List for Items<'_> {
    fn items(&self) -> &[Value<'_>] {
        self.items
    }

    fn is_unordered(&self) -> bool {
        self.is_unordered
    }
}

/// Sorted by key. The server's maps have no order that an expression could rely on.
struct Entries<'a>(&'a [(Value<'a>, Value<'a>)]);

impl Map for Entries<'_> {
    fn entries(&self) -> &[(Value<'_>, Value<'_>)] {
        self.0
    }

    fn field(&self, name: &str) -> Option<Value<'_>> {
        let position =
            self.0.binary_search_by(|(key, _)| order_keys(*key, Value::String(name))).ok()?;
        Some(self.0[position].1)
    }
}

fn order_keys(left: Value, right: Value) -> Ordering {
    match (left, right) {
        (Value::String(left), Value::String(right)) => left.cmp(right),
        (Value::Double(left), Value::Double(right)) => left.total_cmp(&right),
        _ => left
            .type_name()
            .cmp(right.type_name())
            .then_with(|| order(left, right).unwrap_or(Ordering::Equal)),
    }
}

impl<'a> Context<'a> {
    /// Room for so many items. A vector that grows leaves its old space unused in the arena.
    pub fn vector<T>(&mut self, capacity: usize) -> Outcome<'a, Vec<'a, T>> {
        self.reserve(capacity.saturating_mul(size_of::<T>()))?;
        Ok(Vec::with_capacity_in(capacity, self.arena))
    }

    pub fn text(&mut self, capacity: usize) -> Outcome<'a, String<'a>> {
        self.reserve(capacity)?;
        Ok(String::with_capacity_in(capacity, self.arena))
    }

    /// Adds an item to a vector whose final length was not known.
    pub fn push<T>(&mut self, vector: &mut Vec<'a, T>, item: T) -> Outcome<'a, ()> {
        if vector.len() == vector.capacity() {
            self.reserve(2 * vector.len().max(2) * size_of::<T>())?;
            vector.reserve(vector.len().max(4));
        }
        vector.push(item);
        Ok(())
    }

    pub fn list(&self, items: &'a [Value<'a>]) -> Value<'a> {
        Value::List(self.arena.alloc(Items { items, is_unordered: false }))
    }

    pub fn unordered_list(&self, items: &'a [Value<'a>]) -> Value<'a> {
        Value::List(self.arena.alloc(Items { items, is_unordered: true }))
    }

    pub fn collect(&mut self, values: impl Iterator<Item = Value<'a>>) -> Outcome<'a> {
        let mut items = self.vector(values.size_hint().0)?;
        for value in values {
            self.push(&mut items, value)?;
        }
        Ok(self.list(items.into_bump_slice()))
    }

    /// Of entries with the same key, the last is kept.
    pub fn map(
        &mut self,
        mut entries: Vec<'a, (Value<'a>, Value<'a>)>,
    ) -> Outcome<'a, &'a dyn Map> {
        let rounds = entries.len().max(1).ilog2() as usize + 1;
        for (key, _) in &entries {
            match key {
                Value::String(text) => self.scan(rounds * (text.len() + 16))?,
                _ if order(*key, *key).is_some()
                    || matches!(key, Value::Double(_) | Value::Null) => {}
                _ => return Err(&Cause::Error("a map's key must be a string, a number or a bool")),
            }
        }
        entries.reverse();
        entries.sort_by(|left, right| order_keys(left.0, right.0));
        entries.dedup_by(|left, right| order_keys(left.0, right.0).is_eq());
        Ok(self.arena.alloc(Entries(entries.into_bump_slice())))
    }

    /// Numbers of different types are the same key if they are equal.
    pub fn look_up(&mut self, map: &'a dyn Map, key: Value<'a>) -> Outcome<'a, Option<Value<'a>>> {
        if let Value::String(name) = key {
            self.scan(name.len())?;
            return Ok(map.field(name));
        }
        for &(candidate, value) in map.entries() {
            if self.equal(candidate, key)? {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }
}
