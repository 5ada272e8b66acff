//! What the runtime asks of Linux.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::io;
use std::ops::Range;
use std::sync::LazyLock;

use memmap2::{MmapOptions, MmapRaw};

/// The unit in which memory protection changes.
pub const PAGE: usize = 4096;
/// The size and alignment of a transparent huge page.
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

/// Backs a range with memory in one step, which is cheaper than a fault for each page.
pub(crate) fn populate(start: usize, length: usize) {
    // SAFETY: the advice changes no contents, and the kernel checks the range.
    unsafe { libc::madvise(start as *mut _, length, libc::MADV_POPULATE_WRITE) };
}

/// Asks for huge pages under the whole pages of a range.
pub fn prefer_huge_pages(start: usize, length: usize) {
    let first = start.next_multiple_of(PAGE);
    let length = (start + length).saturating_sub(first) / PAGE * PAGE;
    // SAFETY: the advice changes no contents, and the kernel checks the range.
    unsafe { libc::madvise(first as *mut _, length, libc::MADV_HUGEPAGE) };
}

/// Stops the CPU from running `data`, which starts a page of read-only memory.
pub(crate) fn forbid_execution(data: &'static [u8]) -> io::Result<()> {
    // SAFETY: the pages stay readable, and nothing writes through a shared slice.
    match unsafe { libc::mprotect(data.as_ptr() as *mut _, data.len(), libc::PROT_READ) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// The last segment that the kernel mapped for this executable, if it holds code.
pub(crate) fn last_segment() -> Option<&'static [u8]> {
    // SAFETY: the auxiliary vector gives the mapped program headers, and each loadable one describes
    // memory that stays mapped.
    unsafe {
        let address = libc::getauxval(libc::AT_PHDR);
        let count = libc::getauxval(libc::AT_PHNUM) as usize;
        let headers = std::slice::from_raw_parts(address as *const libc::Elf64_Phdr, count);
        // Only an executable at a fixed address may leave this header out.
        let own = headers.iter().find(|header| header.p_type == libc::PT_PHDR);
        let bias = own.map_or(0, |header| address - header.p_vaddr);
        let last = headers.iter().rfind(|header| header.p_type == libc::PT_LOAD)?;
        let start = (bias + last.p_vaddr) as *const u8;
        (last.p_flags == libc::PF_R | libc::PF_X)
            .then(|| std::slice::from_raw_parts(start, last.p_filesz as usize))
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
