//! Functions of optionals. Those that evaluate an argument only if they need it are nodes of the tree.

use super::{Function, cost, times};
use crate::runtime::{Cause, Context, Outcome};
use crate::value::Value::{self, Bool, List, Optional};

const WRAP: &str = "(T) -> optional(T)";
const END: &str = "list(T).() -> optional(T)";

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "optional.none" => function!("() -> optional(T)", cost::unit, |_| [] => Ok(Optional(None))),
        "optional.of" => function!(WRAP, cost::unit, |cx| [value] => Ok(cx.optional(Some(value)))),
        "optional.ofNonZeroValue" => function!(WRAP, cost::unit, |cx|
            [value] => Ok(cx.optional(Some(value).filter(|&value| !is_zero(value))))
        ),
        "hasValue" => {
            function!("optional(T).() -> bool", cost::unit, |_| [Optional(value)] => Ok(Bool(value.is_some())))
        }
        "value" => function!("optional(T).() -> T", cost::unit, |_|
            [Optional(value)] => value.copied().ok_or(&Cause::Error("`value` was asked of an empty optional"))
        ),
        "first" => {
            function!(END, cost::unit, |_| [List(list)] => Ok(Optional(list.items().first())))
        }
        "last" => function!(END, cost::unit, |_| [List(list)] => Ok(Optional(list.items().last()))),
        "optional.unwrap" => function!("(list(optional(T))) -> list(T)", cost::unit, |cx|
            [List(list)] => present_values(cx, list.items())
        ),
        "unwrapOpt" => function!("list(optional(T)).() -> list(T)", cost::unit, |cx|
            [List(list)] => present_values(cx, list.items())
        ),
        _ => return None,
    })
}

fn is_zero(value: Value) -> bool {
    match value {
        Value::Null
        | Bool(false)
        | Value::Int(0)
        | Value::Uint(0)
        | Value::Double(0.0)
        | Value::Duration(0) => true,
        Value::String(_) | Value::Bytes(_) | List(_) | Value::Map(_) => cost::size(value) == 0,
        Value::Timestamp { seconds, nanoseconds } => (seconds, nanoseconds) == (times::EARLIEST, 0),
        _ => false,
    }
}

fn present_values<'a>(cx: &mut Context<'a>, items: &[Value<'a>]) -> Outcome<'a> {
    let mut values = cx.vector(items.len())?;
    for item in items {
        let Optional(value) = item else {
            return Err(&Cause::Error("only a list of optionals can be unwrapped"));
        };
        values.extend(*value);
    }
    Ok(cx.list(values.into_bump_slice()))
}
