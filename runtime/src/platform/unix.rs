//! What the runtime asks of both Linux and macOS.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::io;
use std::ops::Range;
use std::sync::LazyLock;

use memmap2::{MmapOptions, MmapRaw};

/// Every size of page is a multiple of this.
pub(super) const SMALLEST_PAGE: usize = 4 << 10;
/// This is a multiple of every size of page.
pub(super) const LARGEST_PAGE: usize = 64 << 10;
/// The size and alignment of the huge pages that we ask for.
pub(crate) const HUGE_PAGE: usize = 2 << 20;
/// Faulting in this much a page at a time costs about as much as clearing one huge page. So each area
/// of memory that may stay small starts with at most this much, and continues in huge pages.
pub(crate) const SMALL_PAGES: usize = 256 << 10;

/// The bytes of address space that `ulimit -v` or `ulimit -d` allows, as they were when first asked.
pub fn address_space_limit() -> Option<usize> {
    static LIMIT: LazyLock<Option<usize>> = LazyLock::new(|| {
        let limits = [libc::RLIMIT_AS, libc::RLIMIT_DATA].map(|resource| {
            let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
            // SAFETY: the call writes only to `limit`.
            unsafe { libc::getrlimit(resource, &mut limit) };
            limit.rlim_cur
        });
        limits
            .into_iter()
            .filter(|&bytes| bytes != libc::RLIM_INFINITY)
            .min()
            .map(|bytes| bytes as usize)
    });
    *LIMIT
}

/// Zeroed memory that costs only address space until it is touched.
pub(crate) struct Mapping(MmapRaw);

impl Mapping {
    pub fn new(bytes: usize) -> Option<Mapping> {
        Some(Mapping(MmapOptions::new().len(bytes).no_reserve_swap().map_anon().ok()?.into()))
    }

    pub fn address(&self) -> usize {
        self.0.as_mut_ptr() as usize
    }

    /// The words between two addresses, which must lie in the mapping.
    #[inline(always)]
    pub fn words(&self, addresses: Range<usize>) -> &[Cell<u64>] {
        // SAFETY: the mapping is aligned, private and writable, and any bits make a word.
        let all =
            unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / 8) };
        &all[(addresses.start - self.address()) / 8..(addresses.end - self.address()) / 8]
    }
}

/// Stops the CPU from running `data`, which starts a page of read-only memory.
pub(crate) fn forbid_execution(data: &'static [u8]) -> io::Result<()> {
    // SAFETY: the pages stay readable, and nothing writes through a shared slice.
    match unsafe { libc::mprotect(data.as_ptr() as *mut _, data.len(), libc::PROT_READ) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Makes an abort exit with status 1, and a closed pipe or a limit on file size an ordinary write
/// error. It is for the `main` of a command, never for a host of the library.
pub fn prepare_signals() {
    extern "C" fn exit_with_failure(_: libc::c_int) {
        // SAFETY: `_exit` may be called in a signal handler.
        unsafe { libc::_exit(1) }
    }
    // Rust reports that it is out of memory and then aborts, with no hook in between.
    // SAFETY: the handler has the right type, and only ends the process.
    unsafe { libc::signal(libc::SIGABRT, exit_with_failure as *const () as libc::sighandler_t) };
    // Rust's start-up code ignores SIGPIPE too, but the static library is entered without it.
    for signal in [libc::SIGPIPE, libc::SIGXFSZ] {
        // SAFETY: ignoring a signal installs no handler.
        unsafe {
            libc::signal(signal, libc::SIG_IGN);
        }
    }
}

/// Whether the process ignores a signal, as it does SIGHUP under `nohup`.
pub fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros make a valid action, and with no new one the call only writes the current one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}
