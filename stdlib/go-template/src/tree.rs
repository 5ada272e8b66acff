//! A parsed template.

use crate::functions::Function;
use crate::value::Value;

pub enum Node {
    Text(String),
    Action(Pipeline),
    /// An `if`, or a `with`, which also moves the dot. The `else if` branches lie side by side, so
    /// that a long chain does not count as nesting.
    Choice {
        moves_dot: bool,
        branches: Vec<(Pipeline, Vec<Node>)>,
        otherwise: Vec<Node>,
    },
    Range {
        over: Pipeline,
        body: Vec<Node>,
        otherwise: Vec<Node>,
    },
    Break,
    Continue,
}

pub struct Pipeline {
    pub offset: usize,
    /// The names before `:=`, or before `=` if `assigns`.
    pub variables: Vec<String>,
    pub assigns: bool,
    pub commands: Vec<Command>,
}

pub struct Command {
    pub head: Operand,
    pub arguments: Vec<Operand>,
}

/// A term and the fields to follow from it, such as `$x.a.b`.
pub struct Operand {
    pub offset: usize,
    pub term: Term,
    pub fields: Vec<String>,
}

pub enum Term {
    Dot,
    Variable(String),
    Text(String),
    /// A number, a boolean or `nil`.
    Scalar(Value<'static>),
    Function(&'static Function),
    /// An index into the caller's constants.
    Constant(usize),
    /// The same, for kubecfg's `resourceIndex`, which takes the object and gives an integer.
    ResourceIndex(usize),
    Parentheses(Pipeline),
}
