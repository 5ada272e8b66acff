//! The walk through a nested result.

use std::fmt::Write;

use jitsonnet_runtime::{Array, Eval, Frame, Object, Selection, Value, View, json};

use super::field;

#[derive(Clone, Copy, PartialEq)]
pub enum Rules {
    /// `apiVersion` and `kind` must be strings, and only a field may be null.
    Tanka,
    Kubecfg,
}

type Visit<'a, 'v> = &'a mut dyn FnMut(&str, Object<'v>) -> Eval<()>;

/// Gives `visit` each object with its path, in order of path. A list gives its items instead.
///
/// `path` says where `value` is in the result, and is empty for the whole of it.
pub fn find<'v>(
    cx: &Frame<'v>,
    value: Value<'v>,
    path: &str,
    rules: Rules,
    visit: Visit<'_, 'v>,
) -> Eval<()> {
    if value.is_null() {
        return Ok(());
    }
    Walk { cx, rules, visit, path: path.to_owned() }.value(value, None, 0)
}

/// Extends a path as Jsonnet would index it.
pub fn path_to_field(path: &mut String, name: &str) {
    let is_identifier = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    match is_identifier {
        true => path.extend([".", name]),
        false => path.extend(["[", &json::quoted(name), "]"]),
    }
}

struct Walk<'a, 'v> {
    cx: &'a Frame<'v>,
    rules: Rules,
    visit: Visit<'a, 'v>,
    path: String,
}

/// The nearest object above a value, which was not taken for a Kubernetes object.
#[derive(Clone, Copy)]
struct Container {
    path_length: usize,
    lacks: &'static str,
}

impl<'v> Walk<'_, 'v> {
    fn value(&mut self, value: Value<'v>, around: Option<Container>, depth: usize) -> Eval<()> {
        self.cx.check_output(depth, 0)?;
        match value.view() {
            View::Null if self.rules == Rules::Kubecfg => Ok(()),
            View::Array(array) => {
                self.elements(array, |walk, element| walk.value(element, around, depth + 1))
            }
            View::Object(object) => match self.lacking(object)? {
                None => self.object(object, depth),
                Some(lacks) => self.fields(object, lacks, depth),
            },
            _ => self.refuse(value, around),
        }
    }

    /// What keeps `object` from being a Kubernetes object.
    fn lacking(&self, object: Object<'v>) -> Eval<Option<&'static str>> {
        let counts = |value: Value| {
            self.rules == Rules::Kubecfg || value.as_string().is_some_and(|text| !text.is_empty())
        };
        for name in ["apiVersion", "kind"] {
            if !field(self.cx, object, name)?.is_some_and(counts) {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }

    fn object(&mut self, object: Object<'v>, depth: usize) -> Eval<()> {
        let (cx, length) = (self.cx, self.path.len());
        cx.check_output(depth, 0)?;
        let Some(items) = field(cx, object, "items")?.and_then(Value::as_array) else {
            return (self.visit)(if length == 0 { "." } else { &self.path }, object);
        };
        self.path += ".items";
        let walked = self.elements(items, |walk, item| match item.as_object() {
            Some(item) => walk.object(item, depth + 1),
            None => walk.refuse(item, None),
        });
        self.path.truncate(length);
        walked.map_err(|raised| cx.in_field(raised, "items"))
    }

    fn fields(&mut self, object: Object<'v>, lacks: &'static str, depth: usize) -> Eval<()> {
        let (cx, path_length) = (self.cx, self.path.len());
        for field in object.fields(cx, Selection::Output)? {
            if self.rules == Rules::Tanka && &*field.name == "__ksonnet" {
                continue;
            }
            path_to_field(&mut self.path, &field.name);
            let walked = field.read(cx).and_then(|value| match value.is_null() {
                true => Ok(()),
                false => self.value(value, Some(Container { path_length, lacks }), depth + 1),
            });
            walked.map_err(|raised| cx.in_field(raised, &field.name))?;
            self.path.truncate(path_length);
        }
        Ok(())
    }

    fn elements(
        &mut self,
        array: Array<'v>,
        walk: impl Fn(&mut Self, Value<'v>) -> Eval<()>,
    ) -> Eval<()> {
        let (cx, length) = (self.cx, self.path.len());
        for (index, element) in array.elements().iter().enumerate() {
            _ = write!(self.path, "[{index}]");
            let walked = element.force(cx).and_then(|value| walk(self, value));
            walked.map_err(|raised| cx.in_element(raised, index))?;
            self.path.truncate(length);
        }
        Ok(())
    }

    fn shown(&self, length: usize) -> &str {
        if length == 0 { "." } else { &self.path[..length] }
    }

    fn refuse(&self, value: Value<'v>, around: Option<Container>) -> Eval<()> {
        let (place, found) = (self.shown(self.path.len()), value.described());
        let help = around.map(|Container { path_length, lacks }| {
            format!(
                "the object at {} has no usable `{lacks}`, so its fields were searched; \
                 a field that holds no objects must be hidden, with ::",
                self.shown(path_length)
            )
        });
        let message = format!("expected a Kubernetes object at {place}, but found {found}");
        Err(self.cx.error_with_help(message, help))
    }
}
