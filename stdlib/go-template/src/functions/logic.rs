//! Truth, comparisons and defaults.

use std::cmp::Ordering;

use super::{Body, Call, Function, function};
use crate::value::Value::{self, Boolean, Float, Integer, List, Text};
use crate::{Fallible, literal};

pub const FUNCTIONS: &[Function] = &[
    Function { name: "and", parameters: "a*", body: Body::FirstThatIs(false) },
    Function { name: "or", parameters: "a*", body: Body::FirstThatIs(true) },
    function("not", "a", |call| Ok(Boolean(!call.values[0].is_true()))),
    function("empty", "a", |call| Ok(Boolean(!call.values[0].is_true()))),
    function("eq", "aa*", |call| Ok(Boolean(equals_any(call)?))),
    function("ne", "aa", |call| Ok(Boolean(!equals_any(call)?))),
    function("lt", "aa", |call| Ok(Boolean(order(call.values[0], call.values[1])?.is_lt()))),
    function("le", "aa", |call| Ok(Boolean(order(call.values[0], call.values[1])?.is_le()))),
    function("gt", "aa", |call| Ok(Boolean(order(call.values[0], call.values[1])?.is_gt()))),
    function("ge", "aa", |call| Ok(Boolean(order(call.values[0], call.values[1])?.is_ge()))),
    function("default", "a*", |call| {
        Ok(*call.values.get(1).filter(|given| given.is_true()).unwrap_or(&call.values[0]))
    }),
    function("coalesce", "*", |call| {
        Ok(*call.values.iter().find(|value| value.is_true()).unwrap_or(&Value::Null))
    }),
    function("ternary", "aab", |call| Ok(call.values[usize::from(!call.values[2].is_true())])),
    function("fail", "s", |call| Err(call.text(0).into())),
    function("int", "a", |call| to_integer(call.values[0]).map(Integer)),
];

fn equals_any(call: &Call) -> Fallible<bool> {
    for &other in &call.values[1..] {
        if equal(call.values[0], other)? {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn equal(left: Value, right: Value) -> Fallible<bool> {
    match (left, right) {
        // Some of sprig's empty lists are nil and some are not.
        (List([], _), _) | (_, List([], _)) => Err("cannot compare a list; use `empty`".into()),
        _ if left.is_nil() || right.is_nil() => Ok(left.is_nil() && right.is_nil()),
        (Boolean(left), Boolean(right)) => Ok(left == right),
        _ => Ok(order(left, right)?.is_eq()),
    }
}

fn order(left: Value, right: Value) -> Fallible<Ordering> {
    let hint = match (left, right) {
        (Integer(left), Integer(right)) => return Ok(left.cmp(&right)),
        (Text(left), Text(right)) => return Ok(left.cmp(right)),
        (Float(left), Float(right)) => return Ok((left > right).cmp(&(left < right))),
        (Float(_), Integer(_)) | (Integer(_), Float(_)) => "; write a number such as 1 as 1.0",
        _ => "",
    };
    Err(format!("cannot compare {} with {}{hint}", left.type_name(), right.type_name()))
}

/// Sprig's conversion, which gives zero for what it cannot convert.
pub fn to_integer(value: Value) -> Fallible<i64> {
    Ok(match value {
        Boolean(boolean) => boolean.into(),
        Integer(integer) => integer,
        // Go's result depends on the processor.
        Float(float) if float.abs() >= i64::MAX as f64 => {
            return Err("the number is too large for an integer of 64 bits".into());
        }
        Float(float) => float as i64,
        Text(text) => {
            let are_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
            let decimal = text.split_once('.').filter(|(whole, fraction)| {
                are_digits(whole.trim_start_matches(['+', '-'])) && are_digits(fraction)
            });
            literal::integer(decimal.map_or(text, |(whole, _)| whole)).unwrap_or(0)
        }
        _ => 0,
    })
}
