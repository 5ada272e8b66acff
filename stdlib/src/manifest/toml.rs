//! `std.manifestToml` and `std.manifestTomlEx`.

use jitsonnet_runtime::{Array, Eval, Frame, Object, Str, Value, View, number};

use super::{each_element, each_field, write_quoted};
use crate::arrays::append;
use crate::declare::Label;

pub fn document<'v>(cx: &Frame<'v>, root: Object<'v>, indent: &str) -> Eval<Str<'v>> {
    cx.build_string(|out| Writer { cx, indent, path: String::new(), out }.body(root, 0))
}

struct Writer<'v, 'a> {
    cx: &'a Frame<'v>,
    indent: &'a str,
    /// The dotted name of the current table.
    path: String,
    out: &'a mut String,
}

/// Whether a field goes under headers of its own: an object, or an array of nothing but objects.
fn has_header<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<bool> {
    let Some(array) = value.as_array() else {
        return Ok(value.as_object().is_some());
    };
    for element in array.elements() {
        if element.force(cx)?.as_object().is_none() {
            return Ok(false);
        }
    }
    Ok(!array.is_empty())
}

fn write_key(cx: &Frame, out: &mut String, key: &str) -> Eval<()> {
    if key.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')) {
        return append(cx, out, if key.is_empty() { "''" } else { key });
    }
    write_quoted(cx, out, key)
}

impl<'v> Writer<'v, '_> {
    fn start_line(&mut self, breaks: &str, depth: usize) -> Eval<()> {
        self.out.push_str(breaks);
        (0..depth).try_for_each(|_| append(self.cx, self.out, self.indent))
    }

    /// Plain fields come first, since whatever follows a header belongs to it.
    fn body(&mut self, table: Object<'v>, depth: usize) -> Eval<()> {
        let cx = self.cx;
        cx.check_output(depth, self.out.len())?;
        let mut breaks = "";
        each_field(cx, table, |_, name, value| {
            if has_header(cx, value)? {
                return Ok(());
            }
            self.start_line(std::mem::replace(&mut breaks, "\n"), depth)?;
            write_key(cx, self.out, &name)?;
            self.out.push_str(" = ");
            match value.as_array() {
                Some(array) if !array.is_empty() => self.column(array, depth),
                _ => self.inline(value, depth),
            }
        })?;
        each_field(cx, table, |_, name, value| {
            if has_header(cx, value)? { self.tables(&name, value, depth) } else { Ok(()) }
        })
    }

    fn tables(&mut self, name: &str, value: Value<'v>, depth: usize) -> Eval<()> {
        let outer = self.path.len();
        if outer != 0 {
            self.path.push('.');
        }
        write_key(self.cx, &mut self.path, name)?;
        match value.as_array() {
            Some(array) => {
                each_element(self.cx, array, |_, table| self.table(table, "[[", "]]", depth))?
            }
            None => self.table(value, "[", "]", depth)?,
        }
        self.path.truncate(outer);
        Ok(())
    }

    fn table(&mut self, table: Value<'v>, open: &str, close: &str, depth: usize) -> Eval<()> {
        let table = table.as_object().expect("only objects get headers");
        self.start_line("\n\n", depth)?;
        self.out.extend([open, &self.path, close]);
        if table.len(self.cx)? != 0 {
            self.out.push('\n');
        }
        self.body(table, depth + 1)
    }

    /// An array with a line for each element.
    fn column(&mut self, array: Array<'v>, depth: usize) -> Eval<()> {
        each_element(self.cx, array, |index, element| {
            self.out.push(if index == 0 { '[' } else { ',' });
            // go-jsonnet also indents the lines that a line break in the indent starts.
            for piece in self.indent.split('\n') {
                self.start_line("\n", depth)?;
                self.out.push_str(piece);
            }
            self.inline(element, depth + 1)
        })?;
        self.start_line("\n", depth)?;
        append(self.cx, self.out, "]")
    }

    fn inline(&mut self, value: Value<'v>, depth: usize) -> Eval<()> {
        let cx = self.cx;
        cx.check_output(depth, self.out.len())?;
        match value.view() {
            View::Boolean(boolean) => self.out.push_str(if boolean { "true" } else { "false" }),
            View::Number(value) => number::write(self.out, value),
            View::String(string) => write_quoted(cx, self.out, &string)?,
            View::Array(array) if array.is_empty() => self.out.push_str("[]"),
            View::Array(array) => {
                each_element(cx, array, |index, element| {
                    self.out.push_str(if index == 0 { "[ " } else { ", " });
                    self.inline(element, depth + 1)
                })?;
                self.out.push_str(" ]");
            }
            View::Object(object) => {
                self.out.push_str("{ ");
                each_field(cx, object, |index, name, value| {
                    self.out.push_str(if index == 0 { "" } else { ", " });
                    write_key(cx, self.out, &name)?;
                    self.out.push_str(" = ");
                    self.inline(value, depth + 1)
                })?;
                self.out.push_str(" }");
            }
            View::Null => {
                return Err(
                    Label("manifestToml", "value").error(cx, "holds null, which TOML lacks")
                );
            }
            View::Function(function) => return Err(cx.cannot_manifest(function, "TOML")),
        }
        Ok(())
    }
}
