//! Functions of lists, and of lists as sets.

use std::cmp::Ordering;
use std::mem::discriminant;

use bumpalo::collections::Vec;

use super::{Function, cost, operators};
use crate::runtime::{Cause, Context, Outcome, order};
use crate::value::Value::{self, Bool, Int, List};

/// Of calling a function and making a list, apart from the items.
const NEW_LIST_COST: u64 = 11;
const SETS: &str = "(list(T), list(T)) -> bool";
const EXTREME: &str = "list(Ordered).() -> Ordered";
const REARRANGE: &str = "list(T).() -> list(T)";

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "isSorted" => function!("list(Ordered).() -> bool", cost::later, |cx| [List(list)] => {
            let items = ordered_items(cx, list)?;
            Ok(Bool(items.windows(2).all(|pair| order(pair[0], pair[1]) != Some(Ordering::Greater))))
        }),
        "min" => {
            function!(EXTREME, cost::later, |cx| [List(list)] => extreme(cx, list, Ordering::Less))
        }
        "max" => {
            function!(EXTREME, cost::later, |cx| [List(list)] => extreme(cx, list, Ordering::Greater))
        }
        // The checker adds the sum of an empty list, which depends on its type.
        "sum" => function!(
            "list(int).() -> int; list(uint).() -> uint; list(double).() -> double; list(duration).() -> duration",
            cost::later,
            |cx| [List(list), zero] => match *ordered_items(cx, list)? {
                [] => Ok(zero),
                [first @ (Int(_) | Value::Uint(_) | Value::Double(_) | Value::Duration(_)), ref rest @ ..] => {
                    rest.iter().try_fold(first, |sum, &item| operators::add(cx, sum, item))
                }
                _ => Err(&Cause::Error("`sum` needs a list of numbers or durations")),
            }
        ),
        "sets.contains" => function!(SETS, pairs_cost, |cx|
            [List(left), List(right)] => includes(cx, left.items(), right.items()).map(Bool)
        ),
        "sets.equivalent" => {
            function!(SETS, |arguments| 2 * pairs_cost(arguments) - 1, |cx| [List(left), List(right)] => {
                Ok(Bool(includes(cx, left.items(), right.items())? && includes(cx, right.items(), left.items())?))
            })
        }
        "sets.intersects" => function!(SETS, pairs_cost, |cx|
            [List(left), List(right)] => any_is(cx, left.items(), right.items(), true).map(Bool)
        ),
        "lists.range" => function!("(int) -> list(int)", cost::later, |cx| [Int(end)] => {
            cx.charge(NEW_LIST_COST + end.max(0) as u64)?;
            cx.collect((0..end).map(Int))
        }),
        "slice" => {
            function!("list(T).(int, int) -> list(T)", cost::later, |cx| [List(list), Int(start), Int(end)] => {
                let range = usize::try_from(start).ok().zip(usize::try_from(end).ok());
                let items = range.and_then(|(start, end)| list.items().get(start..end));
                let items = items.ok_or(&Cause::Error("a slice is outside its list, or starts after its end"))?;
                cx.charge(NEW_LIST_COST + items.len() as u64).map(|()| cx.list(items))
            })
        }
        "reverse" => {
            function!(REARRANGE, |arguments| NEW_LIST_COST + cost::size(arguments[0]), |cx|
                [List(list)] => cx.collect(list.items().iter().rev().copied())
            )
        }
        "flatten" => {
            function!("list(list(T)).() -> list(T); list(dyn).(int) -> list(dyn)", cost::later, |cx|
                [List(list)] => flatten(cx, list.items(), 1),
                [List(_), Int(..0)] => Err(&Cause::Error("`flatten` needs a depth that is not negative")),
                [List(list), Int(depth)] => flatten(cx, list.items(), depth as u64),
            )
        }
        "distinct" => {
            function!(REARRANGE, self_comparison_cost, |cx| [List(list)] => distinct(cx, list.items()))
        }
        "sort" => function!("list(Ordered).() -> list(Ordered)", self_comparison_cost, |cx|
            [List(list)] => sort(cx, list.items(), list.items())
        )
        .priced_by_overload(),
        _ => return None,
    })
}

fn pairs_cost(arguments: &[Value]) -> u64 {
    1 + cost::size(arguments[0]) * cost::size(arguments[1])
}

fn self_comparison_cost(arguments: &[Value]) -> u64 {
    let [List(list)] = arguments else { return 1 };
    let factor =
        if let [Value::String(_) | Value::Bytes(_), ..] = list.items() { 2.1 } else { 2.0 };
    NEW_LIST_COST + (list.items().len().pow(2) as f64 * factor) as u64
}

fn ordered_items<'a>(
    cx: &mut Context<'a>,
    list: &'a dyn crate::List,
) -> Outcome<'a, &'a [Value<'a>]> {
    cost::traverse(cx, List(list))?;
    if !list.items().iter().all(|&item| is_ordered(item)) {
        return Err(&Cause::Error("a list holds values that have no order"));
    }
    Ok(list.items())
}

fn is_ordered(value: Value) -> bool {
    matches!(value, Value::String(_) | Value::Bytes(_) | Value::Double(_))
        || order(value, value).is_some()
}

fn extreme<'a>(cx: &mut Context<'a>, list: &'a dyn crate::List, wanted: Ordering) -> Outcome<'a> {
    let better = |best, item| if order(item, best) == Some(wanted) { item } else { best };
    let items = ordered_items(cx, list)?.iter().copied();
    items.reduce(better).ok_or(&Cause::Error("an empty list has no `min` or `max`"))
}

pub fn index_of<'a>(
    cx: &mut Context<'a>,
    list: &'a dyn crate::List,
    item: Value<'a>,
) -> Outcome<'a> {
    cost::traverse(cx, List(list))?;
    Ok(Int(cx.position(list.items().iter().copied(), item)?.map_or(-1, |position| position as i64)))
}

pub fn last_index_of<'a>(
    cx: &mut Context<'a>,
    list: &'a dyn crate::List,
    item: Value<'a>,
) -> Outcome<'a> {
    cost::traverse(cx, List(list))?;
    let from_end = cx.position(list.items().iter().rev().copied(), item)?;
    Ok(Int(from_end.map_or(-1, |from_end| (list.items().len() - 1 - from_end) as i64)))
}

/// Whether any of `items` is in `set`, or any is outside it.
fn any_is<'a>(
    cx: &mut Context<'a>,
    items: &[Value<'a>],
    set: &[Value<'a>],
    inside: bool,
) -> Outcome<'a, bool> {
    cx.exert(items.len() as u64)?;
    for &item in items {
        if cx.contains(set, item)? == inside {
            return Ok(true);
        }
    }
    Ok(false)
}

fn includes<'a>(
    cx: &mut Context<'a>,
    set: &[Value<'a>],
    subset: &[Value<'a>],
) -> Outcome<'a, bool> {
    Ok(!any_is(cx, subset, set, false)?)
}

fn flatten<'a>(cx: &mut Context<'a>, items: &[Value<'a>], depth: u64) -> Outcome<'a> {
    cx.charge(depth.saturating_mul(items.len() as u64).saturating_add(NEW_LIST_COST))?;
    let mut flat = cx.vector(items.len())?;
    flatten_into(cx, &mut flat, items, depth)?;
    Ok(cx.list(flat.into_bump_slice()))
}

fn flatten_into<'a>(
    cx: &mut Context<'a>,
    flat: &mut Vec<'a, Value<'a>>,
    items: &[Value<'a>],
    depth: u64,
) -> Outcome<'a, ()> {
    cx.exert(items.len() as u64)?;
    items.iter().try_for_each(|&item| match item {
        List(inner) if depth > 0 => {
            cx.descend(|cx| flatten_into(cx, flat, inner.items(), depth - 1))
        }
        _ => cx.push(flat, item),
    })
}

fn distinct<'a>(cx: &mut Context<'a>, items: &[Value<'a>]) -> Outcome<'a> {
    let mut kept = cx.vector(items.len())?;
    for &item in items {
        if !cx.contains(&kept, item)? {
            kept.push(item);
        }
    }
    Ok(cx.list(kept.into_bump_slice()))
}

pub fn sort_by_keys<'a>(
    cx: &mut Context<'a>,
    items: &[Value<'a>],
    keys: &'a [Value<'a>],
) -> Outcome<'a> {
    cx.charge(self_comparison_cost(&[cx.list(keys)]))?;
    sort(cx, items, keys)
}

fn sort<'a>(cx: &mut Context<'a>, items: &[Value<'a>], keys: &[Value<'a>]) -> Outcome<'a> {
    if !keys.iter().all(|key| is_ordered(*key) && discriminant(key) == discriminant(&keys[0])) {
        return Err(&Cause::Error("sorting needs values that have one type and an order"));
    }
    let rounds = keys.len().max(1).ilog2() as usize;
    cx.scan(rounds * keys.iter().map(|key| cost::bytes(key) + 16).sum::<usize>())?;
    let mut positions = cx.vector(keys.len())?;
    positions.extend(0..keys.len());
    let is_nan = |key| matches!(key, Value::Double(number) if number.is_nan());
    positions.sort_by(|&left, &right| {
        order(keys[left], keys[right])
            .unwrap_or_else(|| is_nan(keys[left]).cmp(&is_nan(keys[right])))
    });
    cx.collect(positions.iter().map(|&position| items[position]))
}
