//! Kubernetes objects among a program's values, as Tanka and kubecfg find, check and name them.

mod find;
mod go_struct;
mod identity;
mod names;

use jitsonnet_runtime::{Eval, Frame, Object, Str, Value};

pub use find::{Rules, find, path_to_field};
pub use go_struct::GoStruct;
pub use identity::Identity;
pub use names::{FileNames, name_clash, render_template};

/// A visible field, unless it is null. These tools read JSON, where null is as good as nothing.
pub fn field<'v>(cx: &Frame<'v>, object: Object<'v>, name: &str) -> Eval<Option<Value<'v>>> {
    object.check_asserts(cx)?;
    let Some(field) = object.field_named(cx, Str::new(cx, name)?, false)? else { return Ok(None) };
    let value = field.read(cx).map_err(|raised| cx.in_field(raised, name))?;
    Ok(Some(value).filter(|value| !value.is_null()))
}

/// As [`field`], if it is a string.
pub fn text_field<'v>(cx: &Frame<'v>, object: Object<'v>, name: &str) -> Eval<Option<Str<'v>>> {
    Ok(field(cx, object, name)?.and_then(Value::as_string))
}
