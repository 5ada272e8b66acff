//! An object while it is being opened, when its defaults are filled in.

use std::cell::OnceCell;

use bumpalo::Bump;
use bumpalo::collections::Vec;
use jitsonnet_cel::{Path, Step, Value, is_same_name};

use super::node::{ArrayNode, Entry, ObjectNode, Source, name_of, put_in_order};
use crate::json::Json;
use crate::scalar::in_arena;
use crate::schema::{Presence, Schema, SchemaId, Shape};

pub struct Draft<'a> {
    source: Source<'a>,
    pub(super) entries: Vec<'a, Entry<'a>>,
}

/// Whether Go's `omitempty` leaves `value` out. `json` is its text.
fn is_zero(value: Value, json: Json) -> bool {
    match value {
        Value::Bool(value) => !value,
        Value::Int(number) => number == 0,
        Value::String(text) => text.is_empty(),
        Value::List(_) | Value::Map(_) => json.is_empty(),
        _ => false,
    }
}

impl<'a> Draft<'a> {
    pub(super) fn open(source: Source<'a>) -> Draft<'a> {
        let Source { view, mut json, id, path } = source;
        let (schema, arena) = (&view.schemas[id], view.arena);
        let room = if schema.properties.is_empty() { 4 } else { schema.properties.len().min(10) };
        let mut draft = Draft { source, entries: Vec::with_capacity_in(room, arena) };
        json.token();
        while let Some(name) = json.next_name() {
            let name = in_arena(name.text(), arena);
            let (property, start) = (schema.property(name), json);
            let path = Path::Under(path, Step::Field(name));
            let inner = property.map(|own| own.schema).or(schema.inner).unwrap_or(SchemaId::ANY);
            let mut value = view.read(&mut json, inner, || path);
            let is_kept = match (value, property) {
                (Value::Null, Some(_)) => view.schemas[inner].is_nullable && view.retype.is_none(),
                (Value::Null, None) => {
                    value = view.instead_of_null(id, path);
                    schema.is_go || view.schemas[inner].is_nullable || !matches!(value, Value::Null)
                }
                (_, Some(own)) => own.presence != Presence::UnlessZero || !is_zero(value, start),
                (_, None) => true,
            };
            if is_kept {
                draft.entries.push((Value::String(name), value));
            }
        }
        draft.add_implied(schema);
        if schema.name.is_some()
            && let Some(defaults) = view.defaults.get(&id)
        {
            defaults(&mut draft);
        }
        draft
    }

    fn add_implied(&mut self, schema: &'a Schema) {
        let Source { view, json, .. } = self.source;
        for property in schema.implied.iter().map(|&position| &schema.properties[position]) {
            let (name, id) = (&*property.name, property.schema);
            // A rule does not see a null that the field may hold, but it is not defaulted either.
            let holds_null = || view.schemas[id].is_nullable && json.get(name).is_some();
            if self.position(name).is_some() || holds_null() {
                continue;
            }
            let value = match (&property.default, property.presence) {
                (Some(default), _) => view.read_text(default, id, self.path_of(name)),
                (_, Presence::OrZero) => view.zero(id, self.path_of(name)),
                _ => Value::Null,
            };
            self.entries.push((Value::String(name), value));
        }
    }

    /// Reopens `value`, whose own defaults have been filled in. Anything but an object is empty.
    pub(super) fn of(value: Value<'a>, source: Source<'a>) -> Draft<'a> {
        let Value::Map(map) = value else {
            return Draft::open(Source { json: Json::trusted("{}"), ..source });
        };
        let mut entries = Vec::with_capacity_in(map.entries().len() + 4, source.view.arena);
        entries.extend_from_slice(map.entries());
        Draft { source, entries }
    }

    pub(super) fn into_entries(mut self) -> &'a [Entry<'a>] {
        put_in_order(&mut self.entries);
        self.entries.into_bump_slice()
    }

    /// Opens the root of an object, for what the server does to it on a create.
    pub fn root(view: &'a super::View<'a>, json: Json<'a>, id: SchemaId) -> Draft<'a> {
        Draft::open(Source { view, json, id, path: &Path::Root })
    }

    pub fn finish(self) -> Value<'a> {
        let source = self.source;
        Value::Map(source.view.arena.alloc(ObjectNode(source, OnceCell::from(self.into_entries()))))
    }

    pub fn arena(&self) -> &'a Bump {
        self.source.view.arena
    }

    pub fn path(&self) -> &'a Path<'a> {
        self.source.path
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.entries.iter().position(|entry| is_same_name(name_of(entry), name))
    }

    fn path_of(&self, name: &'a str) -> Path<'a> {
        Path::Under(self.source.path, Step::Field(name))
    }

    pub(super) fn source_of(&self, name: &'a str) -> Source<'a> {
        let Source { view, id, .. } = self.source;
        let id = view.schemas[id].of_field(name).unwrap_or(SchemaId::ANY);
        Source { id, path: view.arena.alloc(self.path_of(name)), ..self.source }
    }

    /// It is null if the field is absent.
    pub fn get(&self, name: &str) -> Value<'a> {
        self.position(name).map_or(Value::Null, |position| self.entries[position].1)
    }

    pub fn has(&self, name: &str) -> bool {
        !matches!(self.get(name), Value::Null)
    }

    pub fn set(&mut self, name: &'a str, value: Value<'a>) {
        match self.position(name) {
            Some(position) => self.entries[position].1 = value,
            None => self.entries.push((Value::String(name), value)),
        }
    }

    /// `json` must be valid. It gets defaults of its own.
    pub fn set_json(&mut self, name: &'a str, json: &'a str) {
        let Source { view, id, path, .. } = self.source_of(name);
        self.set(name, view.read_text(json, id, *path));
    }

    /// A null `value` changes nothing.
    pub fn set_default(&mut self, name: &'a str, value: Value<'a>) {
        if !self.has(name) && !matches!(value, Value::Null) {
            self.set(name, value);
        }
    }

    pub fn remove(&mut self, name: &str) {
        if let Some(position) = self.position(name) {
            self.entries.remove(position);
        }
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = (&'a str, &mut Value<'a>)> {
        self.entries.iter_mut().map(|entry| (name_of(entry), &mut entry.1))
    }

    /// Changes the object in the field `name`, which is made if it is absent.
    pub fn edit(&mut self, name: &'a str, change: impl FnOnce(&mut Draft<'a>)) {
        let mut part = Draft::of(self.get(name), self.source_of(name));
        change(&mut part);
        self.set(name, part.finish());
    }

    /// Changes each object of the array in the field `name`, if there is one.
    pub fn edit_each(&mut self, name: &'a str, mut change: impl FnMut(&mut Draft<'a>)) {
        let Value::List(list) = self.get(name) else { return };
        let (source, arena) = (self.source_of(name), self.arena());
        let schema = &source.view.schemas[source.id];
        let id = schema.inner.filter(|_| schema.shape == Shape::Array).unwrap_or(SchemaId::ANY);
        let items = list.items().iter().enumerate().map(|(index, &item)| {
            let path = arena.alloc(Path::Under(source.path, Step::Index(index)));
            let mut part = Draft::of(item, Source { id, path, ..source });
            change(&mut part);
            part.finish()
        });
        let items = Vec::from_iter_in(items, arena).into_bump_slice();
        self.set(name, Value::List(arena.alloc(ArrayNode(source, OnceCell::from(items)))));
    }
}
