//! Shapes: what is left of a body once its names, constants and variables are moved to its site.
//!
//! Real projects have a hundred thousand bodies and a few hundred shapes. Each shape is compiled once.

use jitsonnet_runtime::abi::{Entry, Var};
use serde::{Deserialize, Serialize};

/// The code of a body, for a machine with a stack of operands. It leaves one, the result.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shape {
    /// Slots to reserve on the native stack.
    pub locals: u32,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Step {
    /// In the place of an optional argument that a builtin is not given.
    Absent,
    Null,
    Boolean(bool),
    /// The bits of a number, in code that is hot enough to give up sharing for.
    Immediate(u64),
    /// The constant that the next op holds.
    Number,
    String,
    /// Calls the runtime with the next op, and as many operands as the entry takes.
    Runtime(Entry),
    /// The same for an operator, but with an inline path for two numbers.
    Inline(Entry),
    /// A variable as it is, thunk or value.
    Load(Var),
    /// A variable's value, with an inline path for one that is no thunk.
    Force(Var),
    /// Pops into a local.
    Store(u32),
    Duplicate,
    Discard,

    /// Pops a condition. The two branches each leave one operand.
    If,
    Else,
    EndIf,
    /// Pops an array, and repeats what follows with each element in the given local.
    For(u32),
    /// Pops a condition, and goes on with the next element unless it holds.
    Filter,
    EndFor,

    /// Starts arithmetic that gives up if a variable is not yet a number, or a result is not finite.
    Attempt,
    TryVariable(Var),
    TryOperator(Entry),
    /// Ends an attempt. One that gave up leaves the thunk that the next op describes.
    OrDelay,

    /// Pops this many arguments and a function, and calls it.
    CallWith(u32),
    /// Pops the arguments, and calls the running function directly.
    Recurse(u32),
    /// Pops the arguments, and starts the running function again in the same frame.
    Restart(u32),
}

impl Step {
    /// Whether the step takes the site's next op.
    pub fn uses_op(self) -> bool {
        use Step::*;
        matches!(
            self,
            Number
                | String
                | Runtime(_)
                | Inline(_)
                | Force(_)
                | If
                | Filter
                | TryOperator(_)
                | OrDelay
                | CallWith(_)
                | Recurse(_)
                | Restart(_)
        )
    }
}

impl Shape {
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("a shape is plain data")
    }

    pub fn decode(bytes: &[u8]) -> Shape {
        postcard::from_bytes(bytes).expect("the bytes are an encoded shape")
    }
}
