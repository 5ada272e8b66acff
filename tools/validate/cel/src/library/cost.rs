//! What the server charges for a call. Reading ten characters costs 1.

use crate::runtime::{Context, Outcome};
use crate::value::Value;

#[inline]
pub(super) fn bytes(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Bytes(bytes) => bytes.len(),
        Value::Url(url) => url.length(),
        Value::Version(version) => version.prerelease_length(),
        _ => 0,
    }
}

pub(super) fn size(mut value: Value) -> u64 {
    while let Value::Optional(Some(inside)) = value {
        value = *inside;
    }
    match value {
        Value::String(text) if text.is_ascii() => text.len() as u64,
        Value::String(text) => text.chars().count() as u64,
        Value::Bytes(bytes) => bytes.len() as u64,
        Value::List(list) => list.items().len() as u64,
        Value::Map(map) => map.entries().len() as u64,
        Value::Ip(address) if address.is_ipv4() => 4,
        Value::Ip(_) => 16,
        Value::Cidr(cidr) => cidr.prefix_length.div_ceil(8).into(),
        _ => 1,
    }
}

pub(super) fn reading(characters: u64) -> u64 {
    characters.div_ceil(10)
}

pub(super) fn unit(_: &[Value]) -> u64 {
    1
}

/// For a function that charges as it goes.
pub(super) fn later(_: &[Value]) -> u64 {
    0
}

pub(super) fn one_pass(arguments: &[Value]) -> u64 {
    reading(size(arguments[0]))
}

pub(super) fn two_passes(arguments: &[Value]) -> u64 {
    reading(2 * size(arguments[0]))
}

pub(super) fn search(text: Value, pattern_length: u64) -> u64 {
    reading(1 + size(text)) * pattern_length.div_ceil(4)
}

/// Reads the shorter operand. This avoids measuring the longer one, which may be a large value that is still unread.
#[inline]
pub fn comparison(operands: &[Value]) -> u64 {
    match *operands {
        [Value::String(left), Value::String(right)] => match left.len().min(right.len()) {
            0 => 0,
            1..=10 => 1,
            // A character has at most four bytes.
            shorter => {
                let count =
                    |text: &str| text[..text.ceil_char_boundary(4 * shorter)].chars().count();
                reading(count(left).min(count(right)) as u64)
            }
        },
        [Value::String(text), other] | [other, Value::String(text)] => {
            reading(text.chars().take(size(other) as usize).count() as u64)
        }
        [left, right] => reading(size(left).min(size(right))),
        _ => 1,
    }
}

/// Charges for visiting every part of a value.
pub(super) fn traverse<'a>(cx: &mut Context<'a>, value: Value<'a>) -> Outcome<'a, ()> {
    cx.exert(1)?;
    match value {
        Value::String(_) | Value::Bytes(_) => cx.charge(bytes(&value) as u64 / 10),
        Value::List(list) => {
            cx.descend(|cx| list.items().iter().try_for_each(|&item| traverse(cx, item)))
        }
        Value::Map(map) => cx.descend(|cx| {
            map.entries()
                .iter()
                .try_for_each(|&(key, value)| traverse(cx, key).and_then(|()| traverse(cx, value)))
        }),
        _ => cx.charge(1),
    }
}
