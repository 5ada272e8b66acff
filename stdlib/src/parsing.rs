//! Values from text.

use jitsonnet_runtime::{Eval, Frame, Raised, Str, Value, json};

use crate::declare::{Label, builtins};
use crate::yaml;

builtins! {
    "parseHex"("str") => |cx: &Frame<'v>, text: Str<'v>| natural(cx, text, 16, Label("parseHex", "str")),
    "parseInt"("str") => integer,
    "parseJson"("str") => json::parse,
    "parseOctal"("str") => |cx: &Frame<'v>, text: Str<'v>| natural(cx, text, 8, Label("parseOctal", "str")),
    "parseYaml"("str") => parse_yaml,
}

fn parse_yaml<'v>(cx: &Frame<'v>, text: Str<'v>) -> Eval<Value<'v>> {
    yaml::to_value(cx, text, Label("parseYaml", "str"), yaml::read::Dialect::GoJsonnet)
}

#[cold]
fn not_in_base<'v>(cx: &Frame<'v>, text: Str<'v>, base: u8, label: Label) -> Raised {
    label.error(cx, &format!("must be an integer in base {base}, got {}", json::quoted(&text)))
}

fn integer<'v>(cx: &Frame<'v>, text: Str<'v>) -> Eval<f64> {
    if let Ok(integer) = text.parse::<i64>() {
        return Ok(integer as f64);
    }
    let digits = text.strip_prefix(['-', '+']).unwrap_or(&text);
    let large = text.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()));
    large.ok_or_else(|| not_in_base(cx, text, 10, Label("parseInt", "str")))
}

fn natural<'v>(cx: &Frame<'v>, text: Str<'v>, base: u8, label: Label) -> Eval<f64> {
    let number = text.bytes().try_fold(0.0, |number, byte| {
        let digit = match byte {
            // go-jsonnet counts on past `9`, so that `:` is ten.
            b'0'..=b'?' => byte - b'0',
            b'A'..=b'F' | b'a'..=b'f' => byte.to_ascii_lowercase() - b'a' + 10,
            _ => return None,
        };
        (digit < base).then(|| number * f64::from(base) + f64::from(digit))
    });
    number.filter(|_| !text.is_empty()).ok_or_else(|| not_in_base(cx, text, base, label))
}
