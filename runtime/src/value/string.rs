//! Strings: UTF-8, with the count of code points beside it.

use std::hash::Hasher;
use std::ops::{Deref, Range};

use super::Str;
use crate::eval::{Eval, Frame};
use crate::text::utf8::count_chars;

/// Up to this many bytes, copying costs less than sharing.
const SHORT: usize = 64;

/// Never zero, and the same in the compiler and in every evaluation.
#[inline]
pub(crate) fn hash_text(text: &str) -> u32 {
    let mut hasher = rustc_hash::FxHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish() as u32 | 1 << 31
}

impl<'v> Str<'v> {
    #[inline(always)]
    pub fn new(cx: &Frame<'v>, text: &str) -> Eval<Str<'v>> {
        Str::copy(cx, [text], count_chars(text))
    }

    /// The part between two byte offsets, which must be at character boundaries.
    pub fn byte_slice(self, cx: &Frame<'v>, bytes: Range<usize>) -> Eval<Str<'v>> {
        let text = &self.text()[bytes.clone()];
        if text.len() == self.len() {
            return Ok(self);
        }
        let chars = if self.is_ascii() {
            text.len()
        } else if text.len() <= SHORT.max(self.len() / 2) {
            count_chars(text)
        } else {
            // A loop that eats a text from one end must not count the rest at each step.
            self.char_count() - count_chars(&self[..bytes.start]) - count_chars(&self[bytes.end..])
        };
        self.share_part(cx, bytes, chars)
    }

    /// The part between two character positions, which must be in order and in range.
    pub fn char_slice(self, cx: &Frame<'v>, chars: Range<usize>) -> Eval<Str<'v>> {
        let bytes = self.byte_offset(cx, chars.start)..self.byte_offset(cx, chars.end);
        self.share_part(cx, bytes, chars.len())
    }

    pub fn concat(self, cx: &Frame<'v>, right: Str<'v>) -> Eval<Str<'v>> {
        if self.is_empty() || right.is_empty() {
            return Ok(if self.is_empty() { right } else { self });
        }
        let (bytes, chars) = (self.len() + right.len(), self.char_count() + right.char_count());
        if bytes <= SHORT {
            return Str::copy(cx, [&self, &right], chars);
        }
        self.join(cx, right)
    }

    /// Like [`Str::concat`], for text that is not a value.
    pub(crate) fn append(self, cx: &Frame<'v>, text: &str) -> Eval<Str<'v>> {
        if self.len() + text.len() <= SHORT {
            return Str::copy(cx, [&self, text], self.char_count() + count_chars(text));
        }
        self.concat(cx, Str::new(cx, text)?)
    }
}

impl<'v> Deref for Str<'v> {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        self.text()
    }
}

/// Names are short, and comparing their two ends covers them without a call. The lengths are equal.
#[inline(always)]
pub(crate) fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    fn ends<const N: usize>(bytes: &[u8]) -> [Option<&[u8; N]>; 2] {
        [bytes.first_chunk(), bytes.last_chunk()]
    }
    match left.len() {
        ..2 => left.first() == right.first(),
        2..4 => ends::<2>(left) == ends(right),
        4..8 => ends::<4>(left) == ends(right),
        8..=16 => ends::<8>(left) == ends(right),
        _ => left == right,
    }
}

impl PartialEq<Str<'_>> for Str<'_> {
    #[inline(always)]
    fn eq(&self, other: &Str) -> bool {
        if self.address() == other.address() || self.len() != other.len() {
            return self.address() == other.address();
        }
        same_bytes(self.as_bytes(), other.as_bytes())
    }
}

impl<'v> std::fmt::Display for Str<'v> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.text().fmt(formatter)
    }
}
