//! The operators of the language. Each has one definition here, which inline code falls back on.

mod arithmetic;
mod compare;
mod format;
mod index;

pub(crate) use arithmetic::{
    bitwise, complement, multiply, negate, positive, remainder, shift_left, shift_right, subtract,
};
pub use arithmetic::{divide, modulo, percent};
pub use compare::{compare, equals};
pub use format::format;
pub(crate) use index::{contains, field, field_name, ready_element};
pub use index::{index, slice};

use crate::eval::{Eval, Frame};
pub use crate::value::{add, to_string, truth, write_string};

/// `std.char`.
pub fn character(cx: &Frame, code: f64) -> Eval<char> {
    if !(0.0..=f64::from(u32::from(char::MAX))).contains(&code) {
        return cx.fail(format!("Invalid unicode codepoint, got {code}"));
    }
    Ok(char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER))
}
