//! Numbers, which each tool hands to go-yaml in its own way.

use std::fmt::Write;

use jitsonnet_runtime::number::even_tie;

use super::Dialect;

pub fn write(out: &mut String, dialect: Dialect, value: f64) {
    if let Some(integer) = integer(dialect, value) {
        let _ = write!(out, "{integer}");
    } else if value == 0.0 || (1e-4..1e6).contains(&value.abs()) {
        out.push_str(&even_tie(value.to_string(), value));
    } else {
        let text = even_tie(format!("{value:e}"), value);
        let (digits, exponent) = text.split_once('e').unwrap_or((&text, ""));
        let _ = write!(out, "{digits}e{:+03}", exponent.parse().unwrap_or(0));
    }
}

/// gojsontoyaml and kubecfg go through JSON text, where a whole number becomes a 64-bit integer.
fn integer(dialect: Dialect, value: f64) -> Option<i128> {
    if value.fract() != 0.0 || value.abs() >= 1e20 {
        return None;
    }
    let integer = match dialect {
        Dialect::V2Floats | Dialect::V3 => return None,
        // Go's JSON encoder pads the shortest digits with zeros; Jsonnet prints them all.
        Dialect::V2 if value.abs() > 9e15 => value.to_string().parse().ok()?,
        Dialect::V2 | Dialect::V2Unfolded => value as i128,
    };
    (i128::from(i64::MIN)..=i128::from(u64::MAX)).contains(&integer).then_some(integer)
}
