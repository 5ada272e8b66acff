//! Functions of strings. Their indexes count characters.

use super::{Function, cost, interpolation, lists};
use crate::runtime::{Cause, Context, Fault, Outcome};
use crate::value::Value::{self, Bool, Int, String};

const OUTSIDE: Fault = &Cause::Error("an index is outside its string");
const TEST: &str = "string.(string) -> bool";
const CHANGE: &str = "string.() -> string";
const POSITION: &str = "string.(string) -> int; string.(string, int) -> int; list(T).(T) -> int";

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "contains" => {
            function!(TEST, containment_cost, |_| [String(text), String(part)] => Ok(Bool(text.contains(part))))
        }
        "startsWith" => function!(TEST, cost::one_pass, |_|
            [String(text), String(prefix)] => Ok(Bool(text.starts_with(prefix)))
        ),
        "endsWith" => function!(TEST, cost::one_pass, |_|
            [String(text), String(suffix)] => Ok(Bool(text.ends_with(suffix)))
        ),
        "charAt" => {
            function!("string.(int) -> string", cost::unit, |_| [String(text), Int(index)] => {
                let rest = &text[offset(text, index).ok_or(OUTSIDE)?..];
                Ok(String(&rest[..rest.ceil_char_boundary(1)]))
            })
        }
        "indexOf" => function!(POSITION, cost::later, |cx|
            [String(text), String(part)] => index_of(cx, text, part, 0),
            [String(text), String(part), Int(from)] => index_of(cx, text, part, from),
            [Value::List(list), item] => lists::index_of(cx, list, item),
        ),
        "lastIndexOf" => function!(POSITION, cost::later, |cx|
            [String(text), String(part)] => last_index_of(cx, text, part, None),
            [String(text), String(part), Int(from)] => last_index_of(cx, text, part, Some(from)),
            [Value::List(list), item] => lists::last_index_of(cx, list, item),
        ),
        "lowerAscii" => {
            function!(CHANGE, cost::one_pass, |cx| [String(text)] => recase(cx, text, str::make_ascii_lowercase))
        }
        "upperAscii" => {
            function!(CHANGE, cost::one_pass, |cx| [String(text)] => recase(cx, text, str::make_ascii_uppercase))
        }
        "trim" => function!(CHANGE, cost::one_pass, |_| [String(text)] => Ok(String(text.trim()))),
        "substring" => {
            function!("string.(int) -> string; string.(int, int) -> string", cost::one_pass, |_|
                [String(text), Int(start)] => Ok(String(&text[offset(text, start).ok_or(OUTSIDE)?..])),
                [String(_), Int(start), Int(end)] if start > end => Err(&Cause::Error("a substring starts after its end")),
                [String(text), Int(start), Int(end)] => {
                    Ok(String(&text[offset(text, start).ok_or(OUTSIDE)?..offset(text, end).ok_or(OUTSIDE)?]))
                },
            )
        }
        "replace" => function!(
            "string.(string, string) -> string; string.(string, string, int) -> string",
            cost::two_passes,
            |cx|
            [String(text), String(old), String(new)] => replace(cx, text, old, new, usize::MAX),
            [String(text), String(old), String(new), Int(most)] => replace(cx, text, old, new, limit(most)),
        ),
        "split" => {
            function!("string.(string) -> list(string); string.(string, int) -> list(string)", cost::two_passes, |cx|
                [String(text), String(separator)] => split(cx, text, separator, usize::MAX),
                [String(text), String(separator), Int(most)] => split(cx, text, separator, limit(most)),
            )
        }
        "join" => {
            function!("list(string).() -> string; list(string).(string) -> string", cost::later, |cx|
                [Value::List(list)] => join(cx, list.items(), ""),
                [Value::List(list), String(separator)] => join(cx, list.items(), separator),
            )
        }
        "format" => function!("string.(list(dyn)) -> string", cost::one_pass, |cx|
            [String(template), Value::List(list)] => interpolation::format(cx, template, list.items())
        ),
        "strings.quote" => function!("(string) -> string", cost::one_pass, |cx|
            [String(text)] => cx.string(&interpolation::quote(text, |_| true))
        ),
        _ => return None,
    })
}

fn containment_cost(arguments: &[Value]) -> u64 {
    cost::one_pass(arguments) * cost::one_pass(&arguments[1..])
}

/// A negative count means no limit.
pub fn limit(most: i64) -> usize {
    most.try_into().unwrap_or(usize::MAX)
}

/// Where a character starts, or where the text ends.
fn offset(text: &str, index: i64) -> Option<usize> {
    let index = usize::try_from(index).ok()?;
    if text.is_ascii() {
        return (index <= text.len()).then_some(index);
    }
    text.char_indices().map(|(offset, _)| offset).chain([text.len()]).nth(index)
}

fn index_at<'a>(text: &str, offset: Option<usize>) -> Value<'a> {
    Int(offset.map_or(-1, |offset| text[..offset].chars().count() as i64))
}

fn index_of<'a>(cx: &mut Context<'a>, text: &'a str, part: &str, from: i64) -> Outcome<'a> {
    cost::traverse(cx, String(text))?;
    match (part, from) {
        ("", _) => Ok(Int(from)),
        (_, ..0) => Err(OUTSIDE),
        _ => Ok(index_at(
            text,
            offset(text, from).and_then(|start| Some(start + text[start..].find(part)?)),
        )),
    }
}

fn last_index_of<'a>(
    cx: &mut Context<'a>,
    text: &'a str,
    part: &str,
    from: Option<i64>,
) -> Outcome<'a> {
    cost::traverse(cx, String(text))?;
    let found = match (part, from) {
        (_, None) => text.rfind(part),
        ("", Some(from)) => return Ok(Int(from)),
        (_, Some(..0)) => return Err(OUTSIDE),
        (_, Some(from)) => offset(text, from)
            .filter(|&start| start < text.len())
            .and_then(|start| text[..text.floor_char_boundary(start + part.len())].rfind(part)),
    };
    Ok(index_at(text, found))
}

fn recase<'a>(cx: &mut Context<'a>, text: &str, change: fn(&mut str)) -> Outcome<'a> {
    cx.reserve(text.len())?;
    let copy = cx.arena.alloc_str(text);
    change(copy);
    Ok(String(copy))
}

fn replace<'a>(
    cx: &mut Context<'a>,
    text: &'a str,
    old: &str,
    new: &str,
    most: usize,
) -> Outcome<'a> {
    let count = text.matches(old).take(most).count();
    if count == 0 {
        return Ok(String(text));
    }
    let mut replaced =
        cx.text((text.len() - count * old.len()).saturating_add(count.saturating_mul(new.len())))?;
    let mut copied = 0;
    for (start, _) in text.match_indices(old).take(count) {
        replaced.push_str(&text[copied..start]);
        replaced.push_str(new);
        copied = start + old.len();
    }
    replaced.push_str(&text[copied..]);
    Ok(String(replaced.into_bump_str()))
}

fn split<'a>(cx: &mut Context<'a>, text: &'a str, separator: &str, most: usize) -> Outcome<'a> {
    if !separator.is_empty() {
        return cx.collect(text.splitn(most, separator).map(String));
    }
    cx.collect(text.char_indices().take(most).enumerate().map(|(index, (start, character))| {
        String(
            &text[start..if index + 1 == most { text.len() } else { start + character.len_utf8() }],
        )
    }))
}

fn join<'a>(cx: &mut Context<'a>, items: &[Value], separator: &str) -> Outcome<'a> {
    cx.exert(items.len() as u64)?;
    let mut joined = cx.text(items.iter().map(|item| cost::bytes(item) + separator.len()).sum())?;
    for (position, item) in items.iter().enumerate() {
        let String(text) = item else {
            return Err(&Cause::Error("`join` needs a list of strings"));
        };
        joined.push_str(if position == 0 { "" } else { separator });
        joined.push_str(text);
    }
    let joined = String(joined.into_bump_str());
    cx.charge(cost::two_passes(&[joined])).and(Ok(joined))
}
