//! The operators that the runtime applies itself: `+` for a `+:` field, and the test of a condition.

use super::{Value, to_string};
use crate::eval::{Eval, Frame, Raised};
use crate::number::small_integer;

#[inline(always)]
pub fn truth<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<bool> {
    let described = || format!("expected a boolean, got {}", value.described());
    value.as_boolean().ok_or_else(|| cx.error(described()))
}

#[cold]
pub(crate) fn mismatch<'v>(
    cx: &Frame<'v>,
    operator: &str,
    left: Value<'v>,
    right: Value<'v>,
) -> Raised {
    let (left, right) = (left.described(), right.described());
    cx.error(format!("operator {operator} cannot be used on {left} and {right}"))
}

#[inline(always)]
pub fn add<'v>(cx: &Frame<'v>, left: Value<'v>, right: Value<'v>) -> Eval<Value<'v>> {
    match left.as_number().zip(right.as_number()) {
        Some((left, right)) => cx.number(left + right),
        None => join(cx, left, right),
    }
}

#[inline(never)]
fn join<'v>(cx: &Frame<'v>, left: Value<'v>, right: Value<'v>) -> Eval<Value<'v>> {
    if let Some((left, right)) = left.as_object().zip(right.as_object()) {
        return Ok(left.extend(cx, right)?.into());
    }
    if let Some((left, right)) = left.as_array().zip(right.as_array()) {
        return Ok(left.concat(cx, right)?.into());
    }
    let text = match (left.as_string(), right.as_string()) {
        (Some(left), Some(right)) => left.concat(cx, right),
        (Some(left), None) => match right.as_number().and_then(small_integer) {
            Some(integer) => left.append(cx, itoa::Buffer::new().format(integer)),
            None => left.concat(cx, to_string(cx, right)?),
        },
        (None, Some(right)) => to_string(cx, left)?.concat(cx, right),
        (None, None) => Err(mismatch(cx, "+", left, right)),
    };
    Ok(text?.into())
}
