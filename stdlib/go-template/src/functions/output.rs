//! Functions that turn any values into text.

use super::{Call, Function, function};
use crate::print::Printer;
use crate::unicode::Category;
use crate::value::Value::{self, Text};
use crate::{Fallible, literal, printf};

pub const FUNCTIONS: &[Function] = &[
    function("print", "*", |call| print(call, call.values)?.finish()),
    function("println", "*", |call| {
        let mut printer = Printer::new(call.arena);
        for (index, &value) in call.values.iter().enumerate() {
            printer.push(if index > 0 { " " } else { "" })?;
            printer.plain(value)?;
        }
        printer.push("\n")?;
        printer.finish()
    }),
    function("printf", "s*", |call| {
        let mut printer = Printer::new(call.arena);
        printf::printf(&mut printer, call.text(0), &call.values[1..])?;
        printer.finish()
    }),
    function("toString", "a", |call| text(call, call.values[0]).map(Text)),
    function("cat", "*", |call| join(call, call.values, " ", str::to_string)),
    function("quote", "*", |call| {
        join(call, call.values, " ", |text| literal::quote(text, '"', false))
    }),
    function("squote", "*", |call| join(call, call.values, " ", |text| format!("'{text}'"))),
    function("join", "sa", |call| {
        let values = if call.values[1].is_list() { call.items(1)? } else { &call.values[1..] };
        join(call, values, call.text(0), str::to_string)
    }),
    function("html", "*", |call| escape(call, for_html)),
    function("js", "*", |call| escape(call, for_javascript)),
    function("urlquery", "*", |call| escape(call, for_query)),
];

/// A space goes between two values only if neither is a string.
fn print<'a>(call: &Call<'a, '_>, values: &[Value<'a>]) -> Fallible<Printer<'a>> {
    let mut printer = Printer::new(call.arena);
    let mut after_text = true;
    for &value in values {
        let is_text = matches!(value, Text(_));
        if !is_text && !after_text {
            printer.push(" ")?;
        }
        printer.plain(value)?;
        after_text = is_text;
    }
    Ok(printer)
}

pub fn text<'a>(call: &Call<'a, '_>, value: Value<'a>) -> Fallible<&'a str> {
    match value {
        Text(text) => Ok(text),
        _ => text(call, print(call, &[value])?.finish()?),
    }
}

/// Sprig leaves out nil wherever it joins values.
fn join<'a>(
    call: &Call<'a, '_>,
    values: &[Value<'a>],
    separator: &str,
    decorate: fn(&str) -> String,
) -> Fallible<Value<'a>> {
    let mut printer = Printer::new(call.arena);
    for (index, &value) in values.iter().filter(|value| !value.is_nil()).enumerate() {
        printer.push(if index > 0 { separator } else { "" })?;
        printer.push(&decorate(text(call, value)?))?;
    }
    printer.finish()
}

fn escape<'a>(call: &Call<'a, '_>, escaped: fn(char) -> String) -> Fallible<Value<'a>> {
    let visible = |&value: &Value<'a>| if value.is_nil() { Text("<no value>") } else { value };
    let values = call.arena.collect(&mut call.values.iter().map(visible))?;
    call.arena.text(&print(call, values)?.output.chars().map(escaped).collect::<String>())
}

fn for_html(character: char) -> String {
    match character {
        '"' | '\'' => format!("&#{};", u32::from(character)),
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '\0' => char::REPLACEMENT_CHARACTER.into(),
        _ => character.into(),
    }
}

fn for_javascript(character: char) -> String {
    let is_plain = character == '\x7F' || Category::Printable.has(character);
    match character {
        '"' | '\'' | '\\' => format!("\\{character}"),
        _ if is_plain && !matches!(character, '<' | '>' | '&' | '=') => character.into(),
        _ => format!("\\u{:04X}", u32::from(character)),
    }
}

fn for_query(character: char) -> String {
    match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '-' | '_' | '.' | '~' => character.into(),
        ' ' => "+".into(),
        _ => character.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect(),
    }
}
