//! Quantities and semantic versions, which share their comparisons.

use std::cmp::Ordering;

use jitsonnet_formats::{Quantity, Version};

use super::{Function, cost};
use crate::runtime::{Cause, Context, Outcome};
use crate::value::Value::{self, Bool, Int, String};

const COMPARE: &str = "Quantity.(Quantity) -> bool; Semver.(Semver) -> bool";
const COMBINE: &str = "Quantity.(Quantity) -> Quantity; Quantity.(int) -> Quantity";
const NUMBER: &str = "Semver.() -> int";

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "quantity" => {
            function!("(string) -> Quantity", cost::one_pass, |cx| [String(text)] => match Quantity::parse(text) {
                Ok(quantity) => keep(cx, quantity),
                Err(reason) => Err(cx.error(format_args!("{reason}"))),
            })
        }
        "isQuantity" => function!("(string) -> bool", cost::one_pass, |_|
            [String(text)] => Ok(Bool(Quantity::parse(text).is_ok()))
        ),
        "sign" => {
            function!("(Quantity) -> int", cost::unit, |_| [Value::Quantity(quantity)] => Ok(Int(quantity.sign())))
        }
        "isInteger" => function!("Quantity.() -> bool", cost::unit, |_|
            [Value::Quantity(quantity)] => Ok(Bool(quantity.as_integer().is_some()))
        ),
        "asInteger" => {
            function!("Quantity.() -> int", cost::unit, |_| [Value::Quantity(quantity)] => {
                quantity.as_integer().map(Int).ok_or(&Cause::Error("a quantity has a fraction, or is too large for an int"))
            })
        }
        "asApproximateFloat" => function!("Quantity.() -> double", cost::unit, |_|
            [Value::Quantity(quantity)] => Ok(Value::Double(quantity.as_float()))
        ),
        "add" => {
            function!(COMBINE, cost::unit, |cx| [Value::Quantity(left), right] => keep(cx, *left + operand(right)?))
        }
        "sub" => {
            function!(COMBINE, cost::unit, |cx| [Value::Quantity(left), right] => keep(cx, *left - operand(right)?))
        }
        "isLessThan" => {
            function!(COMPARE, cost::unit, |_| [left, right] => Ok(Bool(compare(left, right)?.is_lt())))
        }
        "isGreaterThan" => {
            function!(COMPARE, cost::unit, |_| [left, right] => Ok(Bool(compare(left, right)?.is_gt())))
        }
        "compareTo" => {
            function!("Quantity.(Quantity) -> int; Semver.(Semver) -> int", cost::unit, |_|
                [left, right] => Ok(Int(compare(left, right)? as i64))
            )
        }
        "semver" => function!("(string) -> Semver; (string, bool) -> Semver", cost::one_pass, |cx|
            [String(text)] | [String(text), Bool(false)] => keep_version(cx, Version::parse(text)),
            [String(text), Bool(true)] => keep_version(cx, Version::parse_lenient(text)),
        ),
        "isSemver" => function!("(string) -> bool; (string, bool) -> bool", cost::one_pass, |_|
            [String(text)] | [String(text), Bool(false)] => Ok(Bool(Version::parse(text).is_some())),
            [String(text), Bool(true)] => Ok(Bool(Version::parse_lenient(text).is_some())),
        ),
        "major" => {
            function!(NUMBER, cost::unit, |_| [Value::Version(version)] => Ok(Int(version.numbers[0] as i64)))
        }
        "minor" => {
            function!(NUMBER, cost::unit, |_| [Value::Version(version)] => Ok(Int(version.numbers[1] as i64)))
        }
        "patch" => {
            function!(NUMBER, cost::unit, |_| [Value::Version(version)] => Ok(Int(version.numbers[2] as i64)))
        }
        _ => return None,
    })
}

fn keep<'a>(cx: &Context<'a>, quantity: Quantity) -> Outcome<'a> {
    Ok(Value::Quantity(cx.arena.alloc(quantity)))
}

fn keep_version<'a>(cx: &Context<'a>, version: Option<Version<'a>>) -> Outcome<'a> {
    let version = version
        .ok_or(&Cause::Error("`semver` needs a string such as \"1.2.3\" or \"1.2.3-rc.1\""))?;
    Ok(Value::Version(cx.arena.alloc(version)))
}

fn operand<'a>(value: Value) -> Outcome<'a, Quantity> {
    match value {
        Value::Quantity(quantity) => Ok(*quantity),
        Int(number) => Ok(number.into()),
        _ => Err(&Cause::WrongTypes),
    }
}

fn compare<'a>(left: Value<'a>, right: Value<'a>) -> Outcome<'a, Ordering> {
    match (left, right) {
        (Value::Quantity(left), Value::Quantity(right)) => Ok(left.cmp(right)),
        (Value::Version(left), Value::Version(right)) => Ok(left.cmp(right)),
        _ => Err(&Cause::WrongTypes),
    }
}
