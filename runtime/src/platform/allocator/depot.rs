//! Where the small allocations of a thread that has ended wait for the next thread.
//!
//! A command that ends soon needs none of this. One that starts threads without end would otherwise
//! lose each thread's lists.
#![allow(unsafe_code)]

use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{LARGEST_SMALL, POOL, Pool, STEP};

/// Long lists are cut up, so that no thread takes what the others need.
const BATCH: usize = 64;

static IS_OPEN: AtomicBool = AtomicBool::new(false);

/// Makes the threads that start from now on pass their free memory on when they end.
pub fn recycle_thread_memory() {
    IS_OPEN.store(true, Relaxed);
}

/// The start of a free allocation, which has room for both.
#[repr(C)]
struct Free {
    next: *mut Free,
    /// Set only in the first of a batch.
    next_batch: *mut Free,
}

/// For each size in steps, the first batch.
struct Depot([*mut Free; LARGEST_SMALL / STEP + 1]);

// SAFETY: the depot alone points to its allocations, and any thread may use them.
unsafe impl Send for Depot {}

fn depot() -> MutexGuard<'static, Depot> {
    static DEPOT: Mutex<Depot> = Mutex::new(Depot([null_mut(); _]));
    DEPOT.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Farewell;

thread_local! {
    static FAREWELL: Farewell = const { Farewell };
}

impl Drop for Farewell {
    fn drop(&mut self) {
        POOL.with(hand_in);
    }
}

pub(super) fn is_open() -> bool {
    IS_OPEN.load(Relaxed)
}

/// A list of free allocations of this size, or null.
pub(super) fn take_batch(steps: usize) -> *mut u8 {
    // The first use arranges for the drop. A thread that is ending may be past that.
    _ = FAREWELL.try_with(|_| {});
    let first = &mut depot().0[steps];
    let batch = *first;
    if !batch.is_null() {
        // SAFETY: `hand_in` wrote it.
        *first = unsafe { (*batch).next_batch };
    }
    batch.cast()
}

fn hand_in(pool: &Pool) {
    let mut depot = depot();
    for (freed, first) in pool.freed.iter().zip(&mut depot.0) {
        let mut rest = freed.replace(null_mut()).cast::<Free>();
        while !rest.is_null() {
            let (batch, mut last) = (rest, rest);
            // SAFETY: each is a free allocation of this thread's list, and so of at least one step.
            unsafe {
                for _ in 1..BATCH {
                    if !(*last).next.is_null() {
                        last = (*last).next;
                    }
                }
                rest = std::mem::take(&mut (*last).next);
                (*batch).next_batch = std::mem::replace(first, batch);
            }
        }
    }
}
