//! Rust's own memory, in a process so short that page faults cost more than the work.
#![allow(unsafe_code)]

#[cfg(target_env = "musl")]
mod arena;
mod depot;
mod malloc;

#[cfg(not(target_env = "musl"))]
use std::alloc::System as Medium;
use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::null_mut;

#[cfg(target_env = "musl")]
use arena::Arena as Medium;
pub use depot::recycle_thread_memory;
pub use malloc::tune_malloc;

use super::{HUGE_PAGE, LARGEST_PAGE, SMALL_PAGES, prefer_huge_pages, remap};

/// Small sizes are rounded up to a multiple of this, which is also their alignment.
const STEP: usize = 16;
const LARGEST_SMALL: usize = 1024;
/// What a thread takes at a time, to cut small allocations from.
const CHUNK: usize = 16 << 10;
const SMALLEST_VAST: usize = 16 << 20;
/// Memory that is reserved in case it is needed, like that of the output, starts with small pages.
const VAST_LEAD: usize = SMALL_PAGES / 2;

/// The allocator for the `main` of a command. Small allocations come from lists that belong to the
/// thread, and are never given back to the system. Vast ones are mapped for huge pages, and the rest
/// is left to `malloc`, unless that is the slow one of musl.
pub struct CommandAllocator;

enum Kind {
    Small { steps: usize },
    Medium,
    Vast { bytes: usize },
}

#[inline(always)]
fn kind(size: usize, align: usize) -> Kind {
    match size {
        _ if align > STEP => Kind::Medium,
        ..=LARGEST_SMALL => Kind::Small { steps: size.div_ceil(STEP) },
        SMALLEST_VAST.. => Kind::Vast { bytes: size.next_multiple_of(LARGEST_PAGE) },
        _ => Kind::Medium,
    }
}

struct Pool {
    /// For each size in steps, the latest freed allocation, which starts with the address of the next.
    freed: [Cell<*mut u8>; LARGEST_SMALL / STEP + 1],
    unused: Cell<*mut u8>,
    unused_bytes: Cell<usize>,
}

thread_local! {
    static POOL: Pool = const {
        Pool { freed: [const { Cell::new(null_mut()) }; _], unused: Cell::new(null_mut()), unused_bytes: Cell::new(0) }
    };
}

impl Pool {
    #[inline(always)]
    fn take(&self, steps: usize) -> *mut u8 {
        let (freed, bytes) = (self.freed[steps].get(), steps * STEP);
        if !freed.is_null() {
            // SAFETY: `give` stored the next address there.
            self.freed[steps].set(unsafe { freed.cast::<*mut u8>().read() });
            return freed;
        }
        if self.unused_bytes.get() < bytes {
            return self.take_after_refilling(steps);
        }
        self.unused_bytes.update(|left| left - bytes);
        self.unused.replace(self.unused.get().wrapping_add(bytes))
    }

    #[cold]
    fn take_after_refilling(&self, steps: usize) -> *mut u8 {
        const LAYOUT: Layout = Layout::new::<[u128; CHUNK / STEP]>();
        let is_recycling = depot::is_open();
        if is_recycling {
            let batch = depot::take_batch(steps);
            if !batch.is_null() {
                self.freed[steps].set(batch);
                return self.take(steps);
            }
        }
        // SAFETY: the layout is not empty.
        let chunk = unsafe { Medium.alloc(LAYOUT) };
        if chunk.is_null() {
            return chunk;
        }
        if is_recycling {
            // The depot holds only lists, so the whole chunk goes on one.
            for start in (0..=CHUNK - steps * STEP).step_by(steps * STEP) {
                // SAFETY: the piece is within the chunk, and nothing else has it.
                unsafe { self.give(chunk.add(start), steps) };
            }
        } else {
            self.unused.set(chunk);
            self.unused_bytes.set(CHUNK);
        }
        self.take(steps)
    }

    /// # Safety
    /// `freed` must be a piece of a chunk that has this size, and it must be out of use.
    #[inline(always)]
    unsafe fn give(&self, freed: *mut u8, steps: usize) {
        // SAFETY: the caller's promise. Every allocation has room for an address.
        unsafe { freed.cast::<*mut u8>().write(self.freed[steps].replace(freed)) };
    }
}

/// Maps zeroed memory that starts [`VAST_LEAD`] before a huge page.
#[cold]
fn map_vast(bytes: usize) -> *mut u8 {
    let (access, flags) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: the mapping is new, and only its own spare ends are unmapped.
    unsafe {
        let mapping = libc::mmap(null_mut(), bytes + HUGE_PAGE, access, flags, -1, 0);
        if mapping == libc::MAP_FAILED {
            return null_mut();
        }
        let spare = (mapping.addr() + VAST_LEAD).wrapping_neg() % HUGE_PAGE;
        let start = mapping.add(spare);
        if spare != 0 {
            libc::munmap(mapping, spare);
        }
        libc::munmap(start.add(bytes), HUGE_PAGE - spare);
        prefer_huge_pages(start.addr(), bytes);
        start.cast()
    }
}

// SAFETY: a layout decides the kind, so each allocation goes back to where it came from. Chunks are
// never freed, so a small allocation may join the list of any thread. Nothing here can panic.
unsafe impl GlobalAlloc for CommandAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match kind(layout.size(), layout.align()) {
            Kind::Small { steps } => POOL.with(|pool| pool.take(steps)),
            // SAFETY: the caller's promise.
            Kind::Medium => unsafe { Medium.alloc(layout) },
            Kind::Vast { bytes } => map_vast(bytes),
        }
    }

    #[inline]
    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe {
            match kind(layout.size(), layout.align()) {
                Kind::Small { steps } => POOL.with(|pool| pool.give(start, steps)),
                Kind::Medium => Medium.dealloc(start, layout),
                Kind::Vast { bytes } => _ = libc::munmap(start.cast(), bytes),
            }
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise, and only a new allocation is written.
        unsafe {
            match kind(layout.size(), layout.align()) {
                Kind::Small { .. } => {
                    let start = self.alloc(layout);
                    if !start.is_null() {
                        start.write_bytes(0, layout.size());
                    }
                    start
                }
                Kind::Medium => Medium.alloc_zeroed(layout),
                Kind::Vast { bytes } => map_vast(bytes),
            }
        }
    }

    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promise, and both allocations hold the bytes that are copied.
        unsafe {
            match (kind(layout.size(), layout.align()), kind(size, layout.align())) {
                (Kind::Small { steps: old }, Kind::Small { steps: new }) if old == new => start,
                (Kind::Medium, Kind::Medium) => Medium.realloc(start, layout, size),
                (Kind::Vast { bytes: old }, Kind::Vast { bytes: new })
                    if let Some(moved) = remap(start, old, new) =>
                {
                    moved
                }
                _ => {
                    let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                    if !moved.is_null() {
                        moved.copy_from_nonoverlapping(start, size.min(layout.size()));
                        self.dealloc(start, layout);
                    }
                    moved
                }
            }
        }
    }
}

#[test]
fn contents_survive_every_change_of_kind() {
    let sizes = [1, 16, 17, 1024, 1025, 70_000, SMALLEST_VAST, SMALLEST_VAST + 5000];
    for (old, new) in sizes.iter().flat_map(|&old| sizes.map(|new| (old, new))) {
        for align in [1, 16, 64] {
            let layout = |size| Layout::from_size_align(size, align).unwrap();
            // SAFETY: each access is within the allocation's size at that time.
            unsafe {
                let start = CommandAllocator.alloc_zeroed(layout(old));
                let last = old.min(new) - 1;
                assert_eq!((start.addr() % align, *start, *start.add(old - 1)), (0, 0, 0));
                *start.add(last) = 7;
                let moved = CommandAllocator.realloc(start, layout(old), new);
                assert_eq!((moved.addr() % align, *moved.add(last)), (0, 7));
                *moved.add(new - 1) = 9;
                CommandAllocator.dealloc(moved, layout(new));
            }
        }
    }
}
