//! The values of a rendering. They borrow from the data, the template and the arena.

use serde_json::Value as Json;

use crate::Fallible;
use crate::limits::Arena;

/// Tanka's objects have these Go methods, which would silently be missing keys here.
const TANKA_METHODS: &str =
    "APIVersion IsList Items Kind KindName Metadata String UnmarshalJSON UnmarshalYAML Verify";

pub type Entry<'a> = (&'a str, Value<'a>);

#[derive(Clone, Copy)]
pub enum Value<'a> {
    /// What an absent key gives. Its fields are missing too.
    Missing,
    /// A `null` in a map or a list. Asking for its field fails, but any pipeline turns it into
    /// `Missing`.
    Null,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    Text(&'a str),
    Array(&'a [Json]),
    Object(&'a serde_json::Map<String, Json>),
    /// The data or a constant, as a whole. In Tanka it has a Go type of its own, which has methods
    /// and prints as YAML.
    Whole(&'a serde_json::Map<String, Json>),
    List(&'a [Value<'a>], Elements),
    /// Sorted by key.
    Map(&'a [Entry<'a>], Elements),
}

/// Go's element type of a list or map that a function made.
#[derive(Clone, Copy, PartialEq)]
pub enum Elements {
    Any,
    Strings,
}

impl<'a> From<&'a Json> for Value<'a> {
    fn from(json: &'a Json) -> Self {
        match json {
            Json::Null => Value::Null,
            Json::Bool(boolean) => Value::Boolean(*boolean),
            Json::Number(number) => Value::Float(number.as_f64().unwrap_or_default()),
            Json::String(text) => Value::Text(text),
            Json::Array(items) => Value::Array(items),
            Json::Object(fields) => Value::Object(fields),
        }
    }
}

impl<'a> Value<'a> {
    pub fn whole(json: &'a Json) -> Self {
        json.as_object().map_or(json.into(), Value::Whole)
    }

    /// The value as an element of a list or a map, where nothing can be missing.
    pub fn stored(self) -> Self {
        if self.is_nil() { Value::Null } else { self }
    }

    pub fn is_nil(self) -> bool {
        matches!(self, Value::Missing | Value::Null)
    }

    pub fn is_list(self) -> bool {
        matches!(self, Value::Array(_) | Value::List(..))
    }

    pub fn is_map(self) -> bool {
        matches!(self, Value::Object(_) | Value::Whole(_) | Value::Map(..))
    }

    /// Whether sprig's functions on maps take it. They refuse the result of `split`.
    pub fn is_dictionary(self) -> bool {
        self.is_map() && !matches!(self, Value::Map(_, Elements::Strings))
    }

    pub fn is_true(self) -> bool {
        match self {
            Value::Boolean(boolean) => boolean,
            Value::Integer(integer) => integer != 0,
            Value::Float(float) => float != 0.0,
            _ => self.length().is_some_and(|length| length > 0),
        }
    }

    pub fn length(self) -> Option<usize> {
        match self {
            Value::Text(text) => Some(text.len()),
            Value::Array(items) => Some(items.len()),
            Value::Object(fields) | Value::Whole(fields) => Some(fields.len()),
            Value::List(items, _) => Some(items.len()),
            Value::Map(entries, _) => Some(entries.len()),
            _ => None,
        }
    }

    /// Go's name, which `printf` can put in the output.
    pub fn type_name(self) -> &'static str {
        match self {
            Value::Missing | Value::Null => "<nil>",
            Value::Boolean(_) => "bool",
            Value::Integer(_) => "int",
            Value::Float(_) => "float64",
            Value::Text(_) => "string",
            Value::List(_, Elements::Strings) => "[]string",
            Value::Array(_) | Value::List(..) => "[]interface {}",
            Value::Map(_, Elements::Strings) => "map[string]string",
            Value::Object(_) | Value::Whole(_) | Value::Map(..) => "map[string]interface {}",
        }
    }

    pub fn unexpected(self, expected: &str) -> String {
        let found = match self {
            Value::Missing => "a missing value",
            Value::Null => "null",
            _ => self.type_name(),
        };
        format!("expected {expected}, but got {found}")
    }

    pub fn get(self, key: &str) -> Option<Value<'a>> {
        match self {
            Value::Object(fields) | Value::Whole(fields) => fields.get(key).map(Value::from),
            Value::Map(entries, _) => {
                entries.binary_search_by_key(&key, |entry| entry.0).ok().map(|at| entries[at].1)
            }
            _ => None,
        }
    }

    /// What `.name` gives.
    pub fn field(self, name: &str) -> Fallible<Value<'a>> {
        match self {
            Value::Whole(_) if TANKA_METHODS.split(' ').any(|method| method == name) => {
                Err(format!(
                    "jitsonnet lacks Tanka's method `{name}`; \
                 use fields such as `.kind` and `.metadata.name`"
                ))
            }
            _ if self.is_map() => Ok(self.get(name).unwrap_or(Value::Missing)),
            _ => Err(self.unexpected(&format!("a map with the field `{name}`"))),
        }
    }

    pub fn items(self, arena: &'a Arena) -> Fallible<&'a [Value<'a>]> {
        match self {
            Value::Array(items) => Ok(arena.collect(&mut items.iter().map(Value::from))?),
            Value::List(items, _) => arena.spend(items.len()).map(|()| items),
            _ => Err(self.unexpected("a list")),
        }
    }

    /// Sorted by key.
    pub fn entries(self, arena: &'a Arena) -> Fallible<&'a [Entry<'a>]> {
        match self {
            Value::Object(fields) | Value::Whole(fields) => {
                sorted(&mut fields.iter().map(|(key, value)| (key.as_str(), value.into())), arena)
            }
            Value::Map(entries, _) => arena.spend(entries.len()).map(|()| entries),
            _ => Err(self.unexpected("a map")),
        }
    }
}

/// Sorts by key, and keeps the order of equal keys. All sorting goes through here, as each use of
/// `sort` adds kilobytes to every executable.
pub fn sorted<'a>(
    entries: &mut dyn Iterator<Item = Entry<'a>>,
    arena: &'a Arena,
) -> Fallible<&'a [Entry<'a>]> {
    let entries = arena.collect(entries)?;
    arena.spend_bytes(entries.iter().map(|entry| entry.0.len()).sum())?;
    entries.sort_by_key(|entry| entry.0);
    Ok(entries)
}
