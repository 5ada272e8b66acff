//! Allocations of medium size with musl, whose `malloc` maps and unmaps most of them one by one.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard, PoisonError};

use dlmalloc::Dlmalloc;

use super::map_vast;
use crate::platform::{HUGE_PAGE, LARGEST_PAGE, address_space_limit};

/// Address space only: its pages are committed as they are reached.
const SEGMENT: usize = 64 << 20;

struct Segments;

// SAFETY: each segment is a new mapping of zeros, and is unmapped only when it is given back.
unsafe impl dlmalloc::Allocator for Segments {
    fn alloc(&self, least: usize) -> (*mut u8, usize, u32) {
        let usual = if address_space_limit().is_some() { HUGE_PAGE } else { SEGMENT };
        let bytes = least.max(usual).next_multiple_of(LARGEST_PAGE);
        (map_vast(bytes), bytes, 0)
    }

    fn remap(&self, _: *mut u8, _: usize, _: usize, _: bool) -> *mut u8 {
        null_mut()
    }

    fn free_part(&self, _: *mut u8, _: usize, _: usize) -> bool {
        false
    }

    fn free(&self, start: *mut u8, bytes: usize) -> bool {
        // SAFETY: the arena gives back only whole segments that hold nothing.
        unsafe { libc::munmap(start.cast(), bytes) == 0 }
    }

    fn can_release_part(&self, _: u32) -> bool {
        false
    }

    fn allocates_zeros(&self) -> bool {
        true
    }

    fn page_size(&self) -> usize {
        LARGEST_PAGE
    }
}

pub(super) struct Arena;

fn arena() -> MutexGuard<'static, Dlmalloc<Segments>> {
    static ARENA: Mutex<Dlmalloc<Segments>> = Mutex::new(Dlmalloc::new_with_allocator(Segments));
    ARENA.lock().unwrap_or_else(PoisonError::into_inner)
}

// SAFETY: each method passes its caller's promise on, and neither the lock nor a mapping allocates.
unsafe impl GlobalAlloc for Arena {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { arena().malloc(layout.size(), layout.align()) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { arena().free(start, layout.size(), layout.align()) }
    }

    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { arena().realloc(start, layout.size(), layout.align(), size) }
    }
}
