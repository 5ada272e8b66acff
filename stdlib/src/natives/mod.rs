//! The functions that Tanka and kubecfg offer through `std.native`.

mod go_json;
pub mod imports;
mod lacking;
// It takes only text out of its values.
#[allow(clippy::disallowed_types, clippy::disallowed_macros, clippy::disallowed_methods)]
mod re2;

use jitsonnet_runtime::{Eval, Frame, Lazy, Native, Str, Value, json};

pub use re2::Pattern;

use crate::declare::{Label, Signature};
use crate::encoding::digest;
use crate::plain::PlainVec;
use crate::yaml;
use crate::yaml::emit::Dialect;
use crate::yaml::read;

macro_rules! label {
    ($name:literal, $parameter:literal) => {
        Label(concat!("native(\"", $name, "\")"), $parameter)
    };
}
use label;

/// Takes the same lines as `builtins!`.
macro_rules! natives {
    ($($name:literal($($parameter:literal),+) => $function:expr,)+) => {
        PlainVec::<Native>::from([$({
            fn call<'v>(cx: &Frame<'v>, values: &[Value<'v>]) -> Eval<Value<'v>> {
                let arguments = std::array::from_fn(|at| values.get(at).copied().map(Lazy::from));
                Signature::invoke(&$function, cx, &arguments, &[$(label!($name, $parameter)),+])
            }
            Native::new($name, &[$($parameter),+], call)
        }),+])
    };
}

fn common() -> PlainVec<Native> {
    natives! {
        "escapeStringRegex"("str") => re2::quote,
        "parseJson"("json") => json::parse,
        "regexMatch"("regex", "string") => re2::is_match,
        "regexSubst"("regex", "src", "repl") => re2::replace_all,
    }
}

/// All but the two that start other programs, which the launcher adds.
pub fn tanka() -> PlainVec<Native> {
    let mut natives = natives! {
        "manifestJsonFromJson"("json", "indent") => go_json::reindent,
        "manifestYamlFromJson"("json") => tanka_yaml_from_json,
        "parseYaml"("yaml") => tanka_parse_yaml,
        "sha256"("str") => digest::<sha2::Sha256>,
    };
    natives.extend(common());
    natives
}

pub fn kubecfg() -> PlainVec<Native> {
    let mut natives = natives! {
        "manifestJson"("json", "indent") => go_json::marshal,
        "manifestYaml"("json") => |cx: &Frame<'v>, value: Value<'v>| yaml::to_string(cx, value, Dialect::V2),
        "parseYaml"("yaml") => kubecfg_parse_yaml,
    };
    natives.extend(lacking::of_kubecfg());
    natives.extend(common());
    natives
}

fn tanka_yaml_from_json<'v>(cx: &Frame<'v>, text: Str<'v>) -> Eval<Str<'v>> {
    yaml::to_string(cx, json::parse(cx, text)?, Dialect::V3)
}

fn tanka_parse_yaml<'v>(cx: &Frame<'v>, text: Str<'v>) -> Eval<Value<'v>> {
    yaml::to_value(cx, text, label!("parseYaml", "yaml"), read::Dialect::Tanka)
}

fn kubecfg_parse_yaml<'v>(cx: &Frame<'v>, text: Str<'v>) -> Eval<Value<'v>> {
    yaml::to_value(cx, text, label!("parseYaml", "yaml"), read::Dialect::Kubecfg)
}
