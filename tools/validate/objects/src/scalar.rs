//! Scalars as the server reads them: which fit a schema, and what each becomes.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use bumpalo::Bump;
use jitsonnet_cel::Value;
use jitsonnet_formats::{Quantity, parse_time, time_text};

use crate::json::Token;
use crate::schema::{Schema, Shape};

/// Go ignores the spare bits of the last character.
pub const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

pub fn decode_base64(text: &str) -> Option<Vec<u8>> {
    BASE64.decode(text.replace(['\r', '\n'], "")).ok()
}

pub fn described(shape: Shape) -> &'static str {
    match shape {
        Shape::Any => "any value",
        Shape::Bool => "a boolean",
        Shape::Int32 => "a 32-bit integer",
        Shape::Int64 => "an integer",
        Shape::Number => "a number",
        Shape::String => "a string",
        Shape::IntOrString => "an integer or a string",
        Shape::Array => "an array",
        Shape::Object => "an object",
        Shape::Bytes => "base64",
        Shape::Quantity => "a quantity, such as 500m or 2Gi",
        Shape::Time => "a time, such as 2030-01-31T08:00:00Z",
        Shape::MicroTime => "a time, such as 2030-01-31T08:00:00.000000Z",
    }
}

/// A Go type takes digits alone, while a custom resource takes `1.0` too.
fn integer(text: &str, schema: &Schema) -> Option<i64> {
    let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < (1u64 << 53) as f64;
    let whole = || text.parse().ok().filter(is_whole).filter(|_| !schema.is_go);
    text.parse().ok().or_else(|| whole().map(|number| number as i64))
}

fn quantity(token: Token) -> Option<Quantity> {
    match token {
        Token::Number(text) => Quantity::parse(text).ok(),
        Token::String(text) => Quantity::parse(text.text().trim()).ok(),
        _ => None,
    }
}

pub fn fits(token: Token, schema: &Schema) -> bool {
    match (schema.shape, token) {
        (Shape::Any, _)
        | (Shape::Bool, Token::Bool(_))
        | (Shape::Number, Token::Number(_))
        | (Shape::String | Shape::IntOrString, Token::String(_)) => true,
        (Shape::Int32 | Shape::Int64 | Shape::IntOrString, Token::Number(text)) => {
            let is_short = schema.is_go && schema.shape != Shape::Int64;
            integer(text, schema).is_some_and(|number| !is_short || i32::try_from(number).is_ok())
        }
        (Shape::Bytes, Token::String(text)) => decode_base64(&text.text()).is_some(),
        (Shape::Quantity, _) => quantity(token).is_some(),
        (Shape::Time, Token::String(text)) => parse_time(&text.text()).is_some(),
        (Shape::MicroTime, Token::String(text)) => {
            let text = text.text();
            let fraction = text.split_once('.').map_or("", |(_, rest)| rest);
            parse_time(&text).is_some()
                && fraction.bytes().take_while(u8::is_ascii_digit).count() == 6
        }
        _ => false,
    }
}

#[inline]
pub fn in_arena<'a>(text: Cow<'a, str>, arena: &'a Bump) -> &'a str {
    match text {
        Cow::Borrowed(text) => text,
        Cow::Owned(text) => arena.alloc_str(&text),
    }
}

/// The scalar as a policy sees it. A Go type writes its own text again.
#[inline]
pub fn value<'a>(token: Token<'a>, schema: &Schema, arena: &'a Bump) -> Value<'a> {
    if let Shape::Bytes | Shape::Quantity | Shape::Time | Shape::MicroTime = schema.shape
        && let Some(text) = canonical(token, schema.shape, arena)
    {
        return Value::String(text);
    }
    match token {
        Token::Bool(value) => Value::Bool(value),
        Token::String(text) => Value::String(in_arena(text.text(), arena)),
        Token::Number(text) => {
            text.parse().map_or_else(|_| Value::Double(text.parse().unwrap_or(0.0)), Value::Int)
        }
        Token::Null | Token::Array | Token::Object => Value::Null,
    }
}

fn canonical<'a>(token: Token, shape: Shape, arena: &'a Bump) -> Option<&'a str> {
    let text = match (shape, token) {
        (Shape::Quantity, _) => {
            return Some(bumpalo::format!(in arena, "{}", quantity(token)?).into_bump_str());
        }
        (Shape::Bytes, Token::String(text)) => BASE64.encode(decode_base64(&text.text())?),
        (_, Token::String(text)) => {
            let (seconds, nanoseconds) = parse_time(&text.text())?;
            let whole = time_text(seconds, 0);
            match shape {
                Shape::Time => whole,
                _ => format!("{}.{:06}Z", whole.trim_end_matches('Z'), nanoseconds / 1000),
            }
        }
        _ => return None,
    };
    Some(arena.alloc_str(&text))
}
