//! Lists and maps.

use super::{Call, Function, function, logic, output};
use crate::Fallible;
use crate::value::Value::{self, Boolean, Integer, List, Map, Null, Text};
use crate::value::{Elements, sorted};

pub const FUNCTIONS: &[Function] = &[
    function("len", "a", |call| match call.values[0].length() {
        Some(length) => Ok(Integer(length as i64)),
        None => Err(call.values[0].unexpected("a string, a list or a map")),
    }),
    function("index", "a*", |call| match call.values[0] {
        nil if nil.is_nil() => Err(nil.unexpected("a list or a map")),
        start => call.values[1..].iter().try_fold(start, |value, &key| index(value, key)),
    }),
    function("list", "*", |call| list(call, &mut call.values.iter().map(|value| value.stored()))),
    function("first", "a", |call| Ok(*call.items(0)?.first().unwrap_or(&Null))),
    function("last", "a", |call| Ok(*call.items(0)?.last().unwrap_or(&Null))),
    function("rest", "a", |call| {
        Ok(List(call.items(0)?.split_first().map_or(&[], |split| split.1), Elements::Any))
    }),
    function("initial", "a", |call| {
        Ok(List(call.items(0)?.split_last().map_or(&[], |split| split.1), Elements::Any))
    }),
    function("compact", "a", |call| {
        list(call, &mut call.items(0)?.iter().copied().filter(|item| item.is_true()))
    }),
    function("slice", "a*", slice),
    function("has", "aa", has),
    function("dict", "*", dictionary),
    function("hasKey", "ms", |call| Ok(Boolean(call.values[0].get(call.text(1)).is_some()))),
    function("get", "ms", |call| Ok(call.values[0].get(call.text(1)).unwrap_or(Text("")))),
    function("dig", "saa*", dig),
];

fn list<'a>(
    call: &Call<'a, '_>,
    items: &mut dyn Iterator<Item = Value<'a>>,
) -> Fallible<Value<'a>> {
    Ok(List(call.arena.collect(items)?, Elements::Any))
}

fn index<'a>(value: Value<'a>, key: Value<'a>) -> Fallible<Value<'a>> {
    let position = match (value, key) {
        (Map(_, Elements::Strings), Text(key)) => return Ok(value.get(key).unwrap_or(Text(""))),
        (_, Text(key)) if value.is_map() => return Ok(value.get(key).unwrap_or(Null)),
        _ if value.is_map() => return Err(key.unexpected("a string as the key")),
        (_, Integer(position)) => usize::try_from(position).ok(),
        _ => None,
    };
    let found = match value {
        Text(_) => return Err("jitsonnet lacks the bytes of a string; use `substr`".into()),
        Value::Array(items) => position.and_then(|at| items.get(at)).map(Value::from),
        List(items, _) => position.and_then(|at| items.get(at)).copied(),
        _ => return Err(value.unexpected("a list or a map")),
    };
    found.ok_or_else(|| match key {
        Integer(position) => format!("the index {position} is out of range"),
        _ => key.unexpected("an integer as the index"),
    })
}

/// Sprig's `slice`, which hides Go's own and takes no strings.
fn slice<'a>(call: &Call<'a, '_>) -> Fallible<Value<'a>> {
    let items = call.items(0)?;
    if items.is_empty() {
        return Ok(Null);
    }
    let bound = |index: usize, default: usize| match call.values.get(index) {
        Some(&given) => logic::to_integer(given).map(|given| given as usize),
        None => Ok(default),
    };
    let range = bound(1, 0)?..bound(2, items.len())?;
    let elements = if let List(_, elements) = call.values[0] { elements } else { Elements::Any };
    Ok(List(items.get(range).ok_or("the bounds are out of range")?, elements))
}

fn has<'a>(call: &Call<'a, '_>) -> Fallible<Value<'a>> {
    let wanted = call.values[0];
    if wanted.is_list() || wanted.is_map() {
        return Err("jitsonnet lacks the search for a list or a map".into());
    }
    let items = if call.values[1].is_nil() { &[] } else { call.items(1)? };
    call.arena.spend_bytes(items.len().saturating_mul(wanted.length().unwrap_or(0)))?;
    Ok(Boolean(items.iter().any(|&item| logic::equal(wanted, item).unwrap_or(false))))
}

fn dictionary<'a>(call: &Call<'a, '_>) -> Fallible<Value<'a>> {
    let mut entries = Vec::new();
    for pair in call.values.chunks(2) {
        entries.push((
            output::text(call, pair[0])?,
            pair.get(1).map_or(Text(""), |value| value.stored()),
        ));
    }
    let entries = sorted(&mut entries.into_iter(), call.arena)?;
    let mut latest =
        entries.chunk_by(|left, right| left.0 == right.0).map(|run| run[run.len() - 1]);
    Ok(Map(call.arena.collect(&mut latest)?, Elements::Any))
}

/// The arguments are the keys, the default and the map.
fn dig<'a>(call: &Call<'a, '_>) -> Fallible<Value<'a>> {
    let (keys, rest) = call.values.split_at(call.values.len() - 2);
    if let Some(key) = keys.iter().find(|key| !matches!(key, Text(_))) {
        return Err(key.unexpected("a string as the key"));
    }
    let mut value = rest[1];
    for index in 0..keys.len() {
        if !value.is_dictionary() {
            return Err(value.unexpected("a map"));
        }
        let Some(inner) = value.get(call.text(index)) else { return Ok(rest[0]) };
        value = inner;
    }
    Ok(value)
}
