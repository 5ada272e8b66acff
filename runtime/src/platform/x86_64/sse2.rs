//! Looking at 16 bytes at once, which every x86-64 CPU can.
#![allow(unsafe_code)]

use std::arch::asm;
use std::arch::x86_64::*;

/// Sixteen bytes.
#[derive(Clone, Copy)]
pub(crate) struct Chunk(__m128i);

impl Chunk {
    #[inline(always)]
    pub fn load(bytes: &[u8; 16]) -> Chunk {
        // SAFETY: the load reads the sixteen bytes of the array.
        Chunk(unsafe { _mm_loadu_si128(bytes.as_ptr().cast()) })
    }

    /// # Safety
    /// The sixteen bytes must be mapped. They need not belong to one allocation.
    #[inline(always)]
    pub unsafe fn load_mapped(start: *const u8) -> Chunk {
        let bytes;
        // SAFETY: the caller's promise. Assembly may read past the end of a slice where Rust may not.
        unsafe {
            asm!("movdqu {}, [{}]", out(xmm_reg) bytes, in(reg) start, options(nostack, readonly, preserves_flags));
        }
        Chunk(bytes)
    }

    /// The place of the first quote or backslash, or of the first byte that is set in `others`.
    #[inline(always)]
    fn first_quoted_or(self, others: __m128i) -> Option<usize> {
        // SAFETY: every x86-64 CPU has SSE2.
        let bits = unsafe {
            let equal = |byte: u8| _mm_cmpeq_epi8(self.0, _mm_set1_epi8(byte as i8));
            _mm_movemask_epi8(_mm_or_si128(_mm_or_si128(equal(b'"'), equal(b'\\')), others))
        };
        (bits != 0).then(|| bits.trailing_zeros() as usize)
    }

    /// The place of the first quote, backslash or control character.
    #[inline(always)]
    pub fn first_special(self) -> Option<usize> {
        // SAFETY: every x86-64 CPU has SSE2.
        self.first_quoted_or(unsafe {
            _mm_cmpeq_epi8(self.0, _mm_min_epu8(self.0, _mm_set1_epi8(0x1F)))
        })
    }

    /// The place of the first quote, backslash or byte that is not printable ASCII.
    #[inline(always)]
    pub fn first_not_plain(self) -> Option<usize> {
        // SAFETY: every x86-64 CPU has SSE2.
        self.first_quoted_or(unsafe {
            // Adding one makes DEL negative, like the bytes that are not ASCII.
            _mm_cmplt_epi8(_mm_add_epi8(self.0, _mm_set1_epi8(1)), _mm_set1_epi8(0x21))
        })
    }
}
