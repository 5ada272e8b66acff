//! What the runtime asks of Linux.
#![allow(unsafe_code)]

use std::io;
use std::ops::Deref;

use memmap2::{Mmap, MmapOptions};

use super::{SMALLEST_PAGE, flush_instruction_cache};

/// Memory that can be run, and that is never writable while it can be.
pub struct CodePages(Mmap);

impl CodePages {
    /// `fill` writes the contents. Fails where a process may not make code.
    pub fn new(
        length: usize,
        fill: impl FnOnce(&mut [u8]) -> io::Result<()>,
    ) -> io::Result<CodePages> {
        let mut pages = MmapOptions::new().len(length).populate().map_anon()?;
        fill(&mut pages)?;
        flush_instruction_cache(&pages);
        Ok(CodePages(pages.make_exec()?))
    }
}

impl Deref for CodePages {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

/// Backs a range with memory in one step, which is cheaper than a fault for each page.
pub(crate) fn populate(start: usize, length: usize) {
    // SAFETY: the advice changes no contents, and the kernel checks the range.
    unsafe { libc::madvise(start as *mut _, length, libc::MADV_POPULATE_WRITE) };
}

/// Asks for huge pages under the whole pages of a range.
pub fn prefer_huge_pages(start: usize, length: usize) {
    // With larger pages, a huge one is 32 or 512 MiB, which a run would never repay.
    // SAFETY: the call only reads.
    if unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize != SMALLEST_PAGE {
        return;
    }
    let first = start.next_multiple_of(SMALLEST_PAGE);
    let length = (start + length).saturating_sub(first) / SMALLEST_PAGE * SMALLEST_PAGE;
    // SAFETY: the advice changes no contents, and the kernel checks the range.
    unsafe { libc::madvise(first as *mut _, length, libc::MADV_HUGEPAGE) };
}

/// Gives a mapping another size, and perhaps another address, without copying it.
///
/// # Safety
/// The caller must own the whole mapping, and must not use the old address after a success.
pub(super) unsafe fn remap(start: *mut u8, old: usize, new: usize) -> Option<*mut u8> {
    // SAFETY: the caller's promise.
    let moved = unsafe { libc::mremap(start.cast(), old, new, libc::MREMAP_MAYMOVE) };
    (moved != libc::MAP_FAILED).then_some(moved.cast())
}

/// The last segment that the kernel mapped for this executable, if it holds code.
pub(crate) fn last_segment() -> Option<&'static [u8]> {
    unsafe extern "C" {
        /// The linker puts this at the first byte of the file.
        static __ehdr_start: u8;
    }
    // SAFETY: the auxiliary vector gives the mapped program headers, and each loadable one describes
    // memory that stays mapped.
    unsafe {
        let address = libc::getauxval(libc::AT_PHDR);
        let count = libc::getauxval(libc::AT_PHNUM) as usize;
        let headers = std::slice::from_raw_parts(address as *const libc::Elf64_Phdr, count);
        let mut loaded = headers.iter().filter(|header| header.p_type == libc::PT_LOAD);
        let first = loaded.clone().find(|header| header.p_offset == 0)?;
        let bias = (&raw const __ehdr_start).addr() as u64 - first.p_vaddr;
        let last = loaded.next_back()?;
        let start = (bias + last.p_vaddr) as *const u8;
        (last.p_flags == libc::PF_R | libc::PF_X)
            .then(|| std::slice::from_raw_parts(start, last.p_filesz as usize))
    }
}
