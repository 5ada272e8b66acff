//! The operators of the language. Each has one definition here, which inline code falls back on.

mod arithmetic;
mod compare;
mod format;
mod index;

pub use arithmetic::{add, divide, modulo, percent};
pub(crate) use arithmetic::{
    bitwise, complement, multiply, negate, positive, remainder, shift_left, shift_right, subtract,
};
pub use compare::{compare, equals};
pub(crate) use format::Template;
pub use format::format;
pub(crate) use index::{contains, field, field_name};
pub use index::{index, slice};

use crate::error::Eval;
use crate::eval::Frame;
use crate::value::{Str, Value};

#[inline(always)]
pub fn truth(cx: &Frame, value: Value) -> Eval<bool> {
    let described = || format!("expected a boolean, got {}", value.described());
    value.as_boolean().ok_or_else(|| cx.error(described()))
}

/// `std.toString`.
pub fn to_string(cx: &Frame, value: Value) -> Eval<Str> {
    match value.as_string() {
        Some(string) => Ok(string),
        None => cx.build_string(|out| write_string(cx, value, out)),
    }
}

/// Appends what `std.toString` gives.
pub fn write_string(cx: &Frame, value: Value, out: &mut String) -> Eval<()> {
    match value.as_string() {
        Some(string) => {
            cx.check_string_length(out.len() + string.len())?;
            out.push_str(&string);
            Ok(())
        }
        None => crate::json::write_line(cx, value, out),
    }
}

/// `std.char`.
pub fn character(cx: &Frame, code: f64) -> Eval<char> {
    if !(0.0..=f64::from(u32::from(char::MAX))).contains(&code) {
        return cx.fail(format!("Invalid unicode codepoint, got {code}"));
    }
    Ok(char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER))
}
