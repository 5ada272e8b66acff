//! Types, equality, and what a program gets from outside.

use jitsonnet_runtime::{Eval, Frame, Str, Value, View, json, ops};

use crate::declare::{Label, builtins};

builtins! {
    "assertEqual"("a", "b") => assert_equal,
    "equals"("x|a", "y|b") => ops::equals,
    "extVar"("x") => external_variable,
    "id"("x") => |x: Value<'v>| x,
    "isArray"("v") => |v: Value| v.as_array().is_some(),
    "isBoolean"("v") => |v: Value| v.as_boolean().is_some(),
    "isFunction"("v") => |v: Value| v.as_function().is_some(),
    "isNull"("x|v") => Value::is_null,
    "isNumber"("v") => |v: Value| v.as_number().is_some(),
    "isObject"("v") => |v: Value| v.as_object().is_some(),
    "isString"("v") => |v: Value| v.as_string().is_some(),
    "length"("x") => length,
    "native"("x|name") => native,
    "primitiveEquals"("x|a", "y|b") => primitive_equals,
    "toString"("a") => ops::to_string,
    "trace"("str", "rest") => trace,
    "type"("x") => Frame::type_of,
    "xnor"("x", "y") => |x: bool, y: bool| x == y,
    "xor"("x", "y") => |x: bool, y: bool| x != y,
}

fn length<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<usize> {
    length_of(cx, value, Label("length", "x"), "be a string, an array, an object or a function")
}

#[inline]
pub fn length_of<'v>(cx: &Frame<'v>, value: Value<'v>, label: Label, demand: &str) -> Eval<usize> {
    match value.view() {
        View::Array(array) => Ok(array.len()),
        View::String(string) => Ok(string.char_count()),
        View::Object(object) => object.len(cx),
        View::Function(function) => Ok(function.required_parameters()),
        _ => Err(label.must(cx, demand, value)),
    }
}

fn primitive_equals<'v>(cx: &Frame<'v>, left: Value<'v>, right: Value<'v>) -> Eval<bool> {
    match (left.view(), right.view()) {
        (View::Array(_), View::Array(_)) | (View::Object(_), View::Object(_)) => Err(Label(
            "primitiveEquals",
            "x",
        )
        .must(cx, "be null, a boolean, a number or a string", left)),
        _ => ops::equals(cx, left, right),
    }
}

fn assert_equal<'v>(cx: &Frame<'v>, left: Value<'v>, right: Value<'v>) -> Eval<bool> {
    if ops::equals(cx, left, right)? {
        return Ok(true);
    }
    let mut message = "std.assertEqual failed: ".to_owned();
    json::write_line(cx, left, &mut message)?;
    message.push_str(" != ");
    json::write_line(cx, right, &mut message)?;
    cx.fail(message)
}

fn external_variable<'v>(cx: &Frame<'v>, name: Str<'v>) -> Eval<Value<'v>> {
    cx.external_variable(&name)
}

fn native<'v>(cx: &Frame<'v>, name: Str<'v>) -> Eval<Value<'v>> {
    Ok(cx.native(&name)?.map_or(Value::NULL, Value::from))
}

fn trace<'v>(cx: &Frame<'v>, message: Str<'v>, rest: Value<'v>) -> Value<'v> {
    cx.print_trace(&message);
    rest
}
