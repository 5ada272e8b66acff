//! The cell of a string.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{Buffer, Run};
use crate::eval::{Eval, Frame};
use crate::heap::Contents;
use crate::text::utf8::count_chars;
use crate::value::cells::Brand;
use crate::value::{Value, after, hash_text};
use crate::word;

/// The compiler does not hash longer literals, which are rarely field names.
const LONGEST_HASHED_LITERAL: usize = 64;

#[repr(u32)]
#[derive(Clone, Copy, PartialEq)]
enum Storage {
    /// The text follows the header.
    Inline,
    /// The same, in memory that cannot be written.
    Literal,
    /// The header starts a [`Window`].
    Window,
}

#[repr(C, align(8))]
struct StrCell {
    bytes: u32,
    chars: u32,
    /// Zero until it is needed. Atomic only because threads share literals.
    hash: AtomicU32,
    storage: Storage,
}

#[repr(C)]
struct Window<'v> {
    header: StrCell,
    start: *const u8,
    buffer: Option<&'v Buffer<'v>>,
}

#[repr(C)]
struct Single(StrCell, [u8; 8]);

const fn literal(length: u32, byte: u8) -> Single {
    let hash = AtomicU32::new(0);
    let header = StrCell { bytes: length, chars: length, hash, storage: Storage::Literal };
    Single(header, [byte, 0, 0, 0, 0, 0, 0, 0])
}

static EMPTY: Single = literal(0, 0);
static ASCII: [Single; 128] = {
    let mut table = [const { literal(1, 0) }; 128];
    let mut byte = 0;
    while byte < 128 {
        table[byte].1[0] = byte as u8;
        byte += 1;
    }
    table
};

/// Appends a string literal to a module's data, which must end on a word boundary.
pub fn encode_string(text: &str, data: &mut Vec<u8>) {
    let hash = if text.len() <= LONGEST_HASHED_LITERAL { hash_text(text) } else { 0 };
    let header = [text.len() as u32, count_chars(text) as u32, hash, Storage::Literal as u32];
    data.extend_from_slice(bytemuck::bytes_of(&header));
    data.extend_from_slice(text.as_bytes());
}

/// A string value. It derefs to `str`, so `len` counts bytes: see [`Str::char_count`].
#[derive(Clone, Copy)]
pub struct Str<'v>(&'v StrCell, Brand<'v>);

impl<'v> Str<'v> {
    #[inline(always)]
    fn from_cell(cell: &'v StrCell) -> Str<'v> {
        Str(cell, PhantomData)
    }

    /// # Safety
    /// `address` must be that of a string: a literal, or one of this evaluation.
    #[inline(always)]
    pub(crate) unsafe fn at(address: usize) -> Str<'v> {
        // SAFETY: the caller's promise.
        Str::from_cell(unsafe { &*(address as *const StrCell) })
    }

    #[inline(always)]
    pub(crate) fn address(self) -> usize {
        std::ptr::from_ref(self.0) as usize
    }

    pub fn empty() -> Str<'v> {
        Str::from_cell(&EMPTY.0)
    }

    #[inline]
    pub fn from_char(cx: &Frame<'v>, character: char) -> Eval<Str<'v>> {
        match ASCII.get(character as usize) {
            Some(single) => Ok(Str::from_cell(&single.0)),
            None => Str::copy(cx, [character.encode_utf8(&mut [0; 4])], 1),
        }
    }

    /// The text is shared unless it is short.
    pub(crate) fn borrowing(cx: &Frame<'v>, text: &'v str) -> Eval<Str<'v>> {
        Str::share(cx, text, count_chars(text), None)
    }

    /// The same, for a text that is known to be ASCII.
    pub(crate) fn borrowing_ascii(cx: &Frame<'v>, text: &'v str) -> Eval<Str<'v>> {
        debug_assert!(text.is_ascii());
        Str::share(cx, text, text.len(), None)
    }

    /// The text of a file. If it is ASCII, one pass both checks it and counts its characters.
    pub(crate) fn decoding(cx: &Frame<'v>, bytes: &'v [u8]) -> Eval<Str<'v>> {
        if bytes.is_ascii() {
            // SAFETY: ASCII is UTF-8.
            return Str::borrowing_ascii(cx, unsafe { str::from_utf8_unchecked(bytes) });
        }
        match crate::text::decode(bytes) {
            Cow::Borrowed(text) => Str::borrowing(cx, text),
            Cow::Owned(text) => Str::new(cx, &text),
        }
    }

    #[inline(always)]
    pub(in crate::value) fn copy<const N: usize>(
        cx: &Frame<'v>,
        parts: [&str; N],
        chars: usize,
    ) -> Eval<Str<'v>> {
        let bytes = parts.iter().map(|part| part.len()).sum();
        cx.check_string_length(bytes)?;
        let cell = cx.place(Str::header(bytes, chars, Storage::Inline), bytes, Contents::Bytes)?;
        let mut end = after(cell) as *mut u8;
        for part in parts {
            // SAFETY: the cell is new, with room for all the parts.
            unsafe {
                end.copy_from_nonoverlapping(part.as_ptr(), part.len());
                end = end.add(part.len());
            }
        }
        Ok(Str::from_cell(cell))
    }

    /// The text `count` times over.
    pub fn repeated(self, cx: &Frame<'v>, count: usize) -> Eval<Str<'v>> {
        let bytes = self.len().saturating_mul(count);
        cx.check_string_length(bytes)?;
        let header = Str::header(bytes, self.char_count() * count, Storage::Inline);
        let cell = cx.place(header, bytes, Contents::Bytes)?;
        let (start, mut written) = (after(cell) as *mut u8, 0);
        while written < bytes {
            let source = if written == 0 { self.as_ptr() } else { start.cast_const() };
            let length = written.max(self.len()).min(bytes - written);
            // SAFETY: the new cell has room for `bytes`. The source is the text, or whole copies of it
            // that end at or before `written`.
            unsafe { start.add(written).copy_from_nonoverlapping(source, length) };
            written += length;
        }
        Ok(Str::from_cell(cell))
    }

    #[inline(always)]
    fn header(bytes: usize, chars: usize, storage: Storage) -> StrCell {
        StrCell { bytes: bytes as u32, chars: chars as u32, hash: AtomicU32::new(0), storage }
    }

    #[inline]
    fn share(
        cx: &Frame<'v>,
        text: &'v str,
        chars: usize,
        buffer: Option<&'v Buffer<'v>>,
    ) -> Eval<Str<'v>> {
        match *text.as_bytes() {
            [] => return Ok(Str::empty()),
            [byte] => return Str::from_char(cx, byte.into()),
            _ if text.len() <= size_of::<Window>() => return Str::copy(cx, [text], chars),
            _ => cx.check_string_length(text.len())?,
        }
        let header = Str::header(text.len(), chars, Storage::Window);
        let window =
            cx.place(Window { header, start: text.as_ptr(), buffer }, 0, Contents::Words)?;
        Ok(Str::from_cell(&window.header))
    }

    #[inline(always)]
    fn window(self) -> Option<&'v Window<'v>> {
        // SAFETY: the header says that it starts a window.
        (self.0.storage == Storage::Window).then(|| unsafe { &*(self.address() as *const Window) })
    }

    fn run(self) -> Run<'v, u8> {
        Run {
            items: self.text().as_bytes(),
            buffer: self.window().and_then(|window| window.buffer),
        }
    }

    /// The text, which lives for as long as something points into it.
    #[inline(always)]
    pub fn text(self) -> &'v str {
        let start = self.window().map_or(after(self.0) as *const u8, |window| window.start);
        // SAFETY: every constructor puts `bytes` bytes of UTF-8 there, and they never change.
        unsafe {
            std::str::from_utf8_unchecked(std::slice::from_raw_parts(start, self.0.bytes as usize))
        }
    }

    #[inline(always)]
    pub fn char_count(self) -> usize {
        self.0.chars as usize
    }

    #[inline(always)]
    pub fn is_ascii(self) -> bool {
        self.0.chars == self.0.bytes
    }

    pub(crate) fn is_literal(self) -> bool {
        self.0.storage == Storage::Literal
    }

    #[inline(always)]
    pub(crate) fn hash(self) -> u32 {
        match self.0.hash.load(Relaxed) {
            0 => self.compute_hash(),
            hash => hash,
        }
    }

    fn compute_hash(self) -> u32 {
        let hash = hash_text(&self);
        if !self.is_literal() {
            self.0.hash.store(hash, Relaxed);
        }
        hash
    }

    /// The part between two byte offsets, which holds `chars` characters.
    #[inline]
    pub(in crate::value) fn share_part(
        self,
        cx: &Frame<'v>,
        bytes: Range<usize>,
        chars: usize,
    ) -> Eval<Self> {
        Str::share(cx, &self.text()[bytes], chars, self.run().buffer)
    }

    /// A concatenation that shares a buffer if it can.
    #[inline]
    pub(in crate::value) fn join(self, cx: &Frame<'v>, right: Self) -> Eval<Self> {
        cx.check_string_length(self.len() + right.len())?;
        // SAFETY: a string's text is a window on its buffer, and one UTF-8 text after another is UTF-8.
        let (text, buffer) = unsafe {
            let run = self.run().concat(cx, right.run(), Contents::Bytes)?;
            (std::str::from_utf8_unchecked(run.items), run.buffer)
        };
        Str::share(cx, text, self.char_count() + right.char_count(), buffer)
    }
}

impl<'v> From<Str<'v>> for Value<'v> {
    #[inline(always)]
    fn from(string: Str<'v>) -> Value<'v> {
        // SAFETY: the tag is that of the cell.
        unsafe { Value::from_cell(word::STRING, string.0) }
    }
}

impl<'v> Value<'v> {
    #[inline(always)]
    pub fn as_string(self) -> Option<Str<'v>> {
        // SAFETY: the tag is that of the cell.
        unsafe { self.cell(word::STRING).map(Str::from_cell) }
    }
}
