//! The server's strict decoding: unknown fields, repeated fields and wrong types.
//!
//! This is one pass over the text, which builds nothing.

use std::borrow::Cow;

use jitsonnet_cel::{Path, Step};
use jitsonnet_runtime::closest_name;
use rustc_hash::FxHashSet;

use crate::fault::{Fault, Faults, owned_path, shown};
use crate::json::{Json, Token};
use crate::scalar;
use crate::schema::{Schema, SchemaId, Schemas, Shape};

/// Everything that walks an object relies on this limit for its stack.
const DEEPEST: usize = 500;

pub struct Decoder<'a> {
    pub schemas: &'a Schemas,
    pub faults: &'a mut Faults,
    /// The object is a Secret.
    pub hides_values: bool,
    /// The server drops a custom resource's `status` before it looks at its types.
    pub drops_status: bool,
}

#[derive(Clone, Copy)]
struct Position<'a> {
    path: &'a Path<'a>,
    depth: usize,
    checks_types: bool,
}

/// The names that an object has had so far.
#[derive(Default)]
struct Seen<'t> {
    /// A bit for each of the first properties.
    properties: u128,
    /// A map's keys are mostly sorted, and while they are the latest stands for them all.
    latest: Option<Cow<'t, str>>,
    unsorted: Option<FxHashSet<Cow<'t, str>>>,
}

impl<'t> Seen<'t> {
    /// `object` is at its start, and `index` counts the members before this one.
    #[inline]
    #[expect(clippy::ptr_arg, reason = "a borrowed name is kept without a copy")]
    fn repeats(
        &mut self,
        name: &Cow<'t, str>,
        property: Option<usize>,
        object: Json<'t>,
        index: usize,
    ) -> bool {
        if let Some(bit) = property.and_then(|position| 1u128.checked_shl(position as u32)) {
            let before = self.properties;
            self.properties |= bit;
            return before & bit != 0;
        }
        if self.unsorted.is_none() && self.latest.as_ref().is_none_or(|latest| latest < name) {
            self.latest = Some(name.clone());
            return false;
        }
        let earlier = || object.members().take(index).map(|(name, _)| name).collect();
        !self.unsorted.get_or_insert_with(earlier).insert(name.clone())
    }
}

impl Decoder<'_> {
    /// Gives the object's text.
    pub fn check<'t>(&mut self, start: Json<'t>, schema: SchemaId) -> &'t str {
        let mut json = start;
        self.value(&mut json, schema, Position { path: &Path::Root, depth: 0, checks_types: true });
        start.text_until(json)
    }

    #[inline]
    fn value(&mut self, json: &mut Json, id: SchemaId, position: Position) {
        let (schema, start) = (&self.schemas[id], *json);
        let token = json.token();
        match (token, schema.shape) {
            (Token::String(_), Shape::String) | (Token::Null, _) => {}
            (Token::Object | Token::Array, _) if position.depth == DEEPEST => {
                json.leave();
                let message = format!("is nested deeper than the limit of {DEEPEST} levels");
                self.faults.add(position.path, message);
            }
            (Token::Object, Shape::Object | Shape::Any) => {
                self.object(json, start, schema, position);
            }
            (Token::Array, Shape::Array | Shape::Any) => self.array(json, schema, position),
            _ => {
                if let Token::Object | Token::Array = token {
                    json.leave();
                }
                if position.checks_types && !scalar::fits(token, schema) {
                    self.refuse(token, schema, position.path);
                }
            }
        }
    }

    fn object<'t>(&mut self, json: &mut Json<'t>, start: Json<'t>, schema: &Schema, at: Position) {
        let (mut seen, mut index) = (Seen::default(), 0);
        while let Some(name) = json.next_name() {
            let name = name.text();
            let (path, property) =
                (&Path::Under(at.path, Step::Field(&name)), schema.position(&name));
            if seen.repeats(&name, property, start, index) {
                self.faults.add(path, "is given twice");
            }
            index += 1;
            let is_dropped = self.drops_status && at.depth == 0 && name == "status";
            let inner = Position {
                path,
                depth: at.depth + 1,
                checks_types: at.checks_types && !is_dropped,
            };
            let known = property.map(|position| schema.properties[position].schema);
            match known.or(schema.inner) {
                Some(id) => self.value(json, id, inner),
                None if schema.keeps_unknown_fields => self.value(json, SchemaId::ANY, inner),
                None => {
                    json.skip();
                    self.unknown(&name, schema, path);
                }
            }
        }
    }

    fn array(&mut self, json: &mut Json, schema: &Schema, at: Position) {
        let id = schema.inner.unwrap_or(SchemaId::ANY);
        let items = &self.schemas[id];
        let takes_null =
            items.is_go || items.is_nullable || schema.inner_default.is_some() || !at.checks_types;
        let mut index = 0;
        while json.next_item() {
            let path = &Path::Under(at.path, Step::Index(index));
            if !takes_null && items.shape != Shape::Any && matches!(json.peek(), Token::Null) {
                self.refuse(Token::Null, items, path);
            }
            self.value(json, id, Position { path, depth: at.depth + 1, ..at });
            index += 1;
        }
    }

    #[cold]
    fn unknown(&mut self, name: &str, schema: &Schema, path: &Path) {
        if self.faults.is_full() {
            return;
        }
        let known = schema.properties.iter().map(|property| &*property.name);
        let help = self.place_further_in(name, schema).or_else(|| closest_name(name, known));
        let (path, message) = (owned_path(path), "unknown field".to_owned());
        self.faults.push(Fault { path, message, help, is_of_name: true });
    }

    /// A field is often given a level or two too high.
    fn place_further_in(&self, name: &str, schema: &Schema) -> Option<String> {
        let mut level = vec![(String::new(), schema)];
        for _ in 0..3 {
            let parts = level.iter().flat_map(|(way, schema)| {
                let parts = schema.properties.iter().filter(|part| &*part.name != "status");
                parts.map(move |part| (format!("{way}{}.", part.name), &self.schemas[part.schema]))
            });
            level = parts.collect();
            let mut homes = level.iter().filter(|(_, schema)| schema.position(name).is_some());
            if let Some((way, _)) = homes.next() {
                return homes.next().is_none().then(|| format!("did you mean `{way}{name}`?"));
            }
        }
        None
    }

    #[cold]
    fn refuse(&mut self, token: Token, schema: &Schema, path: &Path) {
        let found = match token {
            Token::Null => "null".to_owned(),
            Token::Array => "an array".to_owned(),
            Token::Object => "an object".to_owned(),
            Token::Bool(_) if self.hides_values => "a boolean".to_owned(),
            Token::Number(_) if self.hides_values => "a number".to_owned(),
            Token::String(_) if self.hides_values => "other text".to_owned(),
            Token::Bool(value) => value.to_string(),
            Token::Number(text) => format!("the number {text:.80}"),
            Token::String(text) => format!("the string {}", shown(&text.text())),
        };
        let help = match (schema.shape, token) {
            (Shape::String, Token::Bool(_) | Token::Number(_)) => Some("put it in quotes"),
            (Shape::Bytes, Token::String(_)) if self.hides_values => {
                Some("encode it, or give it under `stringData`")
            }
            _ => None,
        };
        let message = format!("expected {}, but found {found}", scalar::described(schema.shape));
        self.faults.add_with_help(path, message, help.map(str::to_owned));
    }
}
