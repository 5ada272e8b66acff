//! Arithmetic, order, `in` and `size`.

use std::cmp::Ordering;

use super::{Function, cost, times};
use crate::runtime::{Cause, Context, Fault, Outcome, order};
use crate::value::List;
use crate::value::Value::{self, Bool, Bytes, Double, Duration, Int, String, Timestamp, Uint};

const OVERFLOW: Fault = &Cause::Error("the result of an operation is out of range");
const NUMBERS: &str = "(int, int) -> int; (uint, uint) -> uint; (double, double) -> double";
const RELATIONS: &str = "(Ordered, Ordered) -> bool; (int, uint) -> bool; (int, double) -> bool; (uint, int) -> bool; \
    (uint, double) -> bool; (double, int) -> bool; (double, uint) -> bool";

macro_rules! relation {
    ($holds:path) => {
        function!(RELATIONS, cost::comparison, |_| [left, right] => Ok(Bool($holds(compare(left, right)?))))
            .priced_by_overload()
    };
}

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "_<_" => relation!(Ordering::is_lt),
        "_<=_" => relation!(Ordering::is_le),
        "_>_" => relation!(Ordering::is_gt),
        "_>=_" => relation!(Ordering::is_ge),
        "_+_" => function!(
            "(bytes, bytes) -> bytes; (double, double) -> double; (duration, duration) -> duration; \
            (duration, timestamp) -> timestamp; (timestamp, duration) -> timestamp; (int, int) -> int; \
            (list(T), list(T)) -> list(T); (string, string) -> string; (uint, uint) -> uint",
            addition_cost,
            |cx| [left, right] => add(cx, left, right)
        )
        .priced_by_overload(),
        "_-_" => function!(
            "(double, double) -> double; (duration, duration) -> duration; (int, int) -> int; \
            (timestamp, duration) -> timestamp; (timestamp, timestamp) -> duration; (uint, uint) -> uint",
            cost::unit,
            |_| [left, right] => subtract(left, right)
        ),
        "_*_" => function!(NUMBERS, cost::unit, |_|
            [Int(left), Int(right)] => left.checked_mul(right).map(Int).ok_or(OVERFLOW),
            [Uint(left), Uint(right)] => left.checked_mul(right).map(Uint).ok_or(OVERFLOW),
            [Double(left), Double(right)] => Ok(Double(left * right)),
        ),
        "_/_" => function!(NUMBERS, cost::unit, |_|
            [Int(_), Int(0)] | [Uint(_), Uint(0)] => Err(&Cause::Error("division by zero")),
            [Int(left), Int(right)] => left.checked_div(right).map(Int).ok_or(OVERFLOW),
            [Uint(left), Uint(right)] => Ok(Uint(left / right)),
            [Double(left), Double(right)] => Ok(Double(left / right)),
        ),
        "_%_" => function!("(int, int) -> int; (uint, uint) -> uint", cost::unit, |_|
            [Int(_), Int(0)] | [Uint(_), Uint(0)] => Err(&Cause::Error("remainder of a division by zero")),
            [Int(left), Int(right)] => left.checked_rem(right).map(Int).ok_or(OVERFLOW),
            [Uint(left), Uint(right)] => Ok(Uint(left % right)),
        ),
        "-_" => function!("(double) -> double; (int) -> int", cost::unit, |_|
            [Int(number)] => number.checked_neg().map(Int).ok_or(OVERFLOW),
            [Double(number)] => Ok(Double(-number)),
            [Duration(length)] => length.checked_neg().map(Duration).ok_or(OVERFLOW),
        ),
        "@in" => function!("(T, list(T)) -> bool; (K, map(K, V)) -> bool", membership_cost, |cx|
            [item, Value::List(list)] => cx.contains(list.items(), item).map(Bool),
            [key, Value::Map(map)] => Ok(Bool(cx.look_up(map, key)?.is_some())),
        )
        .priced_by_overload(),
        "size" => function!(
            "(string) -> int; (bytes) -> int; (list(T)) -> int; (map(K, V)) -> int; \
            string.() -> int; bytes.() -> int; list(T).() -> int; map(K, V).() -> int",
            cost::unit,
            |_| [sized @ (String(_) | Bytes(_) | Value::List(_) | Value::Map(_))] => Ok(Int(cost::size(sized) as i64))
        ),
        _ => return None,
    })
}

fn addition_cost(operands: &[Value]) -> u64 {
    match *operands {
        [left @ (String(_) | Bytes(_)), right] => {
            cost::reading(cost::size(left) + cost::size(right))
        }
        _ => 1,
    }
}

fn membership_cost(operands: &[Value]) -> u64 {
    if let [_, Value::List(list)] = operands { list.items().len() as u64 } else { 1 }
}

fn compare<'a>(left: Value, right: Value) -> Outcome<'a, Ordering> {
    order(left, right).ok_or(match (left, right) {
        (Double(_) | Int(_) | Uint(_), Double(_) | Int(_) | Uint(_)) => {
            &Cause::Error("NaN has no order")
        }
        _ => &Cause::WrongTypes,
    })
}

pub fn add<'a>(cx: &mut Context<'a>, left: Value<'a>, right: Value<'a>) -> Outcome<'a> {
    match (left, right) {
        (Int(left), Int(right)) => left.checked_add(right).map(Int).ok_or(OVERFLOW),
        (Uint(left), Uint(right)) => left.checked_add(right).map(Uint).ok_or(OVERFLOW),
        (Double(left), Double(right)) => Ok(Double(left + right)),
        (Duration(left), Duration(right)) => left.checked_add(right).map(Duration).ok_or(OVERFLOW),
        (Duration(length), Timestamp { seconds, nanoseconds })
        | (Timestamp { seconds, nanoseconds }, Duration(length)) => {
            times::timestamp(times::instant(seconds, nanoseconds) + i128::from(length))
        }
        (String(left), String(right)) => {
            let mut sum = cx.text(left.len() + right.len())?;
            sum.push_str(left);
            sum.push_str(right);
            Ok(String(sum.into_bump_str()))
        }
        (Bytes(left), Bytes(right)) => concatenate(cx, left, right).map(Bytes),
        (Value::List(left), Value::List(right)) => add_lists(cx, left, right),
        _ => Err(&Cause::WrongTypes),
    }
}

fn concatenate<'a, T: Copy>(
    cx: &mut Context<'a>,
    left: &'a [T],
    right: &'a [T],
) -> Outcome<'a, &'a [T]> {
    if left.is_empty() || right.is_empty() {
        return Ok(if left.is_empty() { right } else { left });
    }
    let mut sum = cx.vector(left.len() + right.len())?;
    sum.extend_from_slices_copy(&[left, right]);
    Ok(sum.into_bump_slice())
}

/// Adding to a custom resource's set gives a set.
fn add_lists<'a>(cx: &mut Context<'a>, left: &'a dyn List, right: &'a dyn List) -> Outcome<'a> {
    if !left.is_unordered() {
        return concatenate(cx, left.items(), right.items()).map(|sum| cx.list(sum));
    }
    let mut union = cx.vector(left.items().len() + right.items().len())?;
    union.extend_from_slice_copy(left.items());
    for &item in right.items() {
        if !cx.contains(&union, item)? {
            union.push(item);
        }
    }
    Ok(cx.unordered_list(union.into_bump_slice()))
}

fn subtract<'a>(left: Value, right: Value) -> Outcome<'a> {
    match (left, right) {
        (Int(left), Int(right)) => left.checked_sub(right).map(Int).ok_or(OVERFLOW),
        (Uint(left), Uint(right)) => left.checked_sub(right).map(Uint).ok_or(OVERFLOW),
        (Double(left), Double(right)) => Ok(Double(left - right)),
        (Duration(left), Duration(right)) => left.checked_sub(right).map(Duration).ok_or(OVERFLOW),
        (Timestamp { seconds, nanoseconds }, Duration(length)) => {
            times::timestamp(times::instant(seconds, nanoseconds) - i128::from(length))
        }
        (
            Timestamp { seconds, nanoseconds },
            Timestamp { seconds: earlier, nanoseconds: fraction },
        ) => {
            let length = times::instant(seconds, nanoseconds) - times::instant(earlier, fraction);
            length.try_into().map(Duration).or(Err(OVERFLOW))
        }
        _ => Err(&Cause::WrongTypes),
    }
}
