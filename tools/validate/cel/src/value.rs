//! Values. They own nothing: each borrows from the host's data, a program or an arena.

use std::net::IpAddr;

use bumpalo::Bump;
use jitsonnet_formats::ip::Cidr;
use jitsonnet_formats::{Quantity, Url, Version};

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(&'a str),
    Bytes(&'a [u8]),
    /// Nanoseconds.
    Duration(i64),
    /// Since 1970, in UTC.
    Timestamp {
        seconds: i64,
        nanoseconds: u32,
    },
    List(&'a dyn List),
    Map(&'a dyn Map),
    Optional(Option<&'a Value<'a>>),
    /// A type, by its name.
    Type(&'a str),
    Quantity(&'a Quantity),
    Url(&'a Url<'a>),
    Ip(&'a IpAddr),
    Cidr(&'a Cidr),
    Version(&'a Version<'a>),
    /// A format of strings, by its name.
    Format(&'a str),
}

const _: () = assert!(size_of::<Value>() == 3 * size_of::<usize>());

impl<'a> Value<'a> {
    pub fn optional(arena: &'a Bump, value: Option<Value<'a>>) -> Self {
        Value::Optional(value.map(|value| &*arena.alloc(value)))
    }

    /// The name that CEL's `type` gives.
    pub fn type_name(&self) -> &'static str {
        match self {
            Value::Null => "null_type",
            Value::Bool(_) => "bool",
            Value::Int(_) => "int",
            Value::Uint(_) => "uint",
            Value::Double(_) => "double",
            Value::String(_) => "string",
            Value::Bytes(_) => "bytes",
            Value::Duration(_) => "google.protobuf.Duration",
            Value::Timestamp { .. } => "google.protobuf.Timestamp",
            Value::List(_) => "list",
            Value::Map(_) => "map",
            Value::Optional(_) => "optional_type",
            Value::Type(_) => "type",
            Value::Quantity(_) => "kubernetes.Quantity",
            Value::Url(_) => "kubernetes.URL",
            Value::Ip(_) => "net.IP",
            Value::Cidr(_) => "net.CIDR",
            Value::Version(_) => "kubernetes.Semver",
            Value::Format(_) => "kubernetes.NamedFormat",
        }
    }
}

/// `==` for names, which are mostly too short to be worth a call of `memcmp`.
#[inline(always)]
pub fn is_same_name(left: &str, right: &str) -> bool {
    #[inline(always)]
    fn same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        left.first_chunk::<N>() == right.first_chunk()
            && left.last_chunk::<N>() == right.last_chunk()
    }
    let (left, right) = (left.as_bytes(), right.as_bytes());
    left.len() == right.len()
        && match left.len() {
            4..8 => same_ends::<4>(left, right),
            8..16 => same_ends::<8>(left, right),
            16..=32 => same_ends::<16>(left, right),
            _ => left == right,
        }
}

/// A host's list need not find its items until they are asked for.
pub trait List {
    fn items(&self) -> &[Value<'_>];

    /// Whether `==` ignores the order, as it does for a custom resource's sets and keyed lists.
    fn is_unordered(&self) -> bool {
        false
    }
}

/// A map, or an object with fields.
pub trait Map {
    /// The keys are distinct.
    fn entries(&self) -> &[(Value<'_>, Value<'_>)];

    /// The value whose key is a string.
    fn field(&self, name: &str) -> Option<Value<'_>>;

    /// Where the map is, if it is part of the object that is being judged.
    fn path(&self) -> Option<&Path<'_>> {
        None
    }
}

/// The way from an object's root to one of its parts, last step first.
#[derive(Clone, Copy)]
pub enum Path<'a> {
    Root,
    Under(&'a Path<'a>, Step<'a>),
}

#[derive(Clone, Copy)]
pub enum Step<'a> {
    Field(&'a str),
    Index(usize),
}
