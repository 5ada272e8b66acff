//! Values. They own nothing: each borrows from the host's data, a program or an arena.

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
