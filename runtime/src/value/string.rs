//! Strings: UTF-8, with the count of code points beside it.
#![allow(unsafe_code)]

use std::hash::Hasher;
use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{Buffer, Run, Value, after};
use crate::eval::{Eval, Frame};
use crate::heap::Contents;
use crate::word;

/// Up to this many bytes, copying costs less than sharing.
const SHORT: usize = 64;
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
struct Window {
    header: StrCell,
    start: *const u8,
    buffer: Option<&'static Buffer>,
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

/// Never zero, and the same in the compiler and in every evaluation.
#[inline]
pub(crate) fn hash_text(text: &str) -> u32 {
    let mut hasher = rustc_hash::FxHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish() as u32 | 1 << 31
}

#[inline]
fn count_chars(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().count() }
}

/// Appends a string literal to a module's data, which must end on a word boundary.
pub fn encode_string(text: &str, data: &mut Vec<u8>) {
    let hash = if text.len() <= LONGEST_HASHED_LITERAL { hash_text(text) } else { 0 };
    let header = [text.len() as u32, count_chars(text) as u32, hash, Storage::Literal as u32];
    data.extend_from_slice(bytemuck::bytes_of(&header));
    data.extend_from_slice(text.as_bytes());
}

/// A string value. It derefs to `str`, so `len` counts bytes: see [`Str::char_count`].
#[derive(Clone, Copy)]
pub struct Str(&'static StrCell, std::marker::PhantomData<*const ()>);

impl Str {
    #[inline(always)]
    fn from_cell(cell: &'static StrCell) -> Str {
        Str(cell, std::marker::PhantomData)
    }

    /// # Safety
    /// `address` must be that of a string: a literal, or one of this evaluation.
    #[inline(always)]
    pub(crate) unsafe fn at(address: usize) -> Str {
        // SAFETY: the caller's promise.
        Str::from_cell(unsafe { &*(address as *const StrCell) })
    }

    #[inline(always)]
    pub(crate) fn address(self) -> usize {
        std::ptr::from_ref(self.0) as usize
    }

    pub fn empty() -> Str {
        Str::from_cell(&EMPTY.0)
    }

    #[inline]
    pub fn new(cx: &Frame, text: &str) -> Eval<Str> {
        Str::copy(cx, [text], count_chars(text))
    }

    #[inline]
    pub fn from_char(cx: &Frame, character: char) -> Eval<Str> {
        match ASCII.get(character as usize) {
            Some(single) => Ok(Str::from_cell(&single.0)),
            None => Str::copy(cx, [character.encode_utf8(&mut [0; 4])], 1),
        }
    }

    /// `text` must outlive the evaluation or be in its heap. It is shared unless it is short.
    pub(crate) fn borrowing(cx: &Frame, text: &'static str) -> Eval<Str> {
        Str::share(cx, text, count_chars(text), None)
    }

    #[inline(always)]
    fn copy<const N: usize>(cx: &Frame, parts: [&str; N], chars: usize) -> Eval<Str> {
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

    #[inline(always)]
    fn header(bytes: usize, chars: usize, storage: Storage) -> StrCell {
        StrCell { bytes: bytes as u32, chars: chars as u32, hash: AtomicU32::new(0), storage }
    }

    #[inline]
    fn share(
        cx: &Frame,
        text: &'static str,
        chars: usize,
        buffer: Option<&'static Buffer>,
    ) -> Eval<Str> {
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
    fn window(self) -> Option<&'static Window> {
        // SAFETY: the header says that it starts a window.
        (self.0.storage == Storage::Window).then(|| unsafe { &*(self.address() as *const Window) })
    }

    fn run(self) -> Run<u8> {
        Run {
            items: self.text().as_bytes(),
            buffer: self.window().and_then(|window| window.buffer),
        }
    }

    /// The text, which lives for as long as something points into it.
    #[inline(always)]
    pub fn text(self) -> &'static str {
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

    /// A literal has one address for the whole evaluation, which can key a cache.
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

    /// The part between two byte offsets, which must be at character boundaries.
    pub fn byte_slice(self, cx: &Frame, bytes: Range<usize>) -> Eval<Str> {
        let text = &self.text()[bytes];
        if text.len() == self.len() {
            return Ok(self);
        }
        let chars = if self.is_ascii() { text.len() } else { count_chars(text) };
        Str::share(cx, text, chars, self.run().buffer)
    }

    /// The part between two character positions, which must be in order and in range.
    pub fn char_slice(self, cx: &Frame, chars: Range<usize>) -> Eval<Str> {
        let bytes = self.byte_offset(cx, chars.start)..self.byte_offset(cx, chars.end);
        Str::share(cx, &self.text()[bytes], chars.len(), self.run().buffer)
    }

    pub fn concat(self, cx: &Frame, right: Str) -> Eval<Str> {
        if self.is_empty() || right.is_empty() {
            return Ok(if self.is_empty() { right } else { self });
        }
        let (bytes, chars) = (self.len() + right.len(), self.char_count() + right.char_count());
        if bytes <= SHORT {
            return Str::copy(cx, [&self, &right], chars);
        }
        cx.check_string_length(bytes)?;
        let run = self.run().concat(cx, right.run(), Contents::Bytes)?;
        // SAFETY: the run is one UTF-8 text followed by another.
        Str::share(cx, unsafe { std::str::from_utf8_unchecked(run.items) }, chars, run.buffer)
    }

    /// Like [`Str::concat`], for text that is not a value.
    pub(crate) fn append(self, cx: &Frame, text: &str) -> Eval<Str> {
        if self.len() + text.len() <= SHORT {
            return Str::copy(cx, [&self, text], self.char_count() + count_chars(text));
        }
        self.concat(cx, Str::new(cx, text)?)
    }
}

impl Deref for Str {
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

impl PartialEq for Str {
    #[inline(always)]
    fn eq(&self, other: &Str) -> bool {
        if std::ptr::eq(self.0, other.0) || self.0.bytes != other.0.bytes {
            return std::ptr::eq(self.0, other.0);
        }
        same_bytes(self.as_bytes(), other.as_bytes())
    }
}

impl std::fmt::Display for Str {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.text().fmt(formatter)
    }
}

impl From<Str> for Value {
    #[inline(always)]
    fn from(string: Str) -> Value {
        // SAFETY: the tag is that of the cell.
        unsafe { Value::from_cell(word::STRING, string.0) }
    }
}

impl Value {
    #[inline(always)]
    pub fn as_string(self) -> Option<Str> {
        // SAFETY: the tag is that of the cell.
        unsafe { self.cell(word::STRING).map(Str::from_cell) }
    }
}
