//! What the runtime needs of an x86-64 CPU.
#![allow(unsafe_code)]

mod avx2;
mod sse2;

use std::arch::asm;

pub(crate) use avx2::WideVectors;
pub(crate) use sse2::Chunk;

/// Calls generated code, after noting at offset `LANDING` of `frame` where [`abandon`] should land.
///
/// # Safety
/// `code` must be the code of the frame's site, and the frame's scope must be the one it expects.
#[inline(always)]
pub(crate) unsafe fn enter<const LANDING: usize>(code: usize, frame: *const ()) -> u64 {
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
            landing = const LANDING,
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

/// Generated code is entered only inside `run`. This CPU needs no preparation.
pub(crate) fn running_code<T>(run: impl FnOnce() -> T) -> T {
    run()
}

/// Makes the CPU run what was just written to `code`. This one does so by itself.
#[cfg(target_os = "linux")]
pub(super) fn flush_instruction_cache(_code: &[u8]) {}

/// The sum of two words and `carry`, which becomes the carry out of it. The optimiser packs several
/// uses of `u64::carrying_add` into vectors, which is slower.
#[inline(always)]
pub(crate) fn add_with_carry(left: u64, right: u64, carry: &mut u8) -> u64 {
    let mut sum = 0;
    *carry = std::arch::x86_64::_addcarry_u64(*carry, left, right, &mut sum);
    sum
}

/// Starts to bring what is at `address` into the cache, if anything is.
#[inline(always)]
pub(crate) fn prefetch(address: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 CPU has SSE, and a prefetch of any address is harmless.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address as *const i8) }
}
