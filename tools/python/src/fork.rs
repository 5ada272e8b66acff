//! Keeping `fork` from copying a lock that another thread holds.
//!
//! The child has only the thread that forked, so nothing would release such a lock. Evaluations share
//! locks only to load code and to print a trace. They do that in a [`Section`], and a fork waits until
//! no thread is in one. Plain counters do the waiting, because the child can reset those.
#![allow(unsafe_code)]

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::sleep;
use std::time::{Duration, Instant};

const PAUSE: Duration = Duration::from_micros(100);
/// A thread that stays longer is waiting for a pipe, whose other end may need the fork to go ahead.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

static OPEN_SECTIONS: AtomicUsize = AtomicUsize::new(0);
static WAITING_FORKS: AtomicUsize = AtomicUsize::new(0);
static GENERATION: AtomicUsize = AtomicUsize::new(0);

/// Holds off any fork while it lives. Sections do not nest, and none may wait for the interpreter.
pub struct Section(());

impl Section {
    pub fn enter() -> Section {
        open_section();
        Section(())
    }

    /// Lets forks go ahead during `work`. The calling thread must be in a section.
    pub fn leave_for<T>(work: impl FnOnce() -> T) -> T {
        close_section();
        let result = work();
        open_section();
        result
    }
}

impl Drop for Section {
    fn drop(&mut self) {
        close_section();
    }
}

fn open_section() {
    loop {
        OPEN_SECTIONS.fetch_add(1, SeqCst);
        if WAITING_FORKS.load(SeqCst) == 0 {
            return;
        }
        close_section();
        while WAITING_FORKS.load(SeqCst) > 0 {
            sleep(PAUSE);
        }
    }
}

fn close_section() {
    OPEN_SECTIONS.fetch_sub(1, SeqCst);
}

/// A number that is higher in a child than in its parent.
pub fn generation() -> usize {
    GENERATION.load(SeqCst)
}

pub fn install_handlers() -> io::Result<()> {
    extern "C" fn before() {
        WAITING_FORKS.fetch_add(1, SeqCst);
        let started = Instant::now();
        while OPEN_SECTIONS.load(SeqCst) > 0 && started.elapsed() < LONGEST_WAIT {
            sleep(PAUSE);
        }
    }
    extern "C" fn in_parent() {
        WAITING_FORKS.fetch_sub(1, SeqCst);
    }
    extern "C" fn in_child() {
        OPEN_SECTIONS.store(0, SeqCst);
        WAITING_FORKS.store(0, SeqCst);
        GENERATION.fetch_add(1, SeqCst);
    }
    // Python code runs between the hooks of `os.register_at_fork`, and might start an evaluation.
    // SAFETY: the handlers only count and sleep, and Python never unloads an extension.
    match unsafe { libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child)) } {
        0 => Ok(()),
        code => Err(io::Error::from_raw_os_error(code)),
    }
}
