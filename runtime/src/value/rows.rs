//! Items in a row in the heap: lists, buffers, and the cells of arrays and strings.
//!
//! Strings, arrays and the layers of objects are concatenated in amortised constant time. They are
//! windows on a shared [`Buffer`] with spare room at its ends, and the value that touches an end may
//! claim the room there. Items never change once written, so older windows stay valid.
#![allow(unsafe_code)]

use std::borrow::Cow;
use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::cells::Brand;
use super::{Lazy, Value, after, hash_text};
use crate::eval::{Eval, Frame};
use crate::heap::Contents;
use crate::object::ChainIndex;
use crate::text::utf8::count_chars;
use crate::{limits, word};

/// Like `Vec`, but stored in the evaluation's heap, so that its items stay alive.
pub struct List<'v, T> {
    start: NonNull<T>,
    length: usize,
    capacity: usize,
    brand: Brand<'v>,
}

impl<'v, T: Copy> Default for List<'v, T> {
    fn default() -> Self {
        const { assert!(align_of::<T>() <= 8) };
        List { start: NonNull::dangling(), length: 0, capacity: 0, brand: PhantomData }
    }
}

impl<'v, T: Copy> List<'v, T> {
    pub fn new() -> Self {
        Self::default()
    }

    #[inline]
    pub fn with_capacity(cx: &Frame<'v>, capacity: usize) -> Eval<Self> {
        let mut list = Self::new();
        list.reserve(cx, capacity)?;
        Ok(list)
    }

    #[inline]
    pub fn reserve(&mut self, cx: &Frame<'v>, extra: usize) -> Eval<()> {
        if self.capacity - self.length < extra { self.grow(cx, extra) } else { Ok(()) }
    }

    fn grow(&mut self, cx: &Frame<'v>, extra: usize) -> Eval<()> {
        let needed = self.length.saturating_add(extra);
        cx.check_array_length(needed)?;
        let capacity = needed.max(self.capacity * 2).clamp(2, limits::ARRAY_ELEMENTS);
        let start = cx.allocate(capacity * size_of::<T>(), Contents::Words)? as *mut T;
        // SAFETY: the new cell is not null, and has room for all the old items.
        unsafe {
            if self.length != 0 {
                start.copy_from_nonoverlapping(self.start.as_ptr(), self.length);
            }
            self.start = NonNull::new_unchecked(start);
        }
        self.capacity = capacity;
        Ok(())
    }

    #[inline(always)]
    pub fn push(&mut self, cx: &Frame<'v>, item: T) -> Eval<()> {
        self.reserve(cx, 1)?;
        // SAFETY: room was just reserved.
        unsafe { self.start.add(self.length).write(item) };
        self.length += 1;
        Ok(())
    }

    pub fn extend(&mut self, cx: &Frame<'v>, items: &[T]) -> Eval<()> {
        self.reserve(cx, items.len())?;
        // SAFETY: room was just reserved, and `items` cannot borrow from `self`.
        unsafe {
            let end = self.start.add(self.length).as_ptr();
            end.copy_from_nonoverlapping(items.as_ptr(), items.len());
        }
        self.length += items.len();
        Ok(())
    }

    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    /// The items, which live for as long as something points to them.
    pub(crate) fn freeze(self) -> &'v [T] {
        // SAFETY: the first `length` items are set, and the list that could change them is gone.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }
}

impl<'v, T> Deref for List<'v, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the first `length` items are set.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }
}

impl<'v, T> DerefMut for List<'v, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the first `length` items are set, and the list owns them.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.length) }
    }
}

/// The header of a buffer. Positions count items from the start of the room.
pub(crate) struct Buffer<'v> {
    capacity: u32,
    front: Cell<u32>,
    back: Cell<u32>,
    grows_at_front: bool,
    grows_at_back: bool,
    /// Its contents were copied to a larger buffer, and a second copy is unlikely to keep growing.
    outgrown: Cell<bool>,
    /// For layers: how many of them lookups have walked past, and the index that ends the walking.
    pub walked: Cell<u32>,
    pub index: Cell<Option<&'v ChainIndex<'v>>>,
}

impl<'v> Buffer<'v> {
    /// The position of the first of `items`, a window on this buffer.
    pub fn position_of<T>(&self, items: &[T]) -> usize {
        (items.as_ptr() as usize - after(self)) / size_of::<T>()
    }

    /// Whether something has been appended to `items`, a window on this buffer.
    pub fn has_extended<T>(&self, items: &[T]) -> bool {
        self.position_of(items) + items.len() < self.back.get() as usize || self.outgrown.get()
    }

    /// # Safety
    /// The buffer must hold `T`, and the `items.len()` places from `position` must be unused.
    #[inline]
    unsafe fn write<T: Copy>(&self, position: usize, items: &[T]) {
        // SAFETY: the caller's promise.
        unsafe {
            let place = (after(self) as *mut T).add(position);
            match items {
                [item] => place.write(*item),
                _ => place.copy_from_nonoverlapping(items.as_ptr(), items.len()),
            }
        }
    }

    /// # Safety
    /// The buffer must hold `T`, and the `length` places from `position` must be written.
    unsafe fn window<T>(&'v self, position: usize, length: usize) -> Run<'v, T> {
        // SAFETY: the caller's promise.
        let items =
            unsafe { std::slice::from_raw_parts((after(self) as *const T).add(position), length) };
        Run { items, buffer: Some(self) }
    }
}

/// Items in a row. If there is a buffer, it holds `T` and the items are a window on it.
#[derive(Clone, Copy)]
pub(crate) struct Run<'v, T> {
    pub items: &'v [T],
    pub buffer: Option<&'v Buffer<'v>>,
}

impl<'v, T: Copy> Run<'v, T> {
    /// # Safety
    /// The items of a run that has a buffer must be a window on it, and the total length must be
    /// within the limit for strings or for arrays.
    #[inline]
    pub unsafe fn concat(
        self,
        cx: &Frame<'v>,
        right: Run<'v, T>,
        contents: Contents,
    ) -> Eval<Run<'v, T>> {
        let (left_length, right_length) = (self.items.len(), right.items.len());
        let total = left_length + right_length;
        let at_back = self.buffer.filter(|buffer| {
            buffer.position_of(self.items) + left_length == buffer.back.get() as usize
        });
        if let Some(buffer) = at_back {
            let back = buffer.back.get() as usize;
            if back + right_length <= buffer.capacity as usize {
                buffer.back.set((back + right_length) as u32);
                // SAFETY: the places after the old back were unused, and follow the left items.
                unsafe {
                    buffer.write(back, right.items);
                    return Ok(buffer.window(back - left_length, total));
                }
            }
        }
        let at_front = right
            .buffer
            .filter(|buffer| buffer.position_of(right.items) == buffer.front.get() as usize);
        if let Some(buffer) = at_front
            && let Some(front) = (buffer.front.get() as usize).checked_sub(left_length)
        {
            buffer.front.set(front as u32);
            // SAFETY: the places before the old front were unused, and precede the right items.
            unsafe {
                buffer.write(front, self.items);
                return Ok(buffer.window(front, total));
            }
        }

        let is_append = left_length >= right_length;
        let growing = if is_append { at_back } else { at_front };
        let growing = growing.filter(|buffer| !buffer.outgrown.replace(true));
        let grows_at_front = growing.is_some_and(|buffer| buffer.grows_at_front || !is_append);
        let grows_at_back = growing.is_some_and(|buffer| buffer.grows_at_back || is_append);
        let spare = if total < 1 << 20 { total } else { total / 4 };
        let room = [grows_at_front, grows_at_back].map(|grows| if grows { spare } else { 0 });
        Run::in_new_buffer(cx, [self.items, right.items], room, contents)
    }

    /// The items of `left` and `right`, with room for `front` more before them and `back` after.
    #[inline]
    fn in_new_buffer(
        cx: &Frame<'v>,
        [left, right]: [&[T]; 2],
        [front, back]: [usize; 2],
        contents: Contents,
    ) -> Eval<Run<'v, T>> {
        let total = left.len() + right.len();
        let capacity = front + total + back;
        let header = Buffer {
            capacity: capacity as u32,
            front: Cell::new(front as u32),
            back: Cell::new((front + total) as u32),
            grows_at_front: front != 0,
            grows_at_back: back != 0,
            outgrown: Cell::new(false),
            walked: Cell::new(0),
            index: Cell::new(None),
        };
        let buffer = cx.place(header, capacity * size_of::<T>(), contents)?;
        // SAFETY: the buffer is new, with room for `total` items from `front`.
        unsafe {
            buffer.write(front, left);
            buffer.write(front + left.len(), right);
            Ok(buffer.window(front, total))
        }
    }
}

/// Followed by the elements, by their buffer, or by nothing if they are in a cell of their own.
#[repr(C)]
pub(crate) struct ArrayCell {
    pub(crate) start: Cell<usize>,
    pub(crate) length: u32,
    has_buffer: bool,
}

#[derive(Clone, Copy)]
pub struct Array<'v>(&'v ArrayCell, Brand<'v>);

impl<'v> Array<'v> {
    /// An array of `length` elements, which `element` gives in order.
    #[inline(always)]
    pub fn from_fn(
        cx: &Frame<'v>,
        length: usize,
        mut element: impl FnMut(usize) -> Eval<Lazy<'v>>,
    ) -> Eval<Array<'v>> {
        cx.check_array_length(length)?;
        let header = ArrayCell { start: Cell::new(0), length: length as u32, has_buffer: false };
        let cell = cx.place(header, length * 8, Contents::Words)?;
        cell.start.set(if length == 0 { align_of::<Lazy>() } else { after(cell) });
        for index in 0..length {
            let element = element(index)?;
            // SAFETY: the cell has room for `length` elements, and nothing reads it yet.
            unsafe { (after(cell) as *mut Lazy).add(index).write(element) };
        }
        Ok(Array(cell, PhantomData))
    }

    pub fn from_list(cx: &Frame<'v>, list: List<'v, Lazy<'v>>) -> Eval<Array<'v>> {
        Array::from_run(cx, Run { items: list.freeze(), buffer: None })
    }

    #[inline]
    fn from_run(cx: &Frame<'v>, run: Run<'v, Lazy<'v>>) -> Eval<Array<'v>> {
        let header = ArrayCell {
            start: Cell::new(run.items.as_ptr() as usize),
            length: run.items.len() as u32,
            has_buffer: run.buffer.is_some(),
        };
        Ok(Array(
            match run.buffer {
                Some(buffer) => &cx.place(Shared { header, buffer }, 0, Contents::Words)?.header,
                None => cx.place(header, 0, Contents::Words)?,
            },
            PhantomData,
        ))
    }

    fn run(self) -> Run<'v, Lazy<'v>> {
        let shared = std::ptr::from_ref(self.0) as usize as *const Shared;
        // SAFETY: the flag says that the cell is a `Shared`.
        let buffer = self.0.has_buffer.then(|| unsafe { (*shared).buffer });
        Run { items: self.elements(), buffer }
    }

    #[inline(always)]
    pub fn elements(self) -> &'v [Lazy<'v>] {
        // SAFETY: every constructor points `start` at `length` elements, which never change.
        unsafe { std::slice::from_raw_parts(self.0.start.get() as *const Lazy, self.len()) }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.length as usize
    }

    /// Whether the two are one cell, and not merely equal.
    #[inline(always)]
    pub fn is(self, other: Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }

    /// The same elements, with room to grow at both ends if `model` came of a concatenation.
    pub(super) fn with_room_like(self, cx: &Frame<'v>, model: Self) -> Eval<Self> {
        if !model.0.has_buffer {
            return Ok(self);
        }
        let room = [self.len() / 4; 2];
        Array::from_run(cx, Run::in_new_buffer(cx, [self.elements(), &[]], room, Contents::Words)?)
    }

    /// A slice that shares the elements.
    pub(super) fn share(self, cx: &Frame<'v>, range: Range<usize>) -> Eval<Self> {
        Array::from_run(cx, Run { items: &self.elements()[range], ..self.run() })
    }

    /// A concatenation that shares a buffer if it can.
    #[inline]
    pub(super) fn join(self, cx: &Frame<'v>, right: Self) -> Eval<Self> {
        cx.check_array_length(self.len() + right.len())?;
        // SAFETY: an array's elements are a window on its buffer.
        Array::from_run(cx, unsafe { self.run().concat(cx, right.run(), Contents::Words) }?)
    }
}

#[repr(C)]
struct Shared<'v> {
    header: ArrayCell,
    buffer: &'v Buffer<'v>,
}

impl<'v> From<Array<'v>> for Value<'v> {
    #[inline(always)]
    fn from(array: Array<'v>) -> Value<'v> {
        // SAFETY: the tag is that of the cell.
        unsafe { Value::from_cell(word::ARRAY, array.0) }
    }
}

impl<'v> Value<'v> {
    #[inline(always)]
    pub fn as_array(self) -> Option<Array<'v>> {
        // SAFETY: the tag is that of the cell.
        unsafe { self.cell(word::ARRAY).map(|cell| Array(cell, PhantomData)) }
    }
}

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
    pub(super) fn copy<const N: usize>(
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
    pub(super) fn share_part(
        self,
        cx: &Frame<'v>,
        bytes: Range<usize>,
        chars: usize,
    ) -> Eval<Self> {
        Str::share(cx, &self.text()[bytes], chars, self.run().buffer)
    }

    /// A concatenation that shares a buffer if it can.
    #[inline]
    pub(super) fn join(self, cx: &Frame<'v>, right: Self) -> Eval<Self> {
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
