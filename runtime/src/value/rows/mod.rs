//! Items in a row in the heap: lists, buffers, and the cells of arrays and strings.
//!
//! Strings, arrays and the layers of objects are concatenated in amortised constant time. They are
//! windows on a shared [`Buffer`] with spare room at its ends, and the value that touches an end may
//! claim the room there. Items never change once written, so older windows stay valid.
#![allow(unsafe_code)]

mod array_cell;
mod string_cell;

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use super::after;
use super::cells::Brand;
use crate::eval::{Eval, Frame};
use crate::heap::Contents;
use crate::limits;
use crate::object::ChainIndex;
pub use array_cell::Array;
pub(crate) use array_cell::ArrayCell;
pub use string_cell::{Str, encode_string};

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
