//! How a value fits in 64 bits.
//!
//! A number is its bits inverted. Jsonnet has neither NaN nor infinity, so every word below
//! [`FIRST_NUMBER`] is free: four bits of tag above a 48-bit payload. Zero means "no value".

pub const TAG_SHIFT: u32 = 48;
pub const PAYLOAD: u64 = (1 << TAG_SHIFT) - 1;
pub const FIRST_NUMBER: u64 = 16 << TAG_SHIFT;

pub const THUNK: u64 = 0;
pub const STRING: u64 = 1;
pub const ARRAY: u64 = 2;
pub const OBJECT: u64 = 3;
pub const FUNCTION: u64 = 4;
/// Not a value: a `tailstrict` call that a function hands back to its caller.
pub const TAIL_CALL: u64 = 5;
/// Only in a [`Recipe`](crate::abi::Recipe): a variable.
pub const VARIABLE: u64 = 6;
/// Not a value: the address of something that the runtime keeps among values.
pub const INTERNAL: u64 = 7;
pub const NULL_TAG: u64 = 8;
pub const BOOLEAN: u64 = 9;

pub const NULL: u64 = NULL_TAG << TAG_SHIFT;
pub const FALSE: u64 = BOOLEAN << TAG_SHIFT;
pub const TRUE: u64 = FALSE | 1;

#[inline(always)]
pub const fn tag(word: u64) -> u64 {
    word >> TAG_SHIFT
}

#[inline(always)]
pub const fn tagged(tag: u64, payload: u64) -> u64 {
    tag << TAG_SHIFT | payload
}

#[inline(always)]
pub const fn number(number: f64) -> u64 {
    !number.to_bits()
}
