//! A growable vector that the collector can see.
#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use crate::eval::{Eval, Frame};
use crate::heap::Contents;
use crate::limits;

/// Like `Vec`, but stored in the evaluation's heap, so that its items stay alive.
pub struct List<T> {
    start: NonNull<T>,
    length: usize,
    capacity: usize,
}

impl<T: Copy> Default for List<T> {
    fn default() -> Self {
        const { assert!(align_of::<T>() <= 8) };
        List { start: NonNull::dangling(), length: 0, capacity: 0 }
    }
}

impl<T: Copy> List<T> {
    pub fn new() -> Self {
        Self::default()
    }

    #[inline]
    pub fn with_capacity(cx: &Frame, capacity: usize) -> Eval<Self> {
        let mut list = Self::new();
        list.reserve(cx, capacity)?;
        Ok(list)
    }

    #[inline]
    pub fn reserve(&mut self, cx: &Frame, extra: usize) -> Eval<()> {
        if self.capacity - self.length < extra { self.grow(cx, extra) } else { Ok(()) }
    }

    fn grow(&mut self, cx: &Frame, extra: usize) -> Eval<()> {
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
    pub fn push(&mut self, cx: &Frame, item: T) -> Eval<()> {
        self.reserve(cx, 1)?;
        // SAFETY: room was just reserved.
        unsafe { self.start.add(self.length).write(item) };
        self.length += 1;
        Ok(())
    }

    pub fn extend(&mut self, cx: &Frame, items: &[T]) -> Eval<()> {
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
    pub(crate) fn freeze(self) -> &'static [T] {
        // SAFETY: the first `length` items are set, and the list that could change them is gone.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the first `length` items are set.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }
}

impl<T> DerefMut for List<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the first `length` items are set, and the list owns them.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.length) }
    }
}
