//! The functions that are named after types.

use jitsonnet_formats::{parse_duration, parse_time, time_text};

use super::{Function, cost, times};
use crate::runtime::{Cause, Context, Fault, Outcome};
use crate::value::Value::{self, Bool, Bytes, Double, Duration, Int, String, Timestamp, Uint};

const OUT_OF_RANGE: Fault =
    &Cause::Error("a number is out of range for the type that it is converted to");

/// The server applies these to constants when it compiles, and refuses the expression if they fail.
pub fn is_conversion(name: &str) -> bool {
    find(name).is_some()
}

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "dyn" => function!("(T) -> dyn", cost::unit, |_| [value] => Ok(value)),
        "type" => {
            function!("(T) -> type(T)", cost::unit, |_| [value] => Ok(Value::Type(value.type_name())))
        }
        "bool" => function!("(bool) -> bool; (string) -> bool", cost::unit, |_|
            [Bool(truth)] => Ok(Bool(truth)),
            [String("1" | "t" | "T" | "true" | "True" | "TRUE")] => Ok(Bool(true)),
            [String("0" | "f" | "F" | "false" | "False" | "FALSE")] => Ok(Bool(false)),
            [String(_)] => Err(&Cause::Error("`bool` was given a string that is neither true nor false")),
        ),
        "bytes" => function!("(bytes) -> bytes; (string) -> bytes", encoding_cost, |_|
            [Bytes(bytes)] => Ok(Bytes(bytes)),
            [String(text)] => Ok(Bytes(text.as_bytes())),
        )
        .priced_by_overload(),
        "int" => function!(
            "(int) -> int; (double) -> int; (duration) -> int; (string) -> int; (timestamp) -> int; (uint) -> int",
            cost::unit,
            |_|
            [Int(number) | Duration(number) | Timestamp { seconds: number, .. }] => Ok(Int(number)),
            [Uint(number)] => number.try_into().map(Int).or(Err(OUT_OF_RANGE)),
            [Double(number)] => (number.abs() < i64::MAX as f64).then_some(Int(number as i64)).ok_or(OUT_OF_RANGE),
            [String(text)] => text.parse().map(Int).or(Err(&Cause::Error("`int` was given a string that is no int"))),
        ),
        "uint" => {
            function!("(uint) -> uint; (double) -> uint; (int) -> uint; (string) -> uint", cost::unit, |_|
                [Uint(number)] => Ok(Uint(number)),
                [Int(number)] => number.try_into().map(Uint).or(Err(OUT_OF_RANGE)),
                [Double(number)] if (0.0..u64::MAX as f64).contains(&number) => Ok(Uint(number as u64)),
                [Double(_)] => Err(OUT_OF_RANGE),
                [String(text)] => text.parse().ok().filter(|_| !text.starts_with('+')).map(Uint)
                    .ok_or(&Cause::Error("`uint` was given a string that is no uint")),
            )
        }
        "double" => function!(
            "(double) -> double; (int) -> double; (string) -> double; (uint) -> double",
            cost::unit,
            |_|
            [Double(number)] => Ok(Double(number)),
            [Int(number)] => Ok(Double(number as f64)),
            [Uint(number)] => Ok(Double(number as f64)),
            [String(text)] => parse_double(text).map(Double)
                .ok_or(&Cause::Error("`double` was given a string that is no double")),
        ),
        "string" => {
            function!("(Ordered) -> string; (IP) -> string; (CIDR) -> string", decoding_cost, |cx|
                [value] => to_text(cx, value).map(String)
            )
            .priced_by_overload()
        }
        "duration" => function!("(duration) -> duration; (string) -> duration", cost::unit, |_|
            [Duration(length)] => Ok(Duration(length)),
            [String(text)] => parse_duration(text).map(Duration)
                .ok_or(&Cause::Error("`duration` needs a string such as \"1h30m\", of at most 292 years")),
        ),
        "timestamp" => {
            function!("(timestamp) -> timestamp; (int) -> timestamp; (string) -> timestamp", cost::unit, |_|
                [time @ Timestamp { .. }] => Ok(time),
                [Int(seconds)] => times::timestamp(times::instant(seconds, 0)),
                [String(text)] => match parse_time(text) {
                    Some((seconds, nanoseconds)) => times::timestamp(times::instant(seconds, nanoseconds)),
                    None => Err(&Cause::Error("`timestamp` needs a string such as \"2024-12-31T23:59:59Z\"")),
                },
            )
        }
        _ => return None,
    })
}

fn encoding_cost(arguments: &[Value]) -> u64 {
    if let [String(_)] = arguments { cost::one_pass(arguments) } else { 1 }
}

fn decoding_cost(arguments: &[Value]) -> u64 {
    if let [Bytes(_)] = arguments { cost::one_pass(arguments) } else { 1 }
}

/// Go refuses a number that is too large, and a NaN with a sign.
fn parse_double(text: &str) -> Option<f64> {
    let is_word = !text.contains(|character: char| character.is_ascii_digit());
    text.parse().ok().filter(|number: &f64| {
        if number.is_nan() { text.len() == 3 } else { is_word || number.is_finite() }
    })
}

pub fn to_text<'a>(cx: &mut Context<'a>, value: Value<'a>) -> Outcome<'a, &'a str> {
    let text = match value {
        String(text) => return Ok(text),
        Bytes(bytes) => {
            return str::from_utf8(bytes)
                .or(Err(&Cause::Error("bytes that are not UTF-8 make no string")));
        }
        Bool(truth) => return Ok(if truth { "true" } else { "false" }),
        Int(number) => number.to_string(),
        Uint(number) => number.to_string(),
        Double(number) => double_text(number),
        Duration(length) => {
            format!("{}s", (length / 1_000_000_000) as f64 + (length % 1_000_000_000) as f64 / 1e9)
        }
        Timestamp { seconds, nanoseconds } => time_text(seconds, nanoseconds),
        Value::Ip(address) => address.to_string(),
        Value::Cidr(cidr) => cidr.to_string(),
        _ => return Err(&Cause::WrongTypes),
    };
    cx.keep(&text)
}

/// The shortest digits, with an exponent where Go's `%g` has one.
pub fn double_text(number: f64) -> std::string::String {
    match format!("{number:e}")
        .split_once('e')
        .map(|(digits, exponent)| (digits, exponent.parse().unwrap_or(0)))
    {
        Some((digits, exponent @ (..-4 | 6..))) => format!("{digits}e{exponent:+03}"),
        _ if number.is_infinite() => (if number > 0.0 { "+Inf" } else { "-Inf" }).to_owned(),
        _ => number.to_string(),
    }
}
