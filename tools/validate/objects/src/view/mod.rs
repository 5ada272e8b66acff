//! An object as the server holds it, read from its JSON text only as far as anyone looks.
//!
//! A container is opened when one of its parts is first read. Its scalars then become values, its
//! defaults are filled in, and the containers in it stay closed.

mod draft;
mod edits;
mod node;

use std::cell::OnceCell;

use bumpalo::Bump;
pub use draft::Draft;
use jitsonnet_cel::{Path, Value};
use node::{ArrayNode, ObjectNode, Source};
use rustc_hash::FxHashMap;

use crate::json::{Json, Token};
use crate::scalar;
use crate::schema::{SchemaId, Schemas, Shape};

/// What the server's code fills in for one Go type.
pub type Defaults = fn(&mut Draft);

/// What every part of one view shares.
pub struct View<'a> {
    pub arena: &'a Bump,
    pub schemas: &'a Schemas,
    pub defaults: &'a FxHashMap<SchemaId, Defaults>,
    /// It shows the object that is being judged, so its parts tell CEL their paths.
    pub is_subject: bool,
    /// Gives a custom resource's scalars the types that its rules see.
    pub retype: Option<for<'v> fn(Value<'v>, &crate::schema::Schema, &'v Bump) -> Value<'v>>,
}

impl<'a> View<'a> {
    /// Moves `json` past the value. `path` is called only for a container.
    #[inline]
    pub fn read(
        &'a self,
        json: &mut Json<'a>,
        id: SchemaId,
        path: impl FnOnce() -> Path<'a>,
    ) -> Value<'a> {
        let (start, schema) = (*json, &self.schemas[id]);
        let token = json.token();
        if !matches!(token, Token::Array | Token::Object) {
            let value = scalar::value(token, schema, self.arena);
            return self.retype.map_or(value, |retype| retype(value, schema, self.arena));
        }
        json.leave();
        let source = Source { view: self, json: start, id, path: self.arena.alloc(path()) };
        match token {
            Token::Array => Value::List(self.arena.alloc(ArrayNode(source, OnceCell::new()))),
            _ => Value::Map(self.arena.alloc(ObjectNode(source, OnceCell::new()))),
        }
    }

    /// `json` must be valid.
    pub fn read_text(&'a self, json: &'a str, id: SchemaId, path: Path<'a>) -> Value<'a> {
        self.read(&mut Json::trusted(json), id, || path)
    }

    /// The zero value of a Go type.
    fn zero(&'a self, id: SchemaId, path: Path<'a>) -> Value<'a> {
        let schema = &self.schemas[id];
        match schema.shape {
            Shape::Bool => Value::Bool(false),
            Shape::Int32 | Shape::Int64 | Shape::IntOrString => Value::Int(0),
            Shape::Number => Value::Double(0.0),
            Shape::String => Value::String(""),
            Shape::Quantity => Value::String("0"),
            Shape::Object if schema.inner.is_none() => self.read_text("{}", id, path),
            _ => Value::Null,
        }
    }

    /// What stands for a null among the items or the values of `container`.
    fn instead_of_null(&'a self, container: SchemaId, path: Path<'a>) -> Value<'a> {
        let container = &self.schemas[container];
        let id = container.inner.unwrap_or(SchemaId::ANY);
        match &container.inner_default {
            _ if container.is_go => self.zero(id, path),
            Some(default) if !self.schemas[id].is_nullable => self.read_text(default, id, path),
            _ => Value::Null,
        }
    }
}
