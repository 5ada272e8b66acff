//! The macros that go through a list or a map. Their costs are those of the folds that the server expands them to.

use super::Evaluation;
use super::logic::Pending;
use super::nodes::LIST_COST;
use crate::library::sort_by_keys;
use crate::runtime::{Cause, Outcome};
use crate::tree::{Loop, LoopKind};
use crate::value::Value;

#[derive(Clone, Copy)]
enum Range<'a> {
    Items(&'a [Value<'a>]),
    Entries(&'a [(Value<'a>, Value<'a>)]),
}

impl Range<'_> {
    fn len(self) -> usize {
        match self {
            Range::Items(items) => items.len(),
            Range::Entries(entries) => entries.len(),
        }
    }
}

impl<'a> Evaluation<'a> {
    #[inline(never)]
    pub(super) fn repeat(&mut self, repeated: &'a Loop) -> Outcome<'a> {
        let range = match self.value(&repeated.range)? {
            Value::List(list) => Range::Items(list.items()),
            Value::Map(map) => Range::Entries(map.entries()),
            other => return Err(self.mismatch("a list or a map to go through", other)),
        };
        self.cx.cost += 1;
        match repeated.kind {
            LoopKind::All => self.quantify(repeated, range, false).map(Value::Bool),
            LoopKind::Exists => self.quantify(repeated, range, true).map(Value::Bool),
            LoopKind::ExistsOne => self.exists_one(repeated, range),
            LoopKind::List => self.gather_items(repeated, range).map(|items| self.cx.list(items)),
            LoopKind::MapValues | LoopKind::MapEntries => self.gather_entries(repeated, range),
            LoopKind::SortBy => self.sort_by(repeated, range),
        }
    }

    #[inline]
    fn start_round(
        &mut self,
        repeated: &Loop,
        range: Range<'a>,
        position: usize,
    ) -> Outcome<'a, ()> {
        let (key, value) = match range {
            Range::Items(items) if repeated.has_two_variables => {
                (Value::Int(position as i64), items[position])
            }
            Range::Items(items) => (items[position], Value::Null),
            Range::Entries(entries) => entries[position],
        };
        self.slots[repeated.slot] = key;
        if repeated.has_two_variables {
            self.slots[repeated.slot + 1] = value;
        }
        // A round can cost nothing.
        self.cx.exert(1)?;
        self.cx.charge(0)
    }

    fn quantify(
        &mut self,
        repeated: &'a Loop,
        range: Range<'a>,
        decisive: bool,
    ) -> Outcome<'a, bool> {
        let cost_to_go_on = 2 + u64::from(decisive);
        let mut pending = Pending::default();
        for position in 0..range.len() {
            self.cx.cost += cost_to_go_on + 1;
            self.start_round(repeated, range, position)?;
            match self.test(&repeated.body) {
                Ok(verdict) if verdict == decisive => {
                    self.cx.cost += if position + 1 < range.len() { cost_to_go_on } else { 0 };
                    return Ok(verdict);
                }
                Ok(_) => {}
                Err(fault) => pending.note(fault)?,
            }
        }
        pending.or(!decisive)
    }

    #[inline(never)]
    fn exists_one(&mut self, repeated: &'a Loop, range: Range<'a>) -> Outcome<'a> {
        let mut count = 0;
        for position in 0..range.len() {
            self.start_round(repeated, range, position)?;
            if self.test(&repeated.body)? {
                count += 1;
                self.cx.cost += 2;
            }
        }
        self.cx.cost += 1;
        Ok(Value::Bool(count == 1))
    }

    /// Hands `keep` the body's value for each round that passes the filter.
    fn gather(
        &mut self,
        repeated: &'a Loop,
        range: Range<'a>,
        mut keep: impl FnMut(&mut Self, Value<'a>) -> Outcome<'a, ()>,
    ) -> Outcome<'a, ()> {
        let mut first_kept = None;
        for position in 0..range.len() {
            self.start_round(repeated, range, position)?;
            if let Some(filter) = &repeated.filter {
                if !self.test(filter)? {
                    continue;
                }
                first_kept = first_kept.or(self.last_read);
            }
            let value = self.value(&repeated.body)?;
            self.cx.cost += 2;
            keep(self, value)?;
        }
        self.last_read = first_kept.or(self.last_read);
        Ok(())
    }

    #[inline(never)]
    fn gather_items(
        &mut self,
        repeated: &'a Loop,
        range: Range<'a>,
    ) -> Outcome<'a, &'a [Value<'a>]> {
        let mut items = self.cx.vector(if repeated.filter.is_none() { range.len() } else { 0 })?;
        let cost = if repeated.body.is_constant() { 0 } else { LIST_COST };
        self.gather(repeated, range, |this, item| {
            this.cx.cost += cost;
            this.cx.push(&mut items, item)
        })?;
        Ok(items.into_bump_slice())
    }

    #[inline(never)]
    fn gather_entries(&mut self, repeated: &'a Loop, range: Range<'a>) -> Outcome<'a> {
        let mut entries = self.cx.vector(0)?;
        self.gather(repeated, range, |this, value| match (repeated.kind, value) {
            (LoopKind::MapValues, _) => {
                this.cx.cost += 1;
                this.cx.push(&mut entries, (this.slots[repeated.slot], value))
            }
            (_, Value::Map(map)) => {
                map.entries().iter().try_for_each(|&entry| this.cx.push(&mut entries, entry))
            }
            _ => Err(this.mismatch("a map of entries to add", value)),
        })?;
        let count = entries.len();
        let map = self.cx.map(entries)?;
        if map.entries().len() < count {
            return Err(&Cause::Error("`transformMapEntry` gave the same key twice"));
        }
        Ok(Value::Map(map))
    }

    #[inline(never)]
    fn sort_by(&mut self, repeated: &'a Loop, range: Range<'a>) -> Outcome<'a> {
        let Range::Items(items) = range else { return Err(&Cause::Error("`sortBy` needs a list")) };
        self.cx.cost += 2;
        let keys = self.gather_items(repeated, range)?;
        sort_by_keys(&mut self.cx, items, keys)
    }
}
