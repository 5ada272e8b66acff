//! Text on its way into and out of string values.

use std::borrow::Cow;

use crate::error::Eval;
use crate::eval::Frame;
use crate::value::Str;

/// A larger buffer goes back to the system instead of being kept for the next string.
const LARGEST_KEPT: usize = 1 << 20;

/// Reads bytes as go-jsonnet does: each one that is not part of a character becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = simdutf8::basic::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
    }
    Cow::Owned(text)
}

/// Layouts and formats are full of single characters and empty strings, which are not worth a `memcpy`.
#[inline(always)]
pub(crate) fn push_short(out: &mut String, text: &str) {
    match *text.as_bytes() {
        [] => {}
        [byte] => out.push(char::from(byte & 0x7F)),
        _ => out.push_str(text),
    }
}

/// Writes a newline and `indent` spaces.
#[inline(always)]
pub fn start_line(out: &mut String, indent: usize) {
    // Copies of a fixed size are inlined, so write too much and cut it off.
    const SPACES: &str = "                                ";
    out.push('\n');
    let end = out.len() + indent;
    while out.len() < end {
        out.push_str(SPACES);
    }
    out.truncate(end);
}

impl Frame {
    /// The string that `write` puts into an empty buffer.
    #[inline]
    pub fn build_string(&self, write: impl FnOnce(&mut String) -> Eval<()>) -> Eval<Str> {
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
