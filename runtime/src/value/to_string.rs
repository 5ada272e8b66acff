//! Making strings out of other values.

use super::{Str, Value, to_json};
use crate::eval::{Eval, Frame};
use crate::text::push_short;
use crate::text::utf8::count_chars;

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

/// Below this many bytes, copying a string costs less than growing it.
const LONG: usize = 256;

/// A long string that belongs in a text under construction, and the offset where it goes.
///
/// The rest of the text is added to it as `+` would. So a fold that joins or formats its accumulator
/// with a little more does not copy it at each step.
#[derive(Default)]
pub struct LongPart<'v>(Option<(usize, Str<'v>)>);

impl<'v> LongPart<'v> {
    /// Appends `string` to the text: either to `out`, or by holding on to it.
    #[inline(always)]
    pub fn append(&mut self, cx: &Frame<'v>, out: &mut String, string: Str<'v>) -> Eval<()> {
        cx.check_string_length(out.len() + string.len())?;
        if string.len() < LONG {
            push_short(out, &string);
        } else if self.0.is_none() && string.len() > out.len() {
            self.0 = Some((out.len(), string));
            // It still counts towards the limit that stops a recursion through unfinished texts.
            cx.evaluation().enclosing_text.update(|bytes| bytes + string.len());
        } else {
            out.push_str(&string);
        }
        Ok(())
    }

    #[inline(always)]
    fn finish(self, cx: &Frame<'v>, text: &str) -> Eval<Str<'v>> {
        match self.0 {
            None => Str::new(cx, text),
            Some((offset, long)) => surround(cx, long, text.split_at(offset)),
        }
    }
}

fn surround<'v>(cx: &Frame<'v>, long: Str<'v>, (before, after): (&str, &str)) -> Eval<Str<'v>> {
    if after.len() > long.len() {
        let chars = count_chars(before) + long.char_count() + count_chars(after);
        return Str::copy(cx, [before, &long, after], chars);
    }
    Str::new(cx, before)?.concat(cx, long)?.append(cx, after)
}

impl<'v> Frame<'v> {
    /// The string that `write` puts into an empty buffer.
    #[inline]
    pub fn build_string(&self, write: impl FnOnce(&mut String) -> Eval<()>) -> Eval<Str<'v>> {
        self.build_around(|out, _| write(out))
    }

    /// Like [`Frame::build_string`], for a text that may be mostly one existing string.
    #[inline]
    pub fn build_around(
        &self,
        write: impl FnOnce(&mut String, &mut LongPart<'v>) -> Eval<()>,
    ) -> Eval<Str<'v>> {
        let mut text = self.evaluation().texts.borrow_mut().pop().unwrap_or_default();
        // Writing may evaluate, and so start another text, without end.
        let (open, enclosing) = (&self.evaluation().open_text, &self.evaluation().enclosing_text);
        let outer = (open.take(), enclosing.get());
        enclosing.set(outer.0 + outer.1);
        self.check_string_length(enclosing.get())?;
        let mut long = LongPart::default();
        write(&mut text, &mut long)?;
        open.set(outer.0);
        enclosing.set(outer.1);
        let string = long.finish(self, &text);
        if text.capacity() <= LARGEST_KEPT {
            text.clear();
            self.evaluation().texts.borrow_mut().push(text);
        }
        string
    }
}
