//! JSON as Go's standard library lays it out.

use jitsonnet_runtime::json::{Rules, validate};
use jitsonnet_runtime::{Eval, Frame, Str, Value};

use super::label;
use crate::declare::Label;
use crate::manifest::minified_json;

/// Keeps the order of keys, and the spelling of strings and numbers.
pub fn reindent<'v>(cx: &Frame<'v>, text: Str<'v>, indent: f64) -> Eval<Str<'v>> {
    let skipped = text.len() - text.trim_start().len();
    let text = text.text().trim();
    validate(text, Rules::Grammar).map_err(|(offset, fault)| {
        let complaint = format!("is not valid JSON: {fault} at byte {}", skipped + offset);
        label!("manifestJsonFromJson", "json").error(cx, &complaint)
    })?;
    let width = width(cx, indent, label!("manifestJsonFromJson", "indent"))?;
    cx.build_string(|out| lay_out(cx, text, width, String::push_str, out))
}

pub fn marshal<'v>(cx: &Frame<'v>, value: Value<'v>, indent: f64) -> Eval<Str<'v>> {
    let text = minified_json(cx, value)?;
    let width = width(cx, indent, label!("manifestJson", "indent"))?;
    cx.build_string(|out| lay_out(cx, &text, width, respell, out))
}

fn width(cx: &Frame, indent: f64, label: Label) -> Eval<usize> {
    if indent <= -1.0 {
        Err(label.error(cx, "must not be negative"))
    } else {
        Ok(indent as u32 as usize)
    }
}

/// Go escapes for HTML, and gives very large and very small numbers an exponent.
fn respell(out: &mut String, scalar: &str) {
    match scalar.parse::<f64>() {
        Ok(number) if number.abs() >= 1e21 => {
            out.push_str(&format!("{number:e}").replace('e', "e+"))
        }
        Ok(number) if number != 0.0 && number.abs() < 1e-6 => out.push_str(&format!("{number:e}")),
        _ => scalar.chars().for_each(|character| match character {
            '<' => out.push_str("\\u003c"),
            '>' => out.push_str("\\u003e"),
            '&' => out.push_str("\\u0026"),
            other => out.push(other),
        }),
    }
}

/// `text` must be valid JSON.
fn lay_out(
    cx: &Frame,
    text: &str,
    width: usize,
    write_scalar: fn(&mut String, &str),
    out: &mut String,
) -> Eval<()> {
    let (mut depth, mut previous) = (0, "");
    for token in tokens(text) {
        let (was_opened, closes) = (matches!(previous, "[" | "{"), matches!(token, "]" | "}"));
        depth = depth + usize::from(was_opened) - usize::from(closes);
        // An empty container stays on one line.
        if was_opened != closes || previous == "," {
            cx.check_string_length(out.len() + depth * width)?;
            out.push('\n');
            out.extend(std::iter::repeat_n(' ', depth * width));
        }
        match token {
            ":" => out.push_str(": "),
            "[" | "]" | "{" | "}" | "," => out.push_str(token),
            scalar => write_scalar(out, scalar),
        }
        previous = token;
    }
    out.push('\n');
    Ok(())
}

fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_ascii_start();
        let bytes = text.as_bytes();
        let length = match bytes.first()? {
            b'[' | b']' | b'{' | b'}' | b',' | b':' => 1,
            b'"' => {
                let mut end = 1;
                while bytes[end] != b'"' {
                    end += if bytes[end] == b'\\' { 2 } else { 1 };
                }
                end + 1
            }
            _ => bytes
                .iter()
                .take_while(|byte| !matches!(byte, 0..=b' ' | b',' | b']' | b'}'))
                .count(),
        };
        let token;
        (token, text) = text.split_at(length);
        Some(token)
    })
}
