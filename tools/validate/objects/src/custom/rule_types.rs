//! The types that a custom resource's rules see.

use bumpalo::Bump;
use jitsonnet_cel::{Type, Value};
use jitsonnet_formats::openapi;
use rustc_hash::FxHashMap;

use crate::scalar::decode_base64;
use crate::schema::{Schema, SchemaId, Schemas, Shape};

const KEYWORDS: [&str; 21] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "false",
    "for",
    "function",
    "if",
    "import",
    "in",
    "let",
    "loop",
    "namespace",
    "null",
    "package",
    "return",
    "true",
    "var",
    "void",
    "while",
];

/// A scalar as a rule sees it, which goes by the schema where a policy goes by the JSON.
pub fn retype<'a>(value: Value<'a>, schema: &Schema, arena: &'a Bump) -> Value<'a> {
    let time = |(seconds, nanoseconds)| Value::Timestamp { seconds, nanoseconds };
    let retyped = match (value, schema.shape, schema.format.as_deref()) {
        (Value::Int(number), Shape::Number, _) => Some(Value::Double(number as f64)),
        (Value::Double(number), Shape::Int32 | Shape::Int64, _) => Some(Value::Int(number as i64)),
        (Value::String(text), Shape::String, Some(format)) => match format {
            "byte" => decode_base64(text).map(|bytes| Value::Bytes(arena.alloc_slice_copy(&bytes))),
            "duration" => openapi::duration(text).map(Value::Duration),
            "date" => openapi::date(text).map(time),
            "date-time" => openapi::date_time(text).map(time),
            _ => None,
        },
        _ => None,
    };
    retyped.unwrap_or(value)
}

/// The ways in which a rule can write a field's name.
fn spellings(name: &str) -> Vec<String> {
    if KEYWORDS.contains(&name) {
        return vec![format!("__{name}__"), name.to_owned()];
    }
    let escapes = [("__", "underscores"), (".", "dot"), ("-", "dash"), ("/", "slash")];
    let escape = |name: String, (text, word)| name.replace(text, &format!("__{word}__"));
    vec![escapes.into_iter().fold(name.to_owned(), escape)]
}

/// The types of the schemas that have been asked for. A rule cannot read one that has none.
#[derive(Default)]
pub struct Types(FxHashMap<SchemaId, Option<Type>>);

impl Types {
    pub fn of(&mut self, schemas: &Schemas, id: SchemaId) -> Option<Type> {
        if let Some(known) = self.0.get(&id) {
            return known.clone();
        }
        // A schema that holds itself finds this.
        self.0.insert(id, None);
        let found = self.work_out(schemas, id);
        self.0.insert(id, found.clone());
        found
    }

    fn work_out(&mut self, schemas: &Schemas, id: SchemaId) -> Option<Type> {
        let schema = &schemas[id];
        Some(match (schema.shape, schema.inner, schema.format.as_deref()) {
            (Shape::IntOrString, ..) => Type::Dyn,
            (Shape::Bool, ..) => Type::Bool,
            (Shape::Int32 | Shape::Int64, ..) => Type::Int,
            (Shape::Number, ..) => Type::Double,
            (Shape::String, _, Some("byte")) => Type::Bytes,
            (Shape::String, _, Some("duration")) => Type::Duration,
            (Shape::String, _, Some("date" | "date-time")) => Type::Timestamp,
            (Shape::String, ..) => Type::String,
            (Shape::Array, Some(items), _) => Type::list(self.of(schemas, items)?),
            (Shape::Object, Some(values), _) if values != SchemaId::ANY => {
                Type::map(Type::String, self.of(schemas, values)?)
            }
            (Shape::Object, ..) => {
                Type::object(&format!("object{}", id.0), self.fields(schemas, schema))
            }
            _ => return None,
        })
    }

    fn fields(&mut self, schemas: &Schemas, schema: &Schema) -> Vec<(String, Type)> {
        let mut fields = Vec::new();
        for property in &schema.properties {
            let found = if schema.is_resource && &*property.name == "metadata" {
                self.metadata(schemas, schema)
            } else {
                self.of(schemas, property.schema)
            };
            let Some(found) = found else { continue };
            fields.extend(spellings(&property.name).into_iter().map(|name| (name, found.clone())));
        }
        fields
    }

    /// A rule sees only the names, unless the schema lists both of them and more.
    fn metadata(&mut self, schemas: &Schemas, resource: &Schema) -> Option<Type> {
        const NAMES: [&str; 2] = ["name", "generateName"];
        let lists_names =
            |&own: &SchemaId| NAMES.iter().all(|name| schemas[own].position(name).is_some());
        match resource.own_metadata.filter(lists_names) {
            Some(own) => self.of(schemas, own),
            None => {
                Some(Type::object("metadata", NAMES.map(|name| (name.to_owned(), Type::String))))
            }
        }
    }
}
