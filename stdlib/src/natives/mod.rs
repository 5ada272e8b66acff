//! The functions that Tanka and kubecfg offer through `std.native`.

mod go_json;
pub mod imports;
mod lacking;
mod re2;

use std::sync::Arc;

use jitsonnet_runtime::{Eval, Frame, Lazy, Native, Str, Value, json};

use crate::declare::{Label, Signature};
use crate::encoding::digest;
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
        vec![$(native($name, &[$(label!($name, $parameter)),+], $function)),+]
    };
}

fn native<Shape>(
    name: &str,
    labels: &'static [Label],
    function: impl Signature<Shape> + Send + Sync + 'static,
) -> Native {
    Native {
        name: name.to_owned(),
        parameters: labels.iter().map(|label| label.1.to_owned()).collect(),
        call: Arc::new(move |cx, values| {
            let arguments = std::array::from_fn(|at| values.get(at).copied().map(Lazy::from));
            function.invoke(cx, &arguments, labels)
        }),
    }
}

fn common() -> Vec<Native> {
    let (matching, replacing) = (re2::Cache::default(), re2::Cache::default());
    natives! {
        "escapeStringRegex"("str") => re2::quote,
        "parseJson"("json") => json::parse,
        "regexMatch"("regex", "string") => move |cx: &Frame, regex: Str, string: Str| {
            matching.is_match(cx, &regex, &string)
        },
        "regexSubst"("regex", "src", "repl") => move |cx: &Frame, regex: Str, source: Str, with: Str| {
            replacing.replace_all(cx, &regex, &source, &with)
        },
    }
}

pub fn tanka() -> Vec<Native> {
    let mut natives = natives! {
        "manifestJsonFromJson"("json", "indent") => go_json::reindent,
        "manifestYamlFromJson"("json") => tanka_yaml_from_json,
        "parseYaml"("yaml") => tanka_parse_yaml,
        "sha256"("str") => digest::<sha2::Sha256>,
    };
    natives.extend(lacking::of_tanka());
    natives.extend(common());
    natives
}

pub fn kubecfg() -> Vec<Native> {
    let mut natives = natives! {
        "manifestJson"("json", "indent") => go_json::marshal,
        "manifestYaml"("json") => |cx: &Frame, value: Value| yaml::to_string(cx, value, Dialect::V2),
        "parseYaml"("yaml") => kubecfg_parse_yaml,
    };
    natives.extend(lacking::of_kubecfg());
    natives.extend(common());
    natives
}

fn tanka_yaml_from_json(cx: &Frame, text: Str) -> Eval<Str> {
    yaml::to_string(cx, json::parse(cx, text)?, Dialect::V3)
}

fn tanka_parse_yaml(cx: &Frame, text: Str) -> Eval<Value> {
    yaml::to_value(cx, text, label!("parseYaml", "yaml"), read::Dialect::Tanka)
}

fn kubecfg_parse_yaml(cx: &Frame, text: Str) -> Eval<Value> {
    yaml::to_value(cx, text, label!("parseYaml", "yaml"), read::Dialect::Kubecfg)
}
