//! What a scalar means: YAML 1.1's types as go-yaml knows them, which leaves out base 60.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use super::Dialect;
use super::timestamp::Timestamp;

#[derive(Clone)]
pub enum Scalar<'a> {
    Null,
    Bool(bool),
    Signed(i64),
    /// Above the range of `Signed`.
    Unsigned(u64),
    Float(f64),
    String(Cow<'a, str>),
    /// A string only because JSON lacks its type: a date, binary data, or an unknown tag.
    Foreign(Cow<'a, str>),
    /// `<<`, which is special only as a key.
    Merge,
}

#[derive(Clone, Copy, Debug)]
pub enum Tag {
    Str,
    Null,
    Bool,
    Int,
    Float,
    Timestamp,
    Binary,
    Merge,
    /// A lone `!`.
    NonSpecific,
    Unknown,
}

impl Tag {
    /// No tag that we know has a longer full name.
    pub const LONGEST: usize = 32;

    pub fn named(full_name: &[u8]) -> Self {
        match full_name.strip_prefix(b"tag:yaml.org,2002:") {
            Some(b"str") => Self::Str,
            Some(b"null") => Self::Null,
            Some(b"bool") => Self::Bool,
            Some(b"int") => Self::Int,
            Some(b"float") => Self::Float,
            Some(b"timestamp") => Self::Timestamp,
            Some(b"binary") => Self::Binary,
            Some(b"merge") => Self::Merge,
            None if full_name == b"!" => Self::NonSpecific,
            _ => Self::Unknown,
        }
    }
}

/// A scalar with neither quotes nor a tag.
#[inline(always)]
pub fn plain(text: Cow<'_, str>, dialect: Dialect) -> Scalar<'_> {
    if let Some(scalar) = typed(&text, dialect) {
        return scalar;
    }
    if dialect == Dialect::Tanka
        && let Some(timestamp) = Timestamp::parse(&text)
    {
        return Scalar::Foreign(timestamp.to_string().into());
    }
    Scalar::String(text)
}

#[inline(always)]
fn typed(text: &str, dialect: Dialect) -> Option<Scalar<'static>> {
    match text.as_bytes() {
        [b'0'..=b'9' | b'-' | b'+' | b'.', ..] => number(text, dialect),
        [_, _, _, _, _, _, ..] => None,
        b"" | b"~" | b"null" | b"Null" | b"NULL" => Some(Scalar::Null),
        b"true" | b"True" | b"TRUE" => Some(Scalar::Bool(true)),
        b"false" | b"False" | b"FALSE" => Some(Scalar::Bool(false)),
        b"<<" => Some(Scalar::Merge),
        _ if dialect == Dialect::Tanka => None,
        b"yes" | b"Yes" | b"YES" | b"y" | b"Y" | b"on" | b"On" | b"ON" => Some(Scalar::Bool(true)),
        b"no" | b"No" | b"NO" | b"n" | b"N" | b"off" | b"Off" | b"OFF" => Some(Scalar::Bool(false)),
        _ => None,
    }
}

#[inline(never)]
fn number(text: &str, dialect: Dialect) -> Option<Scalar<'static>> {
    if (text.len() == 1 || !text.starts_with(['0', '-', '+']))
        && let Ok(value) = text.parse()
    {
        return Some(Scalar::Signed(value));
    }
    let magnitude = text.strip_prefix(['-', '+']).unwrap_or(text);
    if matches!(magnitude, ".inf" | ".Inf" | ".INF") {
        let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
        return Some(Scalar::Float(sign * f64::INFINITY));
    }
    if matches!(text, ".nan" | ".NaN" | ".NAN") {
        return Some(Scalar::Float(f64::NAN));
    }
    let mut digits = Cow::Borrowed(text);
    if text.contains('_') {
        // Underscores may go anywhere, except that after a leading point they separate digits.
        let separates = |(at, _): (usize, &str)| {
            text[..at].ends_with(|c: char| c.is_ascii_digit())
                && text[at + 1..].starts_with(|c: char| c.is_ascii_digit())
        };
        if text.starts_with('.') && !text.match_indices('_').all(separates) {
            return None;
        }
        digits = text.replace('_', "").into();
    }
    // A float that overflows is a string, as are the `inf` and `nan` that Rust would accept.
    let float = || digits.parse().ok().filter(|value: &f64| value.is_finite());
    integer(&digits, dialect).or_else(|| float().map(Scalar::Float))
}

fn integer(text: &str, dialect: Dialect) -> Option<Scalar<'static>> {
    let magnitude = text.strip_prefix(['-', '+']).unwrap_or(text);
    let has_sign = magnitude.len() < text.len();
    let (radix, digits) = match magnitude.as_bytes() {
        // go-yaml also takes a sign after this prefix, and v3 after `0o`.
        [b'0', b'b', b'-' | b'+', ..] if !has_sign => {
            return i64::from_str_radix(&text[2..], 2).ok().map(Scalar::Signed);
        }
        [b'0', b'o', b'-' | b'+', ..] if !has_sign && dialect == Dialect::Tanka => {
            return i64::from_str_radix(&text[2..], 8).ok().map(Scalar::Signed);
        }
        [b'0', b'x' | b'X', ..] => (16, &magnitude[2..]),
        [b'0', b'o' | b'O', ..] => (8, &magnitude[2..]),
        [b'0', b'b' | b'B', ..] => (2, &magnitude[2..]),
        [b'0', ..] => (8, magnitude),
        _ => (10, magnitude),
    };
    if digits.starts_with('+') {
        return None;
    }
    let value = u64::from_str_radix(digits, radix).ok()?;
    let sign = if text.starts_with('-') { -1 } else { 1 };
    match i64::try_from(sign * i128::from(value)) {
        Ok(value) => Some(Scalar::Signed(value)),
        Err(_) => (!has_sign).then_some(Scalar::Unsigned(value)),
    }
}

pub fn tagged(
    tag: Tag,
    text: Cow<'_, str>,
    is_plain: bool,
    dialect: Dialect,
) -> Result<Scalar<'_>, String> {
    match (tag, typed(&text, dialect)) {
        // go-yaml v3 ignores a lone `!`. To v2 it means a string, except that `<<` still merges.
        (Tag::NonSpecific, _) if dialect == Dialect::Tanka => {
            Ok(if is_plain { plain(text, dialect) } else { Scalar::String(text) })
        }
        (Tag::Null, Some(value @ Scalar::Null))
        | (Tag::Bool, Some(value @ Scalar::Bool(_)))
        | (Tag::Int, Some(value @ (Scalar::Signed(_) | Scalar::Unsigned(_))))
        | (Tag::Float, Some(value @ Scalar::Float(_)))
        | (Tag::Merge | Tag::NonSpecific, Some(value @ Scalar::Merge)) => Ok(value),
        (Tag::Float, Some(Scalar::Signed(value))) => Ok(Scalar::Float(value as f64)),
        (Tag::Str | Tag::Merge | Tag::NonSpecific, _) => Ok(Scalar::String(text)),
        (Tag::Unknown, _) => Ok(Scalar::Foreign(text)),
        (Tag::Binary, _) => binary(&text),
        (Tag::Timestamp, _) if Timestamp::parse(&text).is_some() => Ok(plain(text, dialect)),
        _ => Err(format!("{text:?} is not a valid !!{}", format!("{tag:?}").to_lowercase())),
    }
}

fn binary(text: &str) -> Result<Scalar<'static>, String> {
    let config = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, config)
        .decode(text.replace(['\n', '\r'], ""))
        .map_err(|_| "a !!binary value is not valid base64")?;
    let mut decoded = String::new();
    for chunk in bytes.utf8_chunks() {
        decoded.push_str(chunk.valid());
        // Go replaces each bad byte, where Rust would replace each bad run.
        decoded.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
    }
    Ok(Scalar::Foreign(decoded.into()))
}

/// The field name that a scalar gives as a key.
pub fn key(scalar: Scalar<'_>, dialect: Dialect) -> Result<Cow<'_, str>, String> {
    Ok(match scalar {
        Scalar::String(text) => text,
        Scalar::Merge => "<<".into(),
        _ if dialect == Dialect::Tanka => {
            return Err("Tanka takes only strings as keys; put this one in quotes".to_owned());
        }
        Scalar::Foreign(text) => text,
        Scalar::Bool(value) => if value { "true" } else { "false" }.into(),
        Scalar::Signed(value) => value.to_string().into(),
        // Such keys are rounded to single precision.
        Scalar::Float(value) => float_key(value as f32).into(),
        Scalar::Unsigned(value) => {
            return Err(format!("the key {value} is too large; put it in quotes"));
        }
        Scalar::Null => return Err("a key cannot be null".to_owned()),
    })
}

fn float_key(value: f32) -> String {
    let scientific = format!("{value:e}");
    let Some((digits, exponent)) = scientific.split_once('e') else {
        return scientific.to_lowercase().replace("inf", ".inf").replace("nan", ".nan");
    };
    match exponent.parse().unwrap_or(0) {
        -4..6 => value.to_string(),
        exponent => format!("{digits}e{exponent:+03}"),
    }
}
