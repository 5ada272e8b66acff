//! Values on their way between Jsonnet and Python.
//!
//! The evaluation's side works without the GIL, and Python's side has a stack of unknown size. So
//! values cross as a flat list, which Python's side fills, reads and drops without recursion.

mod from_python;
mod jsonnet;
mod to_python;

use std::collections::TryReserveError;
use std::ops::Range;

pub use from_python::ResultReader;
pub use to_python::WholeNumbers;

/// A long conversion lets signal handlers run this often.
const VALUES_BETWEEN_SIGNALS: usize = 1 << 16;

enum Token {
    Null,
    Boolean(bool),
    Number(f64),
    /// A part of [`Tape::text`].
    String(Range<u32>),
    /// So many values follow.
    Array(usize),
    /// So many pairs of a string and a value follow.
    Object(usize),
}

/// A row of values, each container before its contents.
#[derive(Default)]
pub struct Tape {
    tokens: Vec<Token>,
    text: String,
}

impl Tape {
    fn bytes(&self) -> usize {
        self.tokens.len() * size_of::<Token>() + self.text.len()
    }

    fn push(&mut self, token: Token) -> Result<(), TryReserveError> {
        self.tokens.try_reserve(1)?;
        self.tokens.push(token);
        Ok(())
    }

    /// The caller keeps the tape within the limit on output, so that positions fit in 32 bits.
    fn push_string(&mut self, string: &str) -> Result<(), TryReserveError> {
        let start = self.text.len() as u32;
        self.text.try_reserve(string.len())?;
        self.text.push_str(string);
        self.push(Token::String(start..self.text.len() as u32))
    }

    fn string(&self, part: &Range<u32>) -> &str {
        &self.text[part.start as usize..part.end as usize]
    }
}
