//! A checked expression, in the form that is evaluated.

use std::sync::Arc;

use jitsonnet_stdlib::natives::Pattern;

use crate::library::Function;
use crate::types::Type;
use crate::value::Value;

/// An expression that is ready to run in the environment that compiled it.
pub struct Program {
    pub(crate) root: Node,
    pub(crate) result_type: Type,
    /// How many slots its loops and constants need.
    pub(crate) slots: usize,
    /// How deep its evaluation recurses, through the variables that it reads too.
    pub(crate) depth: usize,
    pub(crate) inputs: Vec<Arc<str>>,
}

impl Program {
    pub fn result_type(&self) -> &Type {
        &self.result_type
    }

    /// Whether it names the input, itself or through a variable.
    pub fn uses(&self, input: &str) -> bool {
        self.inputs.iter().any(|used| **used == *input)
    }
}

/// A position among the values that a running program holds.
pub type Slot = usize;

pub enum Node {
    Constant(Constant),
    Access(Box<Access>),
    List(Box<Literal<Node>>),
    Map(Box<Literal<(Node, Node)>>),
    /// A constant list or map in a loop, which is built on the first round.
    Once(Slot, Box<Node>),
    /// A test that reads only the steady field.
    Steady(Box<Node>),
    Not(Box<Node>),
    /// `||` if the verdict that decides it is true, and `&&` if it is false.
    Logic {
        decisive: bool,
        terms: Box<[Node]>,
    },
    Equal {
        is_negated: bool,
        sides: Box<[Node; 2]>,
    },
    Among(Box<Among>),
    Conditional(Box<[Node; 3]>),
    /// `or`, or `orValue` if it unwraps.
    Fallback {
        unwraps: bool,
        sides: Box<[Node; 2]>,
    },
    /// `optMap`, or `optFlatMap` if it does not wrap.
    MapOptional {
        slot: Slot,
        wraps: bool,
        sides: Box<[Node; 2]>,
    },
    Call(Box<Call>),
    Loop(Box<Loop>),
}

/// A `Value` cannot be shared between threads, so a program holds these.
#[derive(Clone)]
pub enum Constant {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Box<str>),
    Bytes(Box<[u8]>),
    Duration(i64),
    Timestamp(i64, u32),
    Type(Box<str>),
}

impl Constant {
    pub fn of(value: Value) -> Option<Constant> {
        Some(match value {
            Value::Null => Constant::Null,
            Value::Bool(truth) => Constant::Bool(truth),
            Value::Int(number) => Constant::Int(number),
            Value::Uint(number) => Constant::Uint(number),
            Value::Double(number) => Constant::Double(number),
            Value::String(text) => Constant::String(text.into()),
            Value::Bytes(bytes) => Constant::Bytes(bytes.into()),
            Value::Duration(nanoseconds) => Constant::Duration(nanoseconds),
            Value::Timestamp { seconds, nanoseconds } => Constant::Timestamp(seconds, nanoseconds),
            Value::Type(name) => Constant::Type(name.into()),
            _ => return None,
        })
    }

    #[inline]
    pub fn value(&self) -> Value<'_> {
        match *self {
            Constant::Null => Value::Null,
            Constant::Bool(truth) => Value::Bool(truth),
            Constant::Int(number) => Value::Int(number),
            Constant::Uint(number) => Value::Uint(number),
            Constant::Double(number) => Value::Double(number),
            Constant::String(ref text) => Value::String(text),
            Constant::Bytes(ref bytes) => Value::Bytes(bytes),
            Constant::Duration(nanoseconds) => Value::Duration(nanoseconds),
            Constant::Timestamp(seconds, nanoseconds) => Value::Timestamp { seconds, nanoseconds },
            Constant::Type(ref name) => Value::Type(name),
        }
    }
}

/// `in` with a list of constants.
pub struct Among {
    pub item: Node,
    /// Sorted by `string_rank`.
    pub strings: Vec<Box<str>>,
    pub others: Vec<Constant>,
}

/// An order in which most comparisons end at the lengths.
pub fn string_rank(text: &str) -> (usize, &str) {
    (text.len(), text)
}

/// A list or a map that is written out.
pub struct Literal<Element> {
    /// Each with whether it is an optional, which is left out if it is empty.
    pub elements: Vec<(Element, bool)>,
    /// The server builds such a literal once, and charges nothing for it.
    pub is_constant: bool,
}

/// A name or an expression, and all the fields and indexes that follow it.
pub struct Access {
    pub base: Base,
    pub selectors: Vec<Selector>,
    /// Whether this is `has`, which asks if the last selector finds anything.
    pub is_test: bool,
    /// Apart from that of the selectors.
    pub cost: u64,
}

pub enum Base {
    Input(usize),
    Local(Slot),
    Variable(usize),
    Unknown(&'static str),
    Computed(Node),
}

pub struct Selector {
    pub key: Key,
    pub is_optional: bool,
}

pub enum Key {
    Field(Box<str>),
    /// An index, or a field whose name is that of an unknown one.
    Computed(Node),
}

pub struct Call {
    pub name: Box<str>,
    pub function: Function,
    /// The receiver comes first.
    pub arguments: Box<[Node]>,
    /// The second argument, if it is a constant regular expression.
    pub pattern: Option<Pattern>,
}

/// One of the macros that go through a list or a map.
pub struct Loop {
    pub kind: LoopKind,
    pub range: Node,
    /// Holds each item or key. With two variables it holds the index or key, and the next slot holds the value.
    pub slot: Slot,
    pub has_two_variables: bool,
    pub filter: Option<Node>,
    pub body: Node,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LoopKind {
    All,
    Exists,
    ExistsOne,
    /// `map`, `filter` and `transformList`.
    List,
    /// `transformMap`.
    MapValues,
    /// `transformMapEntry`.
    MapEntries,
    SortBy,
}

impl Node {
    pub fn is_constant(&self) -> bool {
        match self {
            Node::Constant(_) | Node::Once(..) => true,
            Node::List(list) => list.is_constant,
            Node::Map(map) => map.is_constant,
            _ => false,
        }
    }

    pub fn without_slot(&self) -> &Node {
        if let Node::Once(_, literal) = self { literal } else { self }
    }

    pub fn access(base: Base, cost: u64) -> Node {
        Node::Access(Box::new(Access { base, selectors: Vec::new(), is_test: false, cost }))
    }
}
