//! Writing a value as JSON, evaluating it on the way.

use super::{Array, Value, View};
use crate::eval::{Eval, Frame};
use crate::number;
use crate::object::{Object, Selection};
use crate::text::escape::{Escapes, write_quoted};
use crate::text::{push_short, start_line};

/// How one of go-jsonnet's encoders lays JSON out.
trait Style {
    /// `std.manifestJsonEx` escapes differently, prints the shortest numbers, opens empty containers
    /// like any other, and runs asserts only by reading a field.
    const IS_CUSTOM: bool = false;
    const SELECTION: Selection = Selection::Visible;

    /// Before an item at `depth`, or before the closing bracket of a container at `depth`.
    fn break_line(&self, out: &mut String, depth: usize);

    #[inline(always)]
    fn separate(&self, out: &mut String, depth: usize) {
        out.push(',');
        self.break_line(out, depth);
    }

    fn colon(&self, out: &mut String) {
        out.push_str(": ");
    }

    /// Bytes for each level, if the program chose them.
    fn indent_width(&self) -> usize {
        0
    }
}

/// The program's output.
struct Indented;

impl Style for Indented {
    const SELECTION: Selection = Selection::Output;

    #[inline(always)]
    fn break_line(&self, out: &mut String, depth: usize) {
        start_line(out, 3 * depth);
    }
}

/// `std.toString`.
struct OneLine;

impl Style for OneLine {
    fn break_line(&self, _: &mut String, _: usize) {}

    fn separate(&self, out: &mut String, _: usize) {
        out.push_str(", ");
    }
}

/// The parameters of `std.manifestJsonEx`.
pub struct Layout<'a> {
    pub indent: &'a str,
    pub newline: &'a str,
    pub colon: &'a str,
}

/// A [`Layout`] of the usual kind: a newline, this many spaces for each level, and `": "`.
struct Spaced(usize);

impl Style for Spaced {
    const IS_CUSTOM: bool = true;

    fn indent_width(&self) -> usize {
        self.0
    }

    #[inline(always)]
    fn break_line(&self, out: &mut String, depth: usize) {
        start_line(out, self.0 * depth);
    }
}

impl Style for Layout<'_> {
    const IS_CUSTOM: bool = true;

    fn indent_width(&self) -> usize {
        self.indent.len()
    }

    #[inline(always)]
    fn break_line(&self, out: &mut String, depth: usize) {
        push_short(out, self.newline);
        if !self.indent.is_empty() {
            (0..depth).for_each(|_| out.push_str(self.indent));
        }
    }

    #[inline(always)]
    fn colon(&self, out: &mut String) {
        push_short(out, self.colon);
    }
}

struct Writer<'v, 'a, S> {
    cx: &'a Frame<'v>,
    style: &'a S,
    out: &'a mut String,
}

impl<'v, S: Style> Writer<'v, '_, S> {
    const ESCAPES: Escapes = if S::IS_CUSTOM { Escapes::Manifest } else { Escapes::Output };

    #[inline(always)]
    fn value(&mut self, value: Value<'v>, depth: usize) -> Eval<()> {
        match value.view() {
            View::String(string) => {
                self.cx.check_string_length(self.out.len() + string.len())?;
                write_quoted(self.out, &string, Self::ESCAPES);
            }
            View::Object(object) => self.object(object, depth)?,
            View::Array(array) => self.array(array, depth)?,
            View::Number(number) if S::IS_CUSTOM => number::write_shortest(self.out, number),
            View::Number(number) => number::write(self.out, number),
            View::Boolean(true) => self.out.push_str("true"),
            View::Boolean(false) => self.out.push_str("false"),
            View::Null => self.out.push_str("null"),
            View::Function(function) => return Err(self.cx.cannot_manifest(function, "JSON")),
        }
        Ok(())
    }

    #[inline(always)]
    fn container<T>(
        &mut self,
        brackets: [char; 2],
        items: impl ExactSizeIterator<Item = T>,
        depth: usize,
        mut write: impl FnMut(&mut Self, usize, T) -> Eval<()>,
    ) -> Eval<()> {
        let is_empty = items.len() == 0;
        self.out.push(brackets[0]);
        // With `enumerate`, getting the next field would be a call.
        let mut index = 0;
        #[allow(clippy::explicit_counter_loop)]
        for item in items {
            self.cx
                .check_output(depth, self.out.len() + self.style.indent_width() * (depth + 1))?;
            match index {
                0 => self.style.break_line(self.out, depth + 1),
                _ => self.style.separate(self.out, depth + 1),
            }
            write(self, index, item)?;
            index += 1;
        }
        if is_empty && !S::IS_CUSTOM {
            self.out.push(' ');
        } else {
            if is_empty {
                self.style.break_line(self.out, 0);
            }
            self.style.break_line(self.out, depth);
        }
        self.out.push(brackets[1]);
        Ok(())
    }

    #[inline(never)]
    fn array(&mut self, array: Array<'v>, depth: usize) -> Eval<()> {
        let cx = self.cx;
        self.container(['[', ']'], array.elements().iter(), depth, |this, index, element| {
            let written = element.force(cx).and_then(|value| this.value(value, depth + 1));
            written.map_err(|raised| cx.in_element(raised, index))
        })
    }

    #[inline(never)]
    fn object(&mut self, object: Object<'v>, depth: usize) -> Eval<()> {
        let cx = self.cx;
        if !S::IS_CUSTOM {
            object.check_asserts(cx)?;
        }
        self.container(['{', '}'], object.fields(cx, S::SELECTION)?, depth, |this, _, field| {
            write_quoted(this.out, &field.name, Self::ESCAPES);
            this.style.colon(this.out);
            let written = field.read(cx).and_then(|value| this.value(value, depth + 1));
            written.map_err(|raised| cx.in_field(raised, &field.name))
        })
    }
}

/// As the program's output, without the final newline.
pub fn write_document<'v>(cx: &Frame<'v>, value: Value<'v>, out: &mut String) -> Eval<()> {
    Writer { cx, style: &Indented, out }.value(value, 0)
}

/// As `std.toString` writes anything but a string.
pub fn write_line<'v>(cx: &Frame<'v>, value: Value<'v>, out: &mut String) -> Eval<()> {
    Writer { cx, style: &OneLine, out }.value(value, 0)
}

/// As `std.manifestJsonEx`.
pub fn write_custom<'v>(
    cx: &Frame<'v>,
    value: Value<'v>,
    layout: &Layout,
    out: &mut String,
) -> Eval<()> {
    let Layout { indent, newline, colon } = *layout;
    if newline == "\n" && colon == ": " && indent.bytes().all(|byte| byte == b' ') {
        return Writer { cx, style: &Spaced(indent.len()), out }.value(value, 0);
    }
    Writer { cx, style: layout, out }.value(value, 0)
}
