//! Making strings out of other values.

use super::{Str, Value, to_json};
use crate::eval::{Eval, Frame};

/// A larger buffer goes back to the system instead of being kept for the next string.
const LARGEST_KEPT: usize = 1 << 20;

/// `std.toString`.
pub fn to_string<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<Str<'v>> {
    match value.as_string() {
        Some(string) => Ok(string),
        None => cx.build_string(|out| write_string(cx, value, out)),
    }
}

/// Appends what `std.toString` gives.
pub fn write_string<'v>(cx: &Frame<'v>, value: Value<'v>, out: &mut String) -> Eval<()> {
    match value.as_string() {
        Some(string) => {
            cx.check_string_length(out.len() + string.len())?;
            out.push_str(&string);
            Ok(())
        }
        None => to_json::write_line(cx, value, out),
    }
}

impl<'v> Frame<'v> {
    /// The string that `write` puts into an empty buffer.
    #[inline]
    pub fn build_string(&self, write: impl FnOnce(&mut String) -> Eval<()>) -> Eval<Str<'v>> {
        let mut text = self.evaluation().texts.borrow_mut().pop().unwrap_or_default();
        // Writing may evaluate, and so start another text, without end.
        let (open, enclosing) = (&self.evaluation().open_text, &self.evaluation().enclosing_text);
        let outer = (open.take(), enclosing.get());
        enclosing.set(outer.0 + outer.1);
        self.check_string_length(enclosing.get())?;
        write(&mut text)?;
        open.set(outer.0);
        enclosing.set(outer.1);
        let string = Str::new(self, &text);
        if text.capacity() <= LARGEST_KEPT {
            text.clear();
            self.evaluation().texts.borrow_mut().push(text);
        }
        string
    }
}
