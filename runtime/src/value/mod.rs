//! Jsonnet values, each one word. [`crate::word`] gives the encoding.
#![allow(unsafe_code)]

mod allocate;
mod array;
mod buffer;
mod char_index;
pub(crate) mod from_json;
mod function;
mod list;
mod operators;
mod string;
mod thunk;
pub(crate) mod to_json;
mod to_string;

use std::cell::Cell;
use std::marker::PhantomData;
use std::num::NonZeroU64;

pub(crate) use allocate::{after, trailing};
pub use array::Array;
pub(crate) use array::ArrayCell;
pub(crate) use buffer::{Buffer, Run};
pub(crate) use char_index::CharIndexes;
pub(crate) use from_json::Document;
pub(crate) use function::Callee;
pub use function::Function;
pub use list::List;
pub(crate) use operators::mismatch;
pub use operators::{add, truth};
pub use string::{Str, encode_string};
pub(crate) use string::{hash_text, same_bytes};
pub use thunk::Deferred;
pub use to_string::{to_string, write_string};

use crate::eval::{Eval, Frame};
use crate::object::Object;
use crate::word;

/// An evaluated value. Its elements or fields may still be lazy.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Value(NonZeroU64, PhantomData<*const ()>);

/// A value, or a thunk that will give one.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Lazy(NonZeroU64, PhantomData<*const ()>);

/// A variable, which is empty until it is bound.
pub(crate) type Slot = Cell<Option<Lazy>>;

const _: () = assert!(size_of::<Eval<Value>>() == 8 && size_of::<Slot>() == 8);

#[derive(Clone, Copy)]
pub enum View {
    Null,
    Boolean(bool),
    Number(f64),
    String(Str),
    Array(Array),
    Object(Object),
    Function(Function),
}

impl Value {
    // SAFETY: null is a value.
    pub const NULL: Value = unsafe { Value::from_word(word::NULL) };

    /// # Safety
    /// `word` must encode a value of this evaluation.
    #[inline(always)]
    pub(crate) const unsafe fn from_word(word: u64) -> Value {
        // SAFETY: no value is zero.
        Value(unsafe { NonZeroU64::new_unchecked(word) }, PhantomData)
    }

    /// # Safety
    /// `T` must be the kind of cell that `tag` stands for.
    #[inline(always)]
    pub(crate) unsafe fn from_cell<T>(tag: u64, cell: &'static T) -> Value {
        // SAFETY: the caller's promise.
        unsafe { Value::from_word(word::tagged(tag, std::ptr::from_ref(cell) as u64)) }
    }

    /// # Safety
    /// `T` must be the kind of cell that `tag` stands for.
    #[inline(always)]
    pub(crate) unsafe fn cell<T>(self, tag: u64) -> Option<&'static T> {
        let address = self.word() & word::PAYLOAD;
        // SAFETY: the caller's promise.
        (word::tag(self.word()) == tag).then(|| unsafe { &*(address as *const T) })
    }

    #[inline(always)]
    pub(crate) fn word(self) -> u64 {
        self.0.get()
    }

    /// `None` for infinity and NaN, which Jsonnet lacks.
    #[inline(always)]
    pub fn finite(number: f64) -> Option<Value> {
        // SAFETY: every finite number is a value.
        number.is_finite().then(|| unsafe { Value::from_word(word::number(number)) })
    }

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
    pub fn view(self) -> View {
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

impl From<bool> for Value {
    #[inline(always)]
    fn from(boolean: bool) -> Value {
        // SAFETY: the two words are false and true.
        unsafe { Value::from_word(word::FALSE | u64::from(boolean)) }
    }
}

impl From<i64> for Value {
    #[inline(always)]
    fn from(integer: i64) -> Value {
        // SAFETY: an integer converts to a finite number.
        unsafe { Value::from_word(word::number(integer as f64)) }
    }
}

impl From<usize> for Value {
    #[inline(always)]
    fn from(count: usize) -> Value {
        Value::from(count as i64)
    }
}

impl<T: Into<Value>> From<T> for Lazy {
    #[inline(always)]
    fn from(value: T) -> Lazy {
        Lazy(value.into().0, PhantomData)
    }
}

impl Lazy {
    #[inline(always)]
    pub(crate) fn word(self) -> u64 {
        self.0.get()
    }

    /// Keeps a heap address among values. The result must never be forced.
    #[inline(always)]
    pub(crate) fn internal<T>(address: *const T) -> Lazy {
        let word = word::tagged(word::INTERNAL, address as u64);
        Lazy(NonZeroU64::new(word).expect("the tag is not zero"), PhantomData)
    }

    #[inline(always)]
    pub(crate) fn internal_address<T>(self) -> *const T {
        (self.word() & word::PAYLOAD) as *const T
    }

    /// The value, if getting it takes no evaluation.
    #[inline(always)]
    pub fn ready(self) -> Option<Value> {
        let word = self.thunk().map_or(self.word(), thunk::Thunk::state);
        // SAFETY: a tagged word is a value, whether it is here or in a finished thunk.
        (word::tag(word) != word::THUNK).then(|| unsafe { Value::from_word(word) })
    }

    #[inline(always)]
    pub fn force(self, cx: &Frame) -> Eval<Value> {
        match self.ready() {
            Some(value) => Ok(value),
            None => self.run_thunk(cx),
        }
    }
}

impl Frame {
    /// A computed number, which is an error unless it is finite.
    #[inline(always)]
    pub fn number(&self, number: f64) -> Eval<Value> {
        Value::finite(number)
            .ok_or_else(|| self.error(if number.is_nan() { "Not a number" } else { "Overflow" }))
    }
}
