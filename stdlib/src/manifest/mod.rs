//! The `std.manifest*` family. These run an object's asserts only by reading one of its fields.

mod ini;
mod python;
mod toml;
mod xml;
mod yaml;
mod yaml_key;

use jitsonnet_runtime::json::{self, Escapes, Layout};
use jitsonnet_runtime::{Array, Eval, Frame, Object, Selection, Str, Value};

use crate::declare::builtins;

builtins! {
    "manifestIni"("ini") => ini::document,
    "manifestJson"("value") => |cx: &Frame, value: Value| to_json(cx, value, "    ", "\n", ": "),
    "manifestJsonEx"("value", "indent", "newline", "key_val_sep") => custom_json,
    "manifestJsonMinified"("value") => minified_json,
    "manifestPython"("v") => python::expression,
    "manifestPythonVars"("conf") => python::variables,
    "manifestToml"("value") => |cx: &Frame, value: Object| toml::document(cx, value, "  "),
    "manifestTomlEx"("value", "indent") => custom_toml,
    "manifestXmlJsonml"("value") => xml::document,
    "manifestYamlDoc"("value", "indent_array_in_object", "quote_keys") => yaml::document,
    "manifestYamlStream"("value", "indent_array_in_object", "c_document_end", "quote_keys") => yaml::stream,
}

fn to_json(cx: &Frame, value: Value, indent: &str, newline: &str, colon: &str) -> Eval<Str> {
    cx.build_string(|out| json::write_custom(cx, value, &Layout { indent, newline, colon }, out))
}

pub fn minified_json(cx: &Frame, value: Value) -> Eval<Str> {
    to_json(cx, value, "", "", ":")
}

fn custom_json(
    cx: &Frame,
    value: Value,
    indent: Str,
    newline: Option<Str>,
    colon: Option<Str>,
) -> Eval<Str> {
    to_json(cx, value, &indent, newline.map_or("\n", Str::text), colon.map_or(": ", Str::text))
}

fn custom_toml(cx: &Frame, value: Object, indent: Str) -> Eval<Str> {
    toml::document(cx, value, &indent)
}

#[inline]
fn write_quoted(cx: &Frame, out: &mut String, text: &str) -> Eval<()> {
    cx.check_string_length(out.len() + text.len())?;
    json::write_quoted(out, text, Escapes::Output);
    Ok(())
}

/// Visits each element's position and value. A failure's trace says which it was.
#[inline(always)]
fn each_element(
    cx: &Frame,
    array: Array,
    mut visit: impl FnMut(usize, Value) -> Eval<()>,
) -> Eval<()> {
    array.elements().iter().enumerate().try_for_each(|(index, element)| {
        let visited = element.force(cx).and_then(|value| visit(index, value));
        visited.map_err(|raised| cx.in_element(raised, index))
    })
}

/// The same for the visible fields, in order of name.
#[inline(always)]
fn each_field(
    cx: &Frame,
    object: Object,
    mut visit: impl FnMut(usize, Str, Value) -> Eval<()>,
) -> Eval<()> {
    object.fields(cx, Selection::Visible)?.enumerate().try_for_each(|(index, field)| {
        let visited = object.read(cx, field).and_then(|value| visit(index, field.name, value));
        visited.map_err(|raised| cx.in_field(raised, &field.name))
    })
}
