//! Values to and from `serde_json`, for native callbacks and the Rust API.

use serde_json::Value as Json;

use crate::eval::{Eval, Frame};
use crate::limits;
use crate::object::{ObjectBuilder, Selection};
use crate::value::{Array, Str, Value, View};

/// Whole numbers become integers where they fit, as they would by way of the text.
pub fn to_serde<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<Json> {
    convert(cx, value, 0, &mut 0)
}

/// `bytes` estimates the size so far, since shared parts can make a small value expand without end.
fn convert<'v>(cx: &Frame<'v>, value: Value<'v>, depth: usize, bytes: &mut usize) -> Eval<Json> {
    // The result is dropped and printed recursively, on a stack that is not ours.
    if depth > limits::OUTPUT_NESTING as usize {
        return Err(cx.too_deep());
    }
    *bytes += size_of::<Json>() + value.as_string().map_or(0, |string| string.len());
    cx.check_output(depth, *bytes)?;
    Ok(match value.view() {
        View::Null => Json::Null,
        View::Boolean(boolean) => boolean.into(),
        View::Number(n) if (n as i64 as f64).to_bits() == n.to_bits() && n.abs() < 9e18 => {
            (n as i64).into()
        }
        View::Number(number) => number.into(),
        View::String(string) => string.text().into(),
        View::Array(array) => {
            let elements = array.elements().iter().enumerate().map(|(index, element)| {
                let converted =
                    element.force(cx).and_then(|value| convert(cx, value, depth + 1, bytes));
                converted.map_err(|raised| cx.in_element(raised, index))
            });
            elements.collect::<Eval<_>>()?
        }
        View::Object(object) => {
            object.check_asserts(cx)?;
            let fields = object.fields(cx, Selection::Visible)?.map(|field| {
                let converted =
                    field.read(cx).and_then(|value| convert(cx, value, depth + 1, bytes));
                Ok((
                    field.name.text(),
                    converted.map_err(|raised| cx.in_field(raised, &field.name))?,
                ))
            });
            fields.collect::<Eval<_>>()?
        }
        View::Function(function) => return Err(cx.cannot_manifest(function, "JSON")),
    })
}

pub fn from_serde<'v>(cx: &Frame<'v>, json: &Json) -> Eval<Value<'v>> {
    cx.poll()?;
    Ok(match json {
        Json::Null => Value::NULL,
        Json::Bool(boolean) => (*boolean).into(),
        Json::Number(number) => cx.number(number.as_f64().unwrap_or(f64::INFINITY))?,
        Json::String(string) => Str::new(cx, string)?.into(),
        Json::Array(elements) => {
            Array::from_fn(cx, elements.len(), |at| Ok(from_serde(cx, &elements[at])?.into()))?
                .into()
        }
        Json::Object(fields) => {
            let mut object = ObjectBuilder::with_capacity(cx, fields.len())?;
            for (name, value) in fields {
                object.insert(Str::new(cx, name)?, from_serde(cx, value)?);
            }
            object.finish().into()
        }
    })
}
