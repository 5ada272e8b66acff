//! Jsonnet values, each one word. [`crate::word`] gives the encoding.

mod array;
mod cells;
mod char_index;
pub(crate) mod from_json;
mod memos;
mod operators;
mod peaks;
mod ranges;
mod reversal;
mod rows;
mod string;
mod templates;
pub(crate) mod to_json;
mod to_string;

pub(crate) use cells::{Callee, Closure, Slot, TailCall, after, trailing};
pub use cells::{DeferredName, Function, Lazy, Value};
pub(crate) use from_json::{Document, JsonScratch};
pub(crate) use memos::Memos;
pub(crate) use operators::mismatch;
pub use operators::{add, truth};
pub use peaks::{Peaks, Ranks};
pub use rows::{Array, List, Str, encode_string};
pub(crate) use rows::{ArrayCell, Buffer, Run};
pub(crate) use string::{hash_text, same_bytes};
pub use to_string::{LongPart, to_string, write_string};

use crate::eval::{Eval, Frame};
use crate::object::Object;
use crate::word;

/// A thunk for work that a builtin leaves for when, if ever, its result is read:
/// `defer!(cx, "what a trace calls it", move |cx| ...)`. What the closure captures is kept in the heap.
#[macro_export]
macro_rules! defer {
    ($cx:expr, $name:literal, $work:expr) => {{
        struct Name;
        impl $crate::DeferredName for Name {
            const NAME: &'static str = $name;
        }
        $crate::Lazy::defer::<Name, _>($cx, $work)
    }};
}

#[derive(Clone, Copy)]
pub enum View<'v> {
    Null,
    Boolean(bool),
    Number(f64),
    String(Str<'v>),
    Array(Array<'v>),
    Object(Object<'v>),
    Function(Function<'v>),
}

impl<'v> Value<'v> {
    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.word() == word::NULL
    }

    #[inline(always)]
    pub fn as_boolean(self) -> Option<bool> {
        (self.word() | 1 == word::TRUE).then_some(self.word() == word::TRUE)
    }

    #[inline(always)]
    pub fn as_number(self) -> Option<f64> {
        (self.word() >= word::FIRST_NUMBER).then(|| f64::from_bits(!self.word()))
    }

    #[inline(always)]
    pub fn view(self) -> View<'v> {
        (self.as_string().map(View::String))
            .or_else(|| self.as_object().map(View::Object))
            .or_else(|| self.as_number().map(View::Number))
            .or_else(|| self.as_array().map(View::Array))
            .or_else(|| self.as_boolean().map(View::Boolean))
            .or_else(|| self.as_function().map(View::Function))
            .unwrap_or(View::Null)
    }

    pub fn type_name(self) -> &'static str {
        match self.view() {
            View::Null => "null",
            View::Boolean(_) => "boolean",
            View::Number(_) => "number",
            View::String(_) => "string",
            View::Array(_) => "array",
            View::Object(_) => "object",
            View::Function(_) => "function",
        }
    }

    /// The type as a message names it: "a number", "an array", "null".
    pub fn described(self) -> &'static str {
        match self.view() {
            View::Null => "null",
            View::Boolean(_) => "a boolean",
            View::Number(_) => "a number",
            View::String(_) => "a string",
            View::Array(_) => "an array",
            View::Object(_) => "an object",
            View::Function(_) => "a function",
        }
    }
}

impl<'v> From<usize> for Value<'v> {
    #[inline(always)]
    fn from(count: usize) -> Value<'v> {
        Value::from(count as i64)
    }
}

impl<'v> Frame<'v> {
    /// A computed number, which is an error unless it is finite.
    #[inline(always)]
    pub fn number(&self, number: f64) -> Eval<Value<'v>> {
        Value::finite(number)
            .ok_or_else(|| self.error(if number.is_nan() { "Not a number" } else { "Overflow" }))
    }
}
