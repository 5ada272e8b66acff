//! What the runtime needs of an arm64 CPU.
#![allow(unsafe_code)]

mod neon;
mod new_code;

use std::arch::asm;

pub(crate) use neon::{Chunk, WideVectors};
pub(crate) use new_code::*;

/// Calls generated code, after noting at offset `LANDING` of `frame` where [`abandon`] should land.
///
/// # Safety
/// `code` must be the code of the frame's site, and the frame's scope must be the one it expects.
#[inline(always)]
pub(crate) unsafe fn enter<const LANDING: usize>(code: usize, frame: *const ()) -> u64 {
    let result;
    // SAFETY: an abandoned callee restores no register, so each one is either saved here or
    // declared clobbered. The ABI's clobbers include d8 to d15, as halves of larger registers.
    unsafe {
        asm!(
            "adr x9, 2f",
            "stp x19, x29, [sp, #-32]!",
            "str x9, [sp, #16]",
            "mov x9, sp",
            "str x9, [x0, #{landing}]",
            "blr x1",
            "2:",
            "ldp x19, x29, [sp], #32",
            landing = const LANDING,
            inout("x0") frame.expose_provenance() as u64 => result,
            in("x1") code,
            lateout("x20") _, lateout("x21") _, lateout("x22") _, lateout("x23") _,
            lateout("x24") _, lateout("x25") _, lateout("x26") _, lateout("x27") _,
            lateout("x28") _,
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
    // SAFETY: `landing` is the stack pointer that `enter` had, with its return address above.
    unsafe {
        asm!("mov sp, {}", "ldr x30, [sp, #16]", "mov x0, xzr", "ret", in(reg) landing, options(noreturn))
    }
}

/// Shows `visit` every word in which a caller below `stack_top` may be keeping a pointer.
#[inline(never)]
pub(crate) fn visit_stack(stack_top: usize, mut visit: impl FnMut(u64)) {
    let mut registers = [0u64; 19];
    let stack_pointer: usize;
    // SAFETY: writes the nineteen callee-saved registers into an array of as many words. Any that
    // this function has already reused were saved above the stack pointer.
    unsafe {
        asm!(
            "stp x19, x20, [x0]",
            "stp x21, x22, [x0, #16]",
            "stp x23, x24, [x0, #32]",
            "stp x25, x26, [x0, #48]",
            "stp x27, x28, [x0, #64]",
            // The optimiser keeps words in these too.
            "stp d8, d9, [x0, #80]",
            "stp d10, d11, [x0, #96]",
            "stp d12, d13, [x0, #112]",
            "stp d14, d15, [x0, #128]",
            "str x29, [x0, #144]",
            "mov x1, sp",
            in("x0") registers.as_mut_ptr(),
            out("x1") stack_pointer,
        );
    }
    registers.into_iter().for_each(&mut visit);
    for address in (stack_pointer..stack_top).step_by(8) {
        let word;
        // SAFETY: the address is in the live stack. Assembly may read the padding and unset slots
        // that Rust may not.
        unsafe {
            asm!("ldr {}, [{}]", out(reg) word, in(reg) address, options(nostack, readonly));
        }
        visit(word);
    }
}

/// The sum of two words and `carry`, which becomes the carry out of it.
#[inline(always)]
pub(crate) fn add_with_carry(left: u64, right: u64, carry: &mut u8) -> u64 {
    let (sum, carries) = left.carrying_add(right, *carry != 0);
    *carry = carries.into();
    sum
}

/// Starts to bring what is at `address` into the cache, if anything is.
#[inline(always)]
pub(crate) fn prefetch(address: usize) {
    // SAFETY: a prefetch of any address is harmless.
    unsafe {
        asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}

#[test]
fn a_word_that_only_a_saved_register_holds_is_visited() {
    extern "C" fn count_marks(stack_top: usize) -> u32 {
        let mut seen = 0u32;
        visit_stack(stack_top, |word| {
            if word >> 48 == 0xC0DE {
                seen |= 1 << (word % 32);
            }
        });
        seen.count_ones()
    }
    let found: u32;
    // SAFETY: each register that changes is saved or declared clobbered, and the stack stays aligned.
    unsafe {
        asm!(
            "stp x19, x29, [sp, #-16]!",
            "mov x9, #0xC0DE000000000000",
            ".irp number, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29",
            "add x\\number, x9, #\\number",
            ".endr",
            ".irp number, 8, 9, 10, 11, 12, 13, 14, 15",
            "add x10, x9, #\\number",
            "fmov d\\number, x10",
            ".endr",
            "mov x0, sp",
            "bl {count}",
            "ldp x19, x29, [sp], #16",
            count = sym count_marks,
            out("x0") found,
            out("x20") _, out("x21") _, out("x22") _, out("x23") _, out("x24") _,
            out("x25") _, out("x26") _, out("x27") _, out("x28") _,
            clobber_abi("C"),
        );
    }
    assert_eq!(found, 19);
}
