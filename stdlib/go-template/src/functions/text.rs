//! Searching, cutting and changing strings.

use sha2::{Digest, Sha256};

use super::{Call, Function, function, output};
use crate::print::{self, Directive, Printer};
use crate::value::Value::{self, Boolean, Text};
use crate::value::{Elements, sorted};
use crate::{Fallible, limits};

pub const FUNCTIONS: &[Function] = &[
    function("contains", "ss", |call| Ok(Boolean(call.text(1).contains(call.text(0))))),
    function("hasPrefix", "ss", |call| Ok(Boolean(call.text(1).starts_with(call.text(0))))),
    function("hasSuffix", "ss", |call| Ok(Boolean(call.text(1).ends_with(call.text(0))))),
    function("trim", "s", |call| Ok(Text(call.text(0).trim()))),
    function("trimAll", "ss", trim_all),
    function("trimall", "ss", trim_all),
    function("trimPrefix", "ss", |call| {
        Ok(call.text(1).strip_prefix(call.text(0)).map_or(call.values[1], Text))
    }),
    function("trimSuffix", "ss", |call| {
        Ok(call.text(1).strip_suffix(call.text(0)).map_or(call.values[1], Text))
    }),
    function("trunc", "is", |call| {
        let (count, text) = (call.integer(0), call.text(1));
        let length = text.len() as i64;
        match count {
            0.. => cut(text, 0, count.min(length)),
            _ => cut(text, (length + count).max(0), length),
        }
    }),
    function("substr", "iis", |call| {
        let (start, end, text) = (call.integer(0), call.integer(1), call.text(2));
        let length = text.len() as i64;
        match start {
            0.. => cut(text, start, if end < 0 { length } else { end.min(length) }),
            _ => cut(text, 0, end),
        }
    }),
    function("replace", "sss", |call| {
        let mut printer = Printer::new(call.arena);
        for (index, part) in call.text(2).split(call.text(0)).enumerate() {
            printer.push(if index > 0 { call.text(1) } else { "" })?;
            printer.push(part)?;
        }
        printer.finish()
    }),
    function("repeat", "is", |call| {
        let count = usize::try_from(call.integer(0)).map_err(|_| "the count is negative")?;
        limits::check_length(count.saturating_mul(call.text(1).len()))?;
        call.arena.text(&call.text(1).repeat(count))
    }),
    function("splitList", "ss", |call| Ok(Value::List(parts(call)?, Elements::Strings))),
    function("split", "ss", |call| {
        let mut entries = Vec::new();
        for (index, &part) in parts(call)?.iter().enumerate() {
            entries.push((output::text(call, call.arena.text(&format!("_{index}"))?)?, part));
        }
        Ok(Value::Map(sorted(&mut entries.into_iter(), call.arena)?, Elements::Strings))
    }),
    function("sha256sum", "s", |call| {
        call.arena.text(&print::hexadecimal(&Sha256::digest(call.text(0)), &Directive::default()))
    }),
];

fn trim_all<'a>(call: &Call<'a, '_>) -> Fallible<Value<'a>> {
    let (unwanted, text) = (call.text(0), call.text(1));
    call.arena.spend_bytes(unwanted.len().saturating_mul(text.len()))?;
    Ok(Text(text.trim_matches(|character| unwanted.contains(character))))
}

fn cut(text: &str, start: i64, end: i64) -> Fallible<Value<'_>> {
    if start > end || end > text.len() as i64 {
        return Err(format!("the bytes from {start} to {end} are out of range"));
    }
    let part = if start == end { Some("") } else { text.get(start as usize..end as usize) };
    Ok(Text(part.ok_or("jitsonnet cannot cut a string inside a character")?))
}

fn parts<'a>(call: &Call<'a, '_>) -> Fallible<&'a [Value<'a>]> {
    let separator = call.text(0);
    // An empty separator gives the characters, without Rust's empty part at each end.
    let parts =
        call.text(1).split(separator).filter(|part| !(separator.is_empty() && part.is_empty()));
    Ok(call.arena.collect(&mut parts.map(Text))?)
}
