//! Making each core run code that was just written, and not what that address held before.
//!
//! The writer cleans the caches of all cores. But each core must itself discard the instructions that
//! it has already fetched: when it starts to run code, or at once if it is running some.
#![allow(unsafe_code)]

use std::arch::asm;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

static RUNNERS: AtomicUsize = AtomicUsize::new(0);

/// Generated code is entered only inside `run`.
pub(crate) fn running_code<T>(run: impl FnOnce() -> T) -> T {
    RUNNERS.fetch_add(1, SeqCst);
    // SAFETY: barriers change no state.
    unsafe { asm!("dsb ish", "isb", options(nostack)) };
    let result = run();
    RUNNERS.fetch_sub(1, SeqCst);
    result
}

/// Only a thread that is in [`running_code`] may add code to a program that is already running.
#[cfg(target_os = "linux")]
pub(crate) fn flush_instruction_cache(code: &[u8]) {
    let std::ops::Range { start, end } = code.as_ptr_range();
    let cache_type: usize;
    // SAFETY: Linux lets a process read this register and maintain the caches of memory that it can
    // read. No contents change.
    unsafe {
        asm!("mrs {}, ctr_el0", out(reg) cache_type, options(nomem, nostack));
        // Two fields give the shortest line of each cache, as a power of two of instructions.
        let lines = |field: u32| {
            let bytes = 4 << (cache_type >> field & 15);
            (start.addr() / bytes * bytes..end.addr()).step_by(bytes)
        };
        lines(16).for_each(|line| asm!("dc cvau, {}", in(reg) line, options(nostack)));
        asm!("dsb ish", options(nostack));
        lines(0).for_each(|line| asm!("ic ivau, {}", in(reg) line, options(nostack)));
        asm!("dsb ish", "isb", options(nostack));
    }
    // Registering takes milliseconds the first time, which a lone evaluation is spared.
    if RUNNERS.load(SeqCst) > 1 {
        for command in [
            libc::MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE,
            libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE,
        ] {
            // SAFETY: the call only interrupts this process's other threads.
            unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) };
        }
    }
}
