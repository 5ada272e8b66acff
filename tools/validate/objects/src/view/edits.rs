//! The larger changes that the server's defaults make to a draft.

use std::cell::OnceCell;
use std::fmt::{self, Write};

use bumpalo::collections::{String, Vec};
use jitsonnet_cel::{Map, Path, Step, Value};

use super::Draft;
use super::node::{ArrayNode, ObjectNode, Source};
use crate::schema::SchemaId;

impl<'a> Draft<'a> {
    /// A string that lives as long as the view.
    pub fn format(&self, text: fmt::Arguments) -> Value<'a> {
        let mut written = String::new_in(self.arena());
        let _ = written.write_fmt(text);
        Value::String(written.into_bump_str())
    }

    pub fn fill(&mut self, defaults: &[(&'a str, Value<'a>)]) {
        defaults.iter().for_each(|&(name, value)| self.set_default(name, value));
    }

    pub fn set_default_json(&mut self, name: &'a str, json: &'a str) {
        if !self.has(name) {
            self.set_json(name, json);
        }
    }

    /// The default of a string that Go writes even when it is empty.
    pub fn replace_blank(&mut self, name: &'a str, value: Value<'a>) {
        if let Value::Null | Value::String("") = self.get(name) {
            self.set(name, value);
        }
    }

    pub fn remove_all(&mut self, names: &[&str]) {
        names.iter().for_each(|name| self.remove(name));
    }

    /// The draft must have none of these names yet.
    pub fn extend(&mut self, fields: impl Iterator<Item = (&'a str, Value<'a>)>) {
        self.entries.extend(fields.map(|(name, value)| (Value::String(name), value)));
    }

    /// With no items, the field is left out.
    pub fn set_items(&mut self, name: &'a str, items: impl IntoIterator<Item = Value<'a>>) {
        let items = Vec::from_iter_in(items, self.arena()).into_bump_slice();
        if items.is_empty() {
            return self.remove(name);
        }
        let array = ArrayNode(self.source_of(name), OnceCell::from(items));
        self.set(name, Value::List(self.arena().alloc(array)));
    }

    fn items(&self, name: &str) -> impl Iterator<Item = Value<'a>> + use<'a> {
        let items = if let Value::List(list) = self.get(name) { list.items() } else { &[] };
        items.iter().copied()
    }

    pub fn retain(&mut self, name: &'a str, keeps: impl FnMut(&Value<'a>) -> bool) {
        self.set_items(name, self.items(name).filter(keeps));
    }

    /// Adds an object for each seed to the array in the field `name`.
    pub fn append_objects<T>(
        &mut self,
        name: &'a str,
        seeds: impl Iterator<Item = T>,
        build: impl Fn(&mut Draft<'a>, T),
    ) {
        let (array, arena) = (self.source_of(name), self.arena());
        let id = array.view.schemas[array.id].inner.unwrap_or(SchemaId::ANY);
        let added = seeds.zip(self.items(name).count()..).map(|(seed, index)| {
            let path = arena.alloc(Path::Under(array.path, Step::Index(index)));
            let mut object = Draft::of(Value::Null, Source { id, path, ..array });
            build(&mut object, seed);
            object.finish()
        });
        self.set_items(name, self.items(name).chain(added));
    }

    /// As `edit`, but only once the object is read.
    pub fn edit_later(&mut self, name: &'a str, change: impl Fn(&mut Draft<'a>) + Copy + 'a) {
        let node = ObjectNode(self.source_of(name), OnceCell::new());
        let pending = PendingEdit { before: self.get(name), change, node };
        self.set(name, Value::Map(self.arena().alloc(pending)));
    }
}

struct PendingEdit<'a, F> {
    before: Value<'a>,
    change: F,
    node: ObjectNode<'a>,
}

impl<'a, F: Fn(&mut Draft<'a>)> PendingEdit<'a, F> {
    fn edited(&self) -> &ObjectNode<'a> {
        self.node.1.get_or_init(|| {
            let mut draft = Draft::of(self.before, self.node.0);
            (self.change)(&mut draft);
            draft.into_entries()
        });
        &self.node
    }
}

impl<'a, F: Fn(&mut Draft<'a>)> Map for PendingEdit<'a, F> {
    fn entries(&self) -> &[(Value<'_>, Value<'_>)] {
        self.edited().entries()
    }

    fn field(&self, name: &str) -> Option<Value<'_>> {
        self.edited().field(name)
    }

    fn path(&self) -> Option<&Path<'_>> {
        self.node.path()
    }
}
