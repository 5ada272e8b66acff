//! Putting typed data in the heap.
#![allow(unsafe_code)]

use std::cell::Cell;

use crate::eval::{Eval, Frame};
use crate::heap::Contents;

impl Frame {
    /// The address of a new cell of at least `bytes`, aligned to a word.
    #[inline(always)]
    pub(crate) fn allocate(&self, bytes: usize, contents: Contents) -> Eval<usize> {
        match self.evaluation().heap.allocate_quickly(bytes, contents) {
            Some(cell) => Ok(cell),
            None => self.allocate_slowly(bytes, contents),
        }
    }

    #[cold]
    #[inline(never)]
    fn allocate_slowly(&self, bytes: usize, contents: Contents) -> Eval<usize> {
        let evaluation = self.evaluation();
        // A program that allocates is looked at even if its stack is not growing.
        self.interrupt(0)?;
        let cell = (evaluation.heap.allocate(bytes, contents, evaluation))
            .map_err(|refusal| self.error_with_help(refusal, self.blame_recursion()))?;
        evaluation.heap.take_census().map_or(Ok(()), |live| self.judge_memory(live))?;
        Ok(cell)
    }

    /// Moves `head` to the heap, with `extra` bytes after it for [`trailing`].
    #[inline(always)]
    pub(crate) fn place<H>(&self, head: H, extra: usize, contents: Contents) -> Eval<&'static H> {
        const { assert!(align_of::<H>() <= 8 && !std::mem::needs_drop::<H>()) };
        let cell = self.allocate(size_of::<H>() + extra, contents)? as *mut H;
        // SAFETY: the cell is new, aligned and large enough, and it lives while it is pointed to.
        unsafe {
            cell.write(head);
            Ok(&*cell)
        }
    }

    /// A new slice of `length` zeroed items.
    #[inline(always)]
    pub(crate) fn zeroed<T: Zeroed>(&self, length: usize) -> Eval<&'static mut [T]> {
        let cell = self.allocate(size_of::<T>() * length, T::CONTENTS)? as *mut T;
        // SAFETY: the cell is new, aligned and large enough, and zero is a valid `T`.
        unsafe {
            if T::CONTENTS == Contents::Bytes {
                cell.write_bytes(0, length);
            }
            Ok(std::slice::from_raw_parts_mut(cell, length))
        }
    }
}

/// A type that [`Frame::zeroed`] can make.
///
/// # Safety
/// All-zero bytes must be a valid value, and the alignment must be at most a word.
pub(crate) unsafe trait Zeroed {
    const CONTENTS: Contents;
}

// SAFETY: zero is a number.
unsafe impl Zeroed for Cell<u32> {
    const CONTENTS: Contents = Contents::Bytes;
}

// SAFETY: zero is `None`.
unsafe impl Zeroed for crate::value::Slot {
    const CONTENTS: Contents = Contents::Words;
}

/// The address just after `head`.
#[inline(always)]
pub(crate) fn after<H>(head: &H) -> usize {
    std::ptr::from_ref(head) as usize + size_of::<H>()
}

/// The items that follow `head` in its cell.
///
/// # Safety
/// `length` valid items must follow `head`.
#[inline(always)]
pub(crate) unsafe fn trailing<H, T>(head: &H, length: usize) -> &'static [T] {
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts(after(head) as *const T, length) }
}
