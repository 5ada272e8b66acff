//! Arithmetic and bitwise operators.

use super::format;
use crate::eval::{Eval, Frame};
use crate::number::{natural, whole_divisor};
use crate::value::{Value, mismatch};

const MAX_SAFE_INTEGER: f64 = ((1u64 << 53) - 1) as f64;

#[inline(always)]
fn numbers<'v>(
    cx: &Frame<'v>,
    operator: &str,
    left: Value<'v>,
    right: Value<'v>,
) -> Eval<(f64, f64)> {
    left.as_number().zip(right.as_number()).ok_or_else(|| mismatch(cx, operator, left, right))
}

#[inline(always)]
fn operand<'v>(cx: &Frame<'v>, operator: &str, value: Value<'v>) -> Eval<f64> {
    let described = || format!("operator {operator} cannot be used on {}", value.described());
    value.as_number().ok_or_else(|| cx.error(described()))
}

#[inline(always)]
pub(crate) fn subtract<'v>(cx: &Frame<'v>, left: Value<'v>, right: Value<'v>) -> Eval<Value<'v>> {
    let (left, right) = numbers(cx, "-", left, right)?;
    cx.number(left - right)
}

#[inline(always)]
pub(crate) fn multiply<'v>(cx: &Frame<'v>, left: Value<'v>, right: Value<'v>) -> Eval<Value<'v>> {
    let (left, right) = numbers(cx, "*", left, right)?;
    cx.number(left * right)
}

#[inline(always)]
pub fn divide<'v>(cx: &Frame<'v>, left: Value<'v>, right: Value<'v>) -> Eval<Value<'v>> {
    match numbers(cx, "/", left, right)? {
        (_, 0.0) => cx.fail("Division by zero."),
        (left, right) => cx.number(left / right),
    }
}

/// NaN if the divisor is zero. The result has the sign of the dividend.
#[inline(always)]
pub(crate) fn remainder(dividend: f64, divisor: f64) -> f64 {
    if let (Some(dividend), Some(divisor)) = (natural(dividend), whole_divisor(divisor)) {
        return (dividend % divisor) as i64 as f64;
    }
    dividend % divisor
}

#[inline(always)]
pub fn modulo<'v>(cx: &Frame<'v>, dividend: f64, divisor: f64) -> Eval<Value<'v>> {
    if divisor == 0.0 {
        cx.fail("Division by zero.")
    } else {
        cx.number(remainder(dividend, divisor))
    }
}

/// `%`: a remainder, or formatting.
#[inline(always)]
pub fn percent<'v>(cx: &Frame<'v>, left: Value<'v>, right: Value<'v>) -> Eval<Value<'v>> {
    if let Some(template) = left.as_string() {
        return Ok(format(cx, template, right)?.into());
    }
    let (left, right) = numbers(cx, "%", left, right)?;
    modulo(cx, left, right)
}

pub(crate) fn negate<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<Value<'v>> {
    cx.number(-operand(cx, "-", value)?)
}

pub(crate) fn positive<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<Value<'v>> {
    operand(cx, "+", value).map(|_| value)
}

pub(crate) fn complement<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<Value<'v>> {
    let number = operand(cx, "~", value)?;
    // go-jsonnet checks no range here, and gets the least integer for anything outside it.
    let integer = if number >= -(i64::MIN as f64) { i64::MIN } else { number as i64 };
    Ok((!integer).into())
}

#[inline(always)]
fn integers<'v>(
    cx: &Frame<'v>,
    operator: &str,
    left: Value<'v>,
    right: Value<'v>,
) -> Eval<(i64, i64)> {
    let (left, right) = numbers(cx, operator, left, right)?;
    if let Some(large) = [left, right].into_iter().find(|number| number.abs() > MAX_SAFE_INTEGER) {
        return cx.fail(format!(
            "operator {operator} needs numbers within ±{MAX_SAFE_INTEGER}, got {large}"
        ));
    }
    Ok((left as i64, right as i64))
}

#[inline(always)]
pub(crate) fn bitwise<'v>(
    cx: &Frame<'v>,
    operator: &str,
    left: Value<'v>,
    right: Value<'v>,
    apply: fn(i64, i64) -> i64,
) -> Eval<Value<'v>> {
    let (left, right) = integers(cx, operator, left, right)?;
    Ok(apply(left, right).into())
}

fn shift<'v>(
    cx: &Frame<'v>,
    operator: &str,
    left: Value<'v>,
    right: Value<'v>,
) -> Eval<(i64, i64)> {
    let (bits, distance) = integers(cx, operator, left, right)?;
    if right.as_number() < Some(0.0) {
        return cx.fail("Shift by negative exponent.");
    }
    Ok((bits, distance % 64))
}

pub(crate) fn shift_left<'v>(cx: &Frame<'v>, left: Value<'v>, right: Value<'v>) -> Eval<Value<'v>> {
    shift(cx, "<<", left, right).map(|(bits, distance)| (bits << distance).into())
}

pub(crate) fn shift_right<'v>(
    cx: &Frame<'v>,
    left: Value<'v>,
    right: Value<'v>,
) -> Eval<Value<'v>> {
    shift(cx, ">>", left, right).map(|(bits, distance)| (bits >> distance).into())
}
