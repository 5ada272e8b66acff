//! Plain text: decoding it, quoting it, and the syntax of JSON and of format strings.

pub(crate) mod escape;
pub(crate) mod json;
pub(crate) mod template;
pub(crate) mod utf8;

use std::borrow::Cow;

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
