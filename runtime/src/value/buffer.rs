//! Concatenation in amortised constant time, for strings, arrays and the layers of objects.
//!
//! Values are windows on a shared buffer with spare room at its ends. The value that touches an end
//! may claim the room there. Items never change once written, so older windows stay valid.
#![allow(unsafe_code)]

use std::cell::Cell;

use super::after;
use crate::eval::{Eval, Frame};
use crate::heap::Contents;
use crate::object::ChainIndex;

/// The header of a buffer. Positions count items from the start of the room.
pub(crate) struct Buffer {
    capacity: u32,
    front: Cell<u32>,
    back: Cell<u32>,
    grows_at_front: bool,
    grows_at_back: bool,
    /// Its contents were copied to a larger buffer, and a second copy is unlikely to keep growing.
    outgrown: Cell<bool>,
    /// For layers: how many of them lookups have walked past, and the index that ends the walking.
    pub walked: Cell<u32>,
    pub index: Cell<Option<&'static ChainIndex>>,
}

impl Buffer {
    /// The position of the first of `items`, a window on this buffer.
    pub fn position_of<T>(&self, items: &[T]) -> usize {
        (items.as_ptr() as usize - after(self)) / size_of::<T>()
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
    unsafe fn window<T>(&'static self, position: usize, length: usize) -> Run<T> {
        // SAFETY: the caller's promise.
        let items =
            unsafe { std::slice::from_raw_parts((after(self) as *const T).add(position), length) };
        Run { items, buffer: Some(self) }
    }
}

/// Items in a row. If there is a buffer, it holds `T` and the items are a window on it.
#[derive(Clone, Copy)]
pub(crate) struct Run<T: 'static> {
    pub items: &'static [T],
    pub buffer: Option<&'static Buffer>,
}

impl<T: Copy> Run<T> {
    /// The caller has checked the total length against its limit.
    #[inline]
    pub fn concat(self, cx: &Frame, right: Run<T>, contents: Contents) -> Eval<Run<T>> {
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
        let front = if grows_at_front { spare } else { 0 };
        let capacity = front + total + if grows_at_back { spare } else { 0 };
        let header = Buffer {
            capacity: capacity as u32,
            front: Cell::new(front as u32),
            back: Cell::new((front + total) as u32),
            grows_at_front,
            grows_at_back,
            outgrown: Cell::new(false),
            walked: Cell::new(0),
            index: Cell::new(None),
        };
        let buffer = cx.place(header, capacity * size_of::<T>(), contents)?;
        // SAFETY: the buffer is new, with room for `total` items from `front`.
        unsafe {
            buffer.write(front, self.items);
            buffer.write(front + left_length, right.items);
            Ok(buffer.window(front, total))
        }
    }
}
