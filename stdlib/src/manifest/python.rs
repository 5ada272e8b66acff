//! `std.manifestPython` and `std.manifestPythonVars`.

use jitsonnet_runtime::{Eval, Frame, Object, Str, Value, View, number};

use super::{each_element, each_field, write_quoted};

pub fn expression<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<Str<'v>> {
    cx.build_string(|out| write(cx, value, 0, out))
}

pub fn variables<'v>(cx: &Frame<'v>, variables: Object<'v>) -> Eval<Str<'v>> {
    cx.build_string(|out| {
        each_field(cx, variables, |_, name, value| {
            out.extend([&name, " = "]);
            write(cx, value, 0, out)?;
            out.push('\n');
            Ok(())
        })
    })
}

fn write<'v>(cx: &Frame<'v>, value: Value<'v>, depth: usize, out: &mut String) -> Eval<()> {
    cx.check_output(depth, out.len())?;
    let comma = |index| if index == 0 { "" } else { ", " };
    match value.view() {
        View::Null => out.push_str("None"),
        View::Boolean(boolean) => out.push_str(if boolean { "True" } else { "False" }),
        View::Number(value) => number::write(out, value),
        View::String(string) => write_quoted(cx, out, &string)?,
        View::Array(array) => {
            out.push('[');
            each_element(cx, array, |index, element| {
                out.push_str(comma(index));
                write(cx, element, depth + 1, out)
            })?;
            out.push(']');
        }
        View::Object(object) => {
            out.push('{');
            each_field(cx, object, |index, name, value| {
                out.push_str(comma(index));
                write_quoted(cx, out, &name)?;
                out.push_str(": ");
                write(cx, value, depth + 1, out)
            })?;
            out.push('}');
        }
        View::Function(function) => return Err(cx.cannot_manifest(function, "Python")),
    }
    Ok(())
}
