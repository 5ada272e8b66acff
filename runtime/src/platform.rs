//! Everything in the runtime that depends on the CPU or the operating system.
#![allow(unsafe_code)]

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
compile_error!(
    "jitsonnet supports only Linux on x86-64; docs/architecture.md says what a port needs"
);

use std::arch::asm;
use std::io;

use crate::eval::Frame;

/// The unit in which memory protection changes.
pub const PAGE: usize = 4096;
/// The size and alignment of a transparent huge page.
pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Calls generated code, after noting in `frame` where [`abandon`] should land.
///
/// # Safety
/// `code` must be the code of the frame's site, and the frame's scope must be the one it expects.
#[inline(always)]
pub(crate) unsafe fn enter(code: usize, frame: &Frame) -> u64 {
    let result;
    // SAFETY: an abandoned callee restores no register, so each one is either saved here or
    // declared clobbered. Two pushes keep the stack aligned.
    unsafe {
        asm!(
            "push rbx",
            "push rbp",
            "lea rcx, [rsp - 8]",
            "mov [rdi + {landing}], rcx",
            "call rax",
            "pop rbp",
            "pop rbx",
            landing = const crate::abi::offset::LANDING,
            inout("rax") code => result,
            in("rdi") frame,
            lateout("r12") _, lateout("r13") _, lateout("r14") _, lateout("r15") _,
            clobber_abi("C"),
        );
    }
    result
}

/// Makes the [`enter`] that recorded `landing` return zero.
///
/// # Safety
/// Only generated code, and a caller that owns nothing, may be on the stack below `landing`.
#[inline(always)]
pub(crate) unsafe fn abandon(landing: usize) -> ! {
    // SAFETY: `landing` is the address of the return address that `enter` pushed.
    unsafe { asm!("mov rsp, {}", "xor eax, eax", "ret", in(reg) landing, options(noreturn)) }
}

/// Shows `visit` every word in which a caller below `stack_top` may be keeping a pointer.
#[inline(never)]
pub(crate) fn visit_stack(stack_top: usize, mut visit: impl FnMut(u64)) {
    let mut registers = [0u64; 6];
    let stack_pointer: usize;
    // SAFETY: writes the six callee-saved registers into an array of six words. Any that this
    // function has already reused were pushed above the stack pointer.
    unsafe {
        asm!(
            "mov [rdi], rbx",
            "mov [rdi + 8], rbp",
            "mov [rdi + 16], r12",
            "mov [rdi + 24], r13",
            "mov [rdi + 32], r14",
            "mov [rdi + 40], r15",
            "mov rax, rsp",
            in("rdi") registers.as_mut_ptr(),
            out("rax") stack_pointer,
        );
    }
    registers.into_iter().for_each(&mut visit);
    for address in (stack_pointer..stack_top).step_by(8) {
        let word;
        // SAFETY: the address is in the live stack. Assembly may read the padding and unset slots
        // that Rust may not.
        unsafe {
            asm!("mov {}, [{}]", out(reg) word, in(reg) address, options(nostack, readonly));
        }
        visit(word);
    }
}

/// A bit for each byte that ends a run of plain text in a JSON string: a quote, a backslash or a
/// control character.
#[inline(always)]
pub(crate) fn json_special_bytes(chunk: &[u8; 16]) -> u32 {
    use std::arch::x86_64::{
        _mm_cmpeq_epi8, _mm_loadu_si128, _mm_min_epu8, _mm_movemask_epi8, _mm_or_si128,
        _mm_set1_epi8,
    };
    // SAFETY: every x86-64 CPU has SSE2, and the load reads the sixteen bytes of `chunk`.
    unsafe {
        let bytes = _mm_loadu_si128(chunk.as_ptr().cast());
        let equal = |byte: u8| _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte as i8));
        let control = _mm_cmpeq_epi8(bytes, _mm_min_epu8(bytes, _mm_set1_epi8(0x1F)));
        _mm_movemask_epi8(_mm_or_si128(_mm_or_si128(equal(b'"'), equal(b'\\')), control)) as u32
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

/// Sets up `malloc` for a short process, in which page faults cost more than the work. Freed memory
/// is kept for reuse, and all but the first of it comes in huge pages.
pub fn tune_malloc() {
    #[cfg(target_env = "gnu")]
    // SAFETY: these calls change only the allocator's policy, and `sbrk(0)` only reads.
    unsafe {
        const RESERVE: i32 = 32 << 20;
        const SMALL_PAGES: usize = 512 << 10;
        libc::mallopt(libc::M_MMAP_THRESHOLD, RESERVE / 2);
        libc::mallopt(libc::M_TRIM_THRESHOLD, RESERVE * 2);
        libc::mallopt(libc::M_TOP_PAD, RESERVE);
        let start = libc::sbrk(0) as usize + SMALL_PAGES;
        drop(std::hint::black_box(Vec::<u8>::with_capacity(SMALL_PAGES)));
        prefer_huge_pages(start, (libc::sbrk(0) as usize).saturating_sub(start));
    }
}

/// Lets the CPU run `code`, which starts a page of read-only memory.
pub(crate) fn allow_execution(code: &'static [u8]) -> io::Result<()> {
    let protection = libc::PROT_READ | libc::PROT_EXEC;
    // SAFETY: the pages stay readable, and nothing writes through a shared slice.
    match unsafe { libc::mprotect(code.as_ptr() as *mut _, code.len(), protection) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// The last segment that the kernel mapped for this executable, if it is read-only.
pub(crate) fn last_segment() -> Option<&'static [u8]> {
    // SAFETY: the auxiliary vector gives the mapped program headers, and each loadable one describes
    // memory that stays mapped.
    unsafe {
        let address = libc::getauxval(libc::AT_PHDR);
        let count = libc::getauxval(libc::AT_PHNUM) as usize;
        let headers = std::slice::from_raw_parts(address as *const libc::Elf64_Phdr, count);
        let bias = address - headers.iter().find(|header| header.p_type == libc::PT_PHDR)?.p_vaddr;
        let last = headers.iter().rfind(|header| header.p_type == libc::PT_LOAD)?;
        let start = (bias + last.p_vaddr) as *const u8;
        (last.p_flags == libc::PF_R)
            .then(|| std::slice::from_raw_parts(start, last.p_filesz as usize))
    }
}
