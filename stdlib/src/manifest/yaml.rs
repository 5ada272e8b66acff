//! `std.manifestYamlDoc` and `std.manifestYamlStream`, whose layout is not that of `--format yaml`.

use jitsonnet_runtime::text::start_line;
use jitsonnet_runtime::{Array, Eval, Frame, Lazy, Object, Str, Value, View, number};

use super::yaml_key::is_safe_bare;
use super::{each_element, each_field, write_quoted};
use crate::arrays::append;
use crate::declare::Label;

pub fn document<'v>(
    cx: &Frame<'v>,
    value: Value<'v>,
    indent_arrays: Option<bool>,
    quote_keys: Option<bool>,
) -> Eval<Str<'v>> {
    cx.build_string(|out| Writer::new(cx, indent_arrays, quote_keys, out).value(value, 0))
}

/// The two options of a document are not read if there is no document.
pub fn stream<'v>(
    cx: &Frame<'v>,
    documents: Array<'v>,
    indent_arrays: Option<Lazy<'v>>,
    end_marker: Option<bool>,
    quote_keys: Option<Lazy<'v>>,
) -> Eval<Str<'v>> {
    let option = |name, argument| Label("manifestYamlStream", name).force_optional(cx, argument);
    cx.build_string(|out| {
        out.push_str("---\n");
        each_element(cx, documents, |index, document| {
            append(cx, out, if index == 0 { "" } else { "\n---\n" })?;
            let indent_arrays = option("indent_array_in_object", indent_arrays)?;
            Writer::new(cx, indent_arrays, option("quote_keys", quote_keys)?, out)
                .value(document, 0)
        })?;
        append(cx, out, if end_marker.unwrap_or(true) { "\n...\n" } else { "\n" })
    })
}

struct Writer<'v, 'a> {
    cx: &'a Frame<'v>,
    indent_arrays: bool,
    quote_keys: bool,
    /// Open containers. The indent grows more slowly, since arrays need not add to it.
    nesting: usize,
    out: &'a mut String,
}

impl<'v, 'a> Writer<'v, 'a> {
    fn new(
        cx: &'a Frame<'v>,
        indent_arrays: Option<bool>,
        quote_keys: Option<bool>,
        out: &'a mut String,
    ) -> Self {
        let (indent_arrays, quote_keys) =
            (indent_arrays.unwrap_or(false), quote_keys.unwrap_or(true));
        Writer { cx, indent_arrays, quote_keys, nesting: 0, out }
    }

    #[inline(always)]
    fn new_line(&mut self, indent: usize) -> Eval<()> {
        self.cx.check_string_length(self.out.len() + indent)?;
        start_line(self.out, indent);
        Ok(())
    }

    /// Continues the current line, and starts any others at `indent`.
    fn value(&mut self, value: Value<'v>, indent: usize) -> Eval<()> {
        match value.view() {
            View::String(string) => self.string(&string, indent)?,
            View::Object(object) if object.len(self.cx)? == 0 => self.out.push_str("{}"),
            View::Object(object) => self.nested(|this| this.object(object, indent))?,
            View::Array(array) if array.is_empty() => self.out.push_str("[]"),
            View::Array(array) => self.nested(|this| this.array(array, indent))?,
            View::Number(value) => number::write_shortest(self.out, value),
            View::Boolean(boolean) => self.out.push_str(if boolean { "true" } else { "false" }),
            View::Null => self.out.push_str("null"),
            // go-jsonnet writes nothing for a function, which then reads as null.
            View::Function(_) => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn nested(&mut self, write: impl FnOnce(&mut Self) -> Eval<()>) -> Eval<()> {
        self.cx.check_output(self.nesting, self.out.len())?;
        self.nesting += 1;
        write(self)?;
        self.nesting -= 1;
        Ok(())
    }

    fn string(&mut self, text: &str, indent: usize) -> Eval<()> {
        let Some(lines) = text.strip_suffix('\n') else {
            return write_quoted(self.cx, self.out, text);
        };
        self.out.push('|');
        lines.split('\n').try_for_each(|line| {
            self.new_line(indent + 2)?;
            append(self.cx, self.out, line)
        })
    }

    fn array(&mut self, array: Array<'v>, indent: usize) -> Eval<()> {
        each_element(self.cx, array, |index, element| {
            if index != 0 {
                self.new_line(indent)?;
            }
            self.out.push('-');
            match element.as_array() {
                Some(inner) if !inner.is_empty() => self.new_line(indent + 2)?,
                _ => self.out.push(' '),
            }
            self.value(element, if element.as_string().is_some() { indent } else { indent + 2 })
        })
    }

    fn object(&mut self, object: Object<'v>, indent: usize) -> Eval<()> {
        each_field(self.cx, object, |index, name, value| {
            if index != 0 {
                self.new_line(indent)?;
            }
            if self.quote_keys || !is_safe_bare(&name) {
                write_quoted(self.cx, self.out, &name)?;
            } else {
                self.out.push_str(&name);
            }
            self.out.push(':');
            let below = match value.view() {
                View::Object(inner) if inner.len(self.cx)? != 0 => Some(indent + 2),
                View::Array(inner) if !inner.is_empty() => {
                    Some(indent + 2 * usize::from(self.indent_arrays))
                }
                _ => None,
            };
            match below {
                Some(indent) => self.new_line(indent)?,
                None => self.out.push(' '),
            }
            self.value(value, below.unwrap_or(indent))
        })
    }
}
