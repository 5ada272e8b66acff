//! Looking at 16 or 64 bytes at once. Every arm64 CPU has NEON, which all the `unsafe` here relies on.
#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::arch::asm;

use crate::platform::ByteSet;

/// Sixteen bytes.
#[derive(Clone, Copy)]
pub(crate) struct Chunk(uint8x16_t);

impl Chunk {
    #[inline(always)]
    pub fn load(bytes: &[u8; 16]) -> Chunk {
        // SAFETY: the load reads the sixteen bytes of the array.
        Chunk(unsafe { vld1q_u8(bytes.as_ptr()) })
    }

    /// # Safety
    /// The sixteen bytes must be mapped. They need not belong to one allocation.
    #[inline(always)]
    pub unsafe fn load_mapped(start: *const u8) -> Chunk {
        let bytes;
        // SAFETY: the caller's promise. Assembly may read past the end of a slice where Rust may not.
        unsafe {
            asm!("ldr {:q}, [{}]", out(vreg) bytes, in(reg) start, options(nostack, readonly, preserves_flags));
        }
        Chunk(bytes)
    }

    /// The place of the first quote or backslash, or of the first byte that is set in `others`.
    #[inline(always)]
    fn first_quoted_or(self, others: uint8x16_t) -> Option<usize> {
        // SAFETY: only registers are used.
        let nibbles = unsafe {
            let equal = |byte: u8| vceqq_u8(self.0, vdupq_n_u8(byte));
            let found = vorrq_u8(vorrq_u8(equal(b'"'), equal(b'\\')), others);
            // Narrowing each pair of bytes keeps four bits of both.
            vget_lane_u64::<0>(vreinterpret_u64_u8(vshrn_n_u16::<4>(vreinterpretq_u16_u8(found))))
        };
        (nibbles != 0).then(|| nibbles.trailing_zeros() as usize / 4)
    }

    /// The place of the first quote, backslash or control character.
    #[inline(always)]
    pub fn first_special(self) -> Option<usize> {
        // SAFETY: only registers are used.
        self.first_quoted_or(unsafe { vcltq_u8(self.0, vdupq_n_u8(b' ')) })
    }

    /// The place of the first quote, backslash or byte that is not printable ASCII.
    #[inline(always)]
    pub fn first_not_plain(self) -> Option<usize> {
        // SAFETY: only registers are used.
        self.first_quoted_or(unsafe {
            vcgtq_u8(vsubq_u8(self.0, vdupq_n_u8(b' ')), vdupq_n_u8(b'~' - b' '))
        })
    }
}

/// On x86-64 this proves that the CPU can look at a [`WideBlock`]. Here, every CPU can.
#[derive(Clone, Copy)]
pub(crate) struct WideVectors(());

/// Sixty-four bytes. Each method gives a bit for each of them, the first byte's being the lowest.
#[derive(Clone, Copy)]
pub(crate) struct WideBlock([uint8x16_t; 4]);

impl WideVectors {
    pub fn with<R>(work: impl FnOnce(WideVectors) -> R) -> Option<R> {
        Some(work(WideVectors(())))
    }

    #[inline(always)]
    pub fn load(self, bytes: &[u8; 64]) -> WideBlock {
        WideBlock(std::array::from_fn(|quarter| Chunk::load(&bytes.as_chunks().0[quarter]).0))
    }

    /// Sets each bit at or below which `bits` has an odd number of ones.
    #[inline(always)]
    pub fn running_parity(self, bits: u64) -> u64 {
        [1, 2, 4, 8, 16, 32].into_iter().fold(bits, |bits, shift| bits ^ bits << shift)
    }
}

impl WideBlock {
    /// `test` sets all or none of the bits of each byte.
    #[inline(always)]
    fn bits(self, test: impl Fn(uint8x16_t) -> uint8x16_t) -> u64 {
        // SAFETY: only registers are used.
        unsafe {
            // Each of eight neighbours keeps a bit of its own, so their sum has them all.
            let weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
            let [first, second, third, fourth] = self.0.map(|bytes| vandq_u8(test(bytes), weights));
            let fours = vpaddq_u8(vpaddq_u8(first, second), vpaddq_u8(third, fourth));
            vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
        }
    }

    #[inline(always)]
    pub fn equal(self, byte: u8) -> u64 {
        // SAFETY: only registers are used.
        self.bits(|bytes| unsafe { vceqq_u8(bytes, vdupq_n_u8(byte)) })
    }

    #[inline(always)]
    pub fn at_most(self, byte: u8) -> u64 {
        // SAFETY: only registers are used.
        self.bits(|bytes| unsafe { vcleq_u8(bytes, vdupq_n_u8(byte)) })
    }

    #[inline(always)]
    pub fn among(self, set: &ByteSet) -> u64 {
        let table = Chunk::load(&set.0).0;
        // SAFETY: only registers are used.
        self.bits(|bytes| unsafe {
            // A byte that is not ASCII keeps its high bit, and so finds nothing in the table.
            vceqq_u8(bytes, vqtbl1q_u8(table, vandq_u8(bytes, vdupq_n_u8(0x8F))))
        })
    }

    /// The same bytes, each with `bits` set.
    #[inline(always)]
    pub fn with_bits(self, bits: u8) -> WideBlock {
        // SAFETY: only registers are used.
        WideBlock(self.0.map(|bytes| unsafe { vorrq_u8(bytes, vdupq_n_u8(bits)) }))
    }
}
