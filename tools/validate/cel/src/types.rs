//! The types that the checker gives to expressions.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// Any value. What is done with it is checked when the expression runs.
    Dyn,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    Generic(Generic, Arc<[Type]>),
    Object(Arc<Object>),
    /// A type of one of Kubernetes' libraries, such as `Quantity`.
    Opaque(&'static str),
    /// A type that the checker has yet to infer. No program has one as its result.
    Unsolved(usize),
}

/// A type that takes other types as parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Generic {
    List,
    Map,
    Optional,
    Type,
}

/// Objects of one name are one type.
#[derive(Debug)]
pub struct Object {
    name: String,
    pub(crate) fields: FxHashMap<String, Type>,
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Type {
    pub fn list(item: Type) -> Type {
        Type::Generic(Generic::List, Arc::new([item]))
    }

    pub fn map(key: Type, value: Type) -> Type {
        Type::Generic(Generic::Map, Arc::new([key, value]))
    }

    pub fn optional(value: Type) -> Type {
        Type::Generic(Generic::Optional, Arc::new([value]))
    }

    /// Selecting any other field is a compile error. At run time an object is a map.
    pub fn object(name: &str, fields: impl IntoIterator<Item = (String, Type)>) -> Type {
        Type::Object(Arc::new(Object {
            name: name.to_owned(),
            fields: fields.into_iter().collect(),
        }))
    }

    /// The type of a value that is itself a type, such as `int`.
    pub(crate) fn of_type(named: Type) -> Type {
        Type::Generic(Generic::Type, Arc::new([named]))
    }

    pub(crate) fn parameters(&self, wanted: Generic) -> Option<&[Type]> {
        match self {
            Type::Generic(generic, parameters) if *generic == wanted => Some(parameters),
            _ => None,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Type::Dyn | Type::Unsolved(_) => "dyn",
            Type::Null => "null",
            Type::Bool => "bool",
            Type::Int => "int",
            Type::Uint => "uint",
            Type::Double => "double",
            Type::String => "string",
            Type::Bytes => "bytes",
            Type::Duration => "duration",
            Type::Timestamp => "timestamp",
            Type::Object(object) => &object.name,
            Type::Opaque(name) => name,
            Type::Generic(generic, parameters) => {
                let parameters: Vec<_> = parameters.iter().map(Type::to_string).collect();
                return write!(
                    out,
                    "{}({})",
                    format!("{generic:?}").to_lowercase(),
                    parameters.join(", ")
                );
            }
        })
    }
}
