//! Named formats of strings, such as `format.dns1123Label()`.

use jitsonnet_formats::{names, openapi};

use super::{Function, cost};
use crate::runtime::Cause;
use crate::value::Value::{self, Format, String};

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "format.named" => function!("(string) -> optional(Format)", cost::unit, |cx|
            [String(name)] => Ok(cx.optional(rule(name).map(|_| Format(name))))
        ),
        "validate" => function!("Format.(string) -> optional(list(string))", validation_cost, |cx|
            [Format(name), String(text)] => match rule(name).ok_or(&Cause::WrongTypes)?.0(text) {
                Ok(()) => Ok(Value::Optional(None)),
                Err(reason) => cx.collect([String(reason)].into_iter()).map(|reasons| cx.optional(Some(reasons))),
            }
        ),
        // The checker adds the format's name as an argument.
        _ if name.strip_prefix("format.").and_then(rule).is_some() => {
            function!("() -> Format", cost::unit, |_| [String(name)] => Ok(Format(name)))
        }
        _ => return None,
    })
}

fn validation_cost(arguments: &[Value]) -> u64 {
    let [Format(name), text] = *arguments else { return 1 };
    rule(name).map_or(1, |(_, pattern_length)| cost::search(text, pattern_length))
}

type Check = fn(&str) -> Result<(), &'static str>;

/// The check of a format, and the length of the regular expression that the server prices it as.
fn rule(name: &str) -> Option<(Check, u64)> {
    Some(match name {
        "dns1123Label" => (names::dns1123_label, 30),
        "dns1123Subdomain" => (names::dns1123_subdomain, 60),
        "dns1035Label" => (names::dns1035_label, 30),
        "dns1123LabelPrefix" => (names::dns1123_label_prefix, 30),
        "dns1123SubdomainPrefix" => (names::dns1123_subdomain_prefix, 60),
        "dns1035LabelPrefix" => (names::dns1035_label_prefix, 30),
        "qualifiedName" => (names::qualified_name, 60),
        "labelValue" => (names::label_value, 40),
        "uri" => (|text| require("uri", text, "must be an absolute URL or an absolute path"), 1103),
        "uuid" => (|text| require("uuid", text, "must be a UUID"), 70),
        "byte" => (|text| require("byte", text, "must be base64"), 84),
        "date" => (|text| require("date", text, "must be a date such as 2024-12-31"), 71),
        "datetime" => {
            (|text| require("datetime", text, "must be a time such as 2024-12-31T23:59:59Z"), 71)
        }
        _ => return None,
    })
}

fn require(format: &str, text: &str, reason: &'static str) -> Result<(), &'static str> {
    if openapi::check(format).is_some_and(|check| check(text)) { Ok(()) } else { Err(reason) }
}
