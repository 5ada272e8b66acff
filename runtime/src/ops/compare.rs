//! Equality and order. Neither takes a shortcut for a value compared with itself: `[error "x"]`
//! does not equal itself.

use std::cmp::Ordering;

use crate::eval::{Eval, Frame};
use crate::object::Selection;
use crate::value::{Value, View};

#[inline(always)]
pub fn equals<'v>(cx: &Frame<'v>, left: Value<'v>, right: Value<'v>) -> Eval<bool> {
    if let Some(left) = left.as_string() {
        return Ok(right.as_string() == Some(left));
    }
    if let Some(left) = left.as_number() {
        return Ok(right.as_number() == Some(left));
    }
    if left.is_null() || left.as_boolean().is_some() {
        return Ok(left.word() == right.word());
    }
    containers_equal(cx, left, right)
}

#[inline(never)]
fn containers_equal<'v>(cx: &Frame<'v>, left: Value<'v>, right: Value<'v>) -> Eval<bool> {
    cx.poll()?;
    match (left.view(), right.view()) {
        (View::Array(left), View::Array(right)) if left.len() == right.len() => {
            for (left, right) in left.elements().iter().zip(right.elements()) {
                if !equals(cx, left.force(cx)?, right.force(cx)?)? {
                    return Ok(false);
                }
            }
            Ok(true)
        }
        (View::Object(left), View::Object(right)) => {
            let fields =
                (left.fields(cx, Selection::Visible)?, right.fields(cx, Selection::Visible)?);
            if fields.0.len() != fields.1.len() {
                return Ok(false);
            }
            let pairs = fields.0.zip(fields.1);
            if pairs.clone().any(|(a, b)| a.name != b.name) {
                return Ok(false);
            }
            for (a, b) in pairs {
                if !equals(cx, a.read(cx)?, b.read(cx)?)? {
                    return Ok(false);
                }
            }
            Ok(true)
        }
        (View::Function(_), View::Function(_)) => cx.fail("Cannot test equality of functions"),
        _ => Ok(false),
    }
}

#[inline(always)]
pub fn compare<'v>(cx: &Frame<'v>, left: Value<'v>, right: Value<'v>) -> Eval<Ordering> {
    match left.as_number().zip(right.as_number()) {
        Some((left, right)) => Ok(left.partial_cmp(&right).unwrap_or(Ordering::Equal)),
        None => compare_sequences(cx, left, right),
    }
}

#[inline(never)]
fn compare_sequences<'v>(cx: &Frame<'v>, left: Value<'v>, right: Value<'v>) -> Eval<Ordering> {
    match (left.view(), right.view()) {
        // UTF-8 orders as its code points do.
        (View::String(left), View::String(right)) => {
            let first_bytes = left.as_bytes().first().cmp(&right.as_bytes().first());
            Ok(first_bytes.then_with(|| left.text().cmp(right.text())))
        }
        (View::Array(left), View::Array(right)) => {
            cx.poll()?;
            for (left, right) in left.elements().iter().zip(right.elements()) {
                let order = compare(cx, left.force(cx)?, right.force(cx)?)?;
                if order.is_ne() {
                    return Ok(order);
                }
            }
            Ok(left.len().cmp(&right.len()))
        }
        _ => cx.fail(format!("cannot order {} and {}", left.described(), right.described())),
    }
}
