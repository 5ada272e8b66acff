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
    "manifestJson"("value") => |cx: &Frame<'v>, value: Value<'v>| to_json(cx, value, "    ", "\n", ": "),
    "manifestJsonEx"("value", "indent", "newline", "key_val_sep") => custom_json,
    "manifestJsonMinified"("value") => minified_json,
    "manifestPython"("v") => python::expression,
    "manifestPythonVars"("conf") => python::variables,
    "manifestToml"("value") => |cx: &Frame<'v>, value: Object<'v>| toml::document(cx, value, "  "),
    "manifestTomlEx"("value", "indent") => custom_toml,
    "manifestXmlJsonml"("value") => xml::document,
    "manifestYamlDoc"("value", "indent_array_in_object", "quote_keys") => yaml::document,
    "manifestYamlStream"("value", "indent_array_in_object", "c_document_end", "quote_keys") => yaml::stream,
}

fn to_json<'v>(
    cx: &Frame<'v>,
    value: Value<'v>,
    indent: &str,
    newline: &str,
    colon: &str,
) -> Eval<Str<'v>> {
    cx.build_string(|out| json::write_custom(cx, value, &Layout { indent, newline, colon }, out))
}

pub fn minified_json<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<Str<'v>> {
    to_json(cx, value, "", "", ":")
}

fn custom_json<'v>(
    cx: &Frame<'v>,
    value: Value<'v>,
    indent: Str<'v>,
    newline: Option<Str<'v>>,
    colon: Option<Str<'v>>,
) -> Eval<Str<'v>> {
    to_json(cx, value, &indent, newline.map_or("\n", Str::text), colon.map_or(": ", Str::text))
}

fn custom_toml<'v>(cx: &Frame<'v>, value: Object<'v>, indent: Str<'v>) -> Eval<Str<'v>> {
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
fn each_element<'v>(
    cx: &Frame<'v>,
    array: Array<'v>,
    mut visit: impl FnMut(usize, Value<'v>) -> Eval<()>,
) -> Eval<()> {
    array.elements().iter().enumerate().try_for_each(|(index, element)| {
        let visited = element.force(cx).and_then(|value| visit(index, value));
        visited.map_err(|raised| cx.in_element(raised, index))
    })
}

/// The same for the visible fields, in order of name.
#[inline(always)]
fn each_field<'v>(
    cx: &Frame<'v>,
    object: Object<'v>,
    mut visit: impl FnMut(usize, Str<'v>, Value<'v>) -> Eval<()>,
) -> Eval<()> {
    object.fields(cx, Selection::Visible)?.enumerate().try_for_each(|(index, field)| {
        let visited = field.read(cx).and_then(|value| visit(index, field.name, value));
        visited.map_err(|raised| cx.in_field(raised, &field.name))
    })
}
