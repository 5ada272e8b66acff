//! `format`, which fills clauses such as `%s` and `%.2f` with the items of a list.

use super::conversions::{double_text, to_text};
use crate::runtime::{Cause, Context, Outcome};
use crate::types::{Generic, Type};
use crate::value::Value;

const DEFAULT_PRECISION: usize = 6;
/// No double has more digits after its point.
const MOST_PRECISION: usize = 1074;

pub struct Clause {
    pub verb: char,
    precision: usize,
}

enum Piece<'t> {
    Text(&'t str),
    Clause(Clause),
}

fn next_piece<'t>(template: &mut &'t str) -> Result<Piece<'t>, &'static str> {
    let Some(rest) = template.strip_prefix('%') else {
        let text;
        (text, *template) = template.split_at(template.find('%').unwrap_or(template.len()));
        return Ok(Piece::Text(text));
    };
    if let Some(after) = rest.strip_prefix('%') {
        *template = after;
        return Ok(Piece::Text("%"));
    }
    let (precision, rest) = match rest.strip_prefix('.') {
        Some(rest) => {
            let (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
            (digits.parse().or(Err("a clause of `format` has a point but no precision"))?, rest)
        }
        None => (DEFAULT_PRECISION, rest),
    };
    let verb = rest.chars().next().filter(|&verb| "sdfebxXo".contains(verb));
    let verb =
        verb.ok_or("a clause of `format` must be one of %s, %d, %f, %e, %b, %x, %X and %o")?;
    *template = &rest[1..];
    Ok(Piece::Clause(Clause { verb, precision: precision.min(MOST_PRECISION) }))
}

pub fn clauses(mut template: &str) -> Result<Vec<Clause>, &'static str> {
    let mut clauses = Vec::new();
    while !template.is_empty() {
        if let Piece::Clause(clause) = next_piece(&mut template)? {
            clauses.push(clause);
        }
    }
    Ok(clauses)
}

impl Clause {
    pub fn accepts(&self, of_type: &Type) -> bool {
        match (self.verb, of_type) {
            ('s', Type::Generic(Generic::Optional, _) | Type::Object(_) | Type::Opaque(_)) => false,
            ('s', _)
            | (_, Type::Dyn | Type::Unsolved(_))
            | ('d' | 'b' | 'x' | 'X' | 'o', Type::Int | Type::Uint)
            | ('f' | 'e', Type::Double | Type::String)
            | ('b', Type::Bool)
            | ('x' | 'X', Type::String | Type::Bytes) => true,
            _ => false,
        }
    }
}

pub(super) fn format<'a>(
    cx: &mut Context<'a>,
    mut template: &str,
    arguments: &[Value<'a>],
) -> Outcome<'a> {
    let (mut out, mut arguments) = (String::new(), arguments.iter());
    while !template.is_empty() {
        match next_piece(&mut template).map_err(|reason| cx.error(format_args!("{reason}")))? {
            Piece::Text(text) => out.push_str(text),
            Piece::Clause(clause) => {
                let argument = arguments
                    .next()
                    .ok_or(&Cause::Error("`format` has more clauses than values"))?;
                write_clause(cx, &mut out, &clause, *argument)?;
            }
        }
    }
    cx.string(&out)
}

fn append<'a>(cx: &mut Context<'a>, out: &mut String, text: &str) -> Outcome<'a, ()> {
    cx.reserve(2 * text.len())?;
    cx.exert(4)?;
    out.push_str(text);
    Ok(())
}

fn write_clause<'a>(
    cx: &mut Context<'a>,
    out: &mut String,
    clause: &Clause,
    value: Value<'a>,
) -> Outcome<'a, ()> {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    let mut text = match (clause.verb, value) {
        ('s', _) => return write_plain(cx, out, value),
        ('d' | 'b' | 'o' | 'x' | 'X', Value::Int(number)) => integer(clause.verb, number.into()),
        ('d' | 'b' | 'o' | 'x' | 'X', Value::Uint(number)) => integer(clause.verb, number.into()),
        ('b', Value::Bool(truth)) => u8::from(truth).to_string(),
        ('x' | 'X', Value::String(text)) => {
            cx.exert(4 * text.len() as u64).map(|()| hex(text.as_bytes()))?
        }
        ('x' | 'X', Value::Bytes(bytes)) => {
            cx.exert(4 * bytes.len() as u64).map(|()| hex(bytes))?
        }
        ('f' | 'e', Value::Double(number)) => localized(clause, number),
        ('f' | 'e', Value::String("NaN")) => localized(clause, f64::NAN),
        ('f' | 'e', Value::String("Infinity")) => localized(clause, f64::INFINITY),
        ('f' | 'e', Value::String("-Infinity")) => localized(clause, f64::NEG_INFINITY),
        (verb, _) => {
            return Err(cx.error(format_args!(
                "%{verb} cannot format a value of type {}",
                value.type_name()
            )));
        }
    };
    if clause.verb == 'X' {
        text.make_ascii_uppercase();
    }
    append(cx, out, &text)
}

fn integer(verb: char, number: i128) -> String {
    let (sign, size) = (if number < 0 { "-" } else { "" }, number.unsigned_abs());
    match verb {
        'b' => format!("{sign}{size:b}"),
        'o' => format!("{sign}{size:o}"),
        'x' | 'X' => format!("{sign}{size:x}"),
        _ => number.to_string(),
    }
}

/// The server writes these for readers of American English, as `1,234.50` and `1.234500×10⁰³`.
fn localized(&Clause { verb, precision }: &Clause, number: f64) -> String {
    let sign = if number < 0.0 { "-" } else { "" };
    if !number.is_finite() {
        return if number.is_nan() { "NaN".to_owned() } else { format!("{sign}∞") };
    }
    if verb == 'e' {
        let plain = format!("{:.DEFAULT_PRECISION$e}", number.abs());
        let (digits, exponent) = plain.split_once('e').unwrap_or_default();
        let raise = |digit| "⁻⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth("-0123456789".find(digit)?);
        let padded = format!("{:0>2}", exponent.trim_start_matches('-'));
        let raised: String = exponent
            .chars()
            .take_while(|&first| first == '-')
            .chain(padded.chars())
            .filter_map(raise)
            .collect();
        // What is written as a precision acts as a width.
        return format!("{:>precision$}", format!("{sign}{digits}\u{202f}×\u{202f}10{raised}"));
    }
    let mut text = format!("{:.precision$}", number.abs());
    for position in (1..text.find('.').unwrap_or(text.len())).rev().skip(2).step_by(3) {
        text.insert(position, ',');
    }
    format!("{sign}{text}")
}

fn write_plain<'a>(cx: &mut Context<'a>, out: &mut String, value: Value<'a>) -> Outcome<'a, ()> {
    match value {
        Value::Null => append(cx, out, "null"),
        Value::Type(name) => append(cx, out, name),
        Value::List(list) => cx.descend(|cx| {
            out.push('[');
            for (position, &item) in list.items().iter().enumerate() {
                append(cx, out, if position == 0 { "" } else { ", " })?;
                write_literal(cx, out, item)?;
            }
            append(cx, out, "]")
        }),
        Value::Map(map) => cx.descend(|cx| write_map(cx, out, map.entries())),
        Value::Optional(_)
        | Value::Quantity(_)
        | Value::Url(_)
        | Value::Ip(_)
        | Value::Cidr(_)
        | Value::Version(_)
        | Value::Format(_) => {
            Err(cx.error(format_args!("%s cannot format a value of type {}", value.type_name())))
        }
        _ => to_text(cx, value).and_then(|text| append(cx, out, text)),
    }
}

/// In the order of the keys' texts.
fn write_map<'a>(
    cx: &mut Context<'a>,
    out: &mut String,
    entries: &[(Value<'a>, Value<'a>)],
) -> Outcome<'a, ()> {
    let mut sorted = Vec::new();
    for &(key, value) in entries {
        let mut text = String::new();
        write_literal(cx, &mut text, key)?;
        sorted.push((text, value));
    }
    sorted.sort_by(|left, right| left.0.cmp(&right.0));
    out.push('{');
    for (position, (key, value)) in sorted.into_iter().enumerate() {
        append(cx, out, &format!("{}{key}:", if position == 0 { "" } else { ", " }))?;
        write_literal(cx, out, value)?;
    }
    append(cx, out, "}")
}

/// Inside a list or a map, a value is written much as in an expression.
fn write_literal<'a>(cx: &mut Context<'a>, out: &mut String, value: Value<'a>) -> Outcome<'a, ()> {
    let is_visible = |character: char| {
        character == ' ' || !(character.is_control() || character.is_whitespace())
    };
    let text = match value {
        Value::String(text) => quote(text, is_visible),
        Value::Bytes(_) => format!("b{}", quote(to_text(cx, value)?, is_visible)),
        Value::Double(number) if number.is_finite() => format!("{number:.DEFAULT_PRECISION$}"),
        Value::Double(number) => format!("\"{}\"", double_text(number)),
        Value::Duration(_) => format!("duration(\"{}\")", to_text(cx, value)?),
        Value::Timestamp { .. } => format!("timestamp(\"{}\")", to_text(cx, value)?),
        _ => return write_plain(cx, out, value),
    };
    append(cx, out, &text)
}

/// A character that has no short escape is written as a number, unless it `is_kept`.
pub(super) fn quote(text: &str, is_kept: impl Fn(char) -> bool) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '\x07'..='\r' => quoted.extend(['\\', char::from(b"abtnvfr"[character as usize - 7])]),
            '"' | '\\' => quoted.extend(['\\', character]),
            _ if is_kept(character) => quoted.push(character),
            ..='\x7f' => quoted += &format!("\\x{:02x}", character as u32),
            _ => quoted += &format!("\\u{:04x}", character as u32),
        }
    }
    quoted + "\""
}
