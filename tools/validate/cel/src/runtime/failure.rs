//! The ways in which an expression can have no value.

use std::fmt;

use crate::value::Value;

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// The message quotes no value, so it is safe to show for a Secret.
    Error(String),
    /// It passed the limit on cost, time or memory.
    TooCostly,
    /// The result depends on the named input, which only a cluster has.
    Unknown(&'static str),
}

/// A failure in the arena. `||` and `&&` drop most of them, so they must be cheap to make.
pub enum Cause<'a> {
    Error(&'a str),
    MissingField(&'a str),
    /// A function has no overload for its arguments. The caller, which knows its name, writes the message.
    WrongTypes,
    TooCostly,
    Unknown(&'static str),
}

pub type Fault<'a> = &'a Cause<'a>;
pub type Outcome<'a, T = Value<'a>> = Result<T, Fault<'a>>;

pub const TOO_COSTLY: Fault = &Cause::TooCostly;

impl From<Fault<'_>> for Failure {
    fn from(fault: Fault) -> Self {
        match *fault {
            Cause::Error(message) => Failure::Error(message.to_owned()),
            Cause::MissingField(name) => {
                Failure::Error(format!("there is no field or key `{name}`"))
            }
            Cause::WrongTypes => Failure::Error("a value has the wrong type".to_owned()),
            Cause::TooCostly => Failure::TooCostly,
            Cause::Unknown(name) => Failure::Unknown(name),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::Error(message) => out.write_str(message),
            Failure::TooCostly => out.write_str("the expression costs more than the limit allows"),
            Failure::Unknown(name) => write!(out, "`{name}` cannot be known without a cluster"),
        }
    }
}
