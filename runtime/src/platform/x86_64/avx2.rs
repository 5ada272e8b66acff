//! Looking at 64 bytes at once, on the x86-64 CPUs that can.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use crate::platform::ByteSet;

/// Proof that the CPU has AVX2, and the bit instructions that came with it.
#[derive(Clone, Copy)]
pub(crate) struct WideVectors(());

/// Sixty-four bytes. Each method gives a bit for each of them, the first byte's being the lowest.
#[derive(Clone, Copy)]
pub(crate) struct WideBlock([__m256i; 2]);

impl WideVectors {
    /// Calls `work` if the CPU is able. Only what is inlined into it may use the wider instructions.
    pub fn with<R>(work: impl FnOnce(WideVectors) -> R) -> Option<R> {
        #[target_feature(enable = "avx2,bmi1,bmi2,pclmulqdq")]
        fn enabled<R>(work: impl FnOnce(WideVectors) -> R) -> R {
            work(WideVectors(()))
        }
        let is_able = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("pclmulqdq");
        // SAFETY: the CPU has each of the features.
        is_able.then(|| unsafe { enabled(work) })
    }

    #[inline(always)]
    pub fn load(self, bytes: &[u8; 64]) -> WideBlock {
        let halves = bytes.as_ptr().cast::<__m256i>();
        // SAFETY: `self` proves AVX2, and the loads read the two halves of `bytes`.
        WideBlock(unsafe { [_mm256_loadu_si256(halves), _mm256_loadu_si256(halves.add(1))] })
    }

    /// Sets each bit at or below which `bits` has an odd number of ones.
    #[inline(always)]
    pub fn running_parity(self, bits: u64) -> u64 {
        // SAFETY: `self` proves multiplication without carries.
        unsafe {
            let (bits, ones) = (_mm_cvtsi64_si128(bits as i64), _mm_set1_epi8(-1));
            _mm_cvtsi128_si64(_mm_clmulepi64_si128::<0>(bits, ones)) as u64
        }
    }
}

impl WideBlock {
    #[inline(always)]
    fn equal_to(self, [low, high]: [__m256i; 2]) -> u64 {
        // SAFETY: only `WideVectors` makes a block, so the CPU has AVX2.
        unsafe {
            let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.0[0], low)) as u32;
            let high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.0[1], high)) as u32;
            u64::from(low) | u64::from(high) << 32
        }
    }

    #[inline(always)]
    pub fn equal(self, byte: u8) -> u64 {
        // SAFETY: as in `equal_to`.
        self.equal_to([unsafe { _mm256_set1_epi8(byte as i8) }; 2])
    }

    #[inline(always)]
    pub fn at_most(self, byte: u8) -> u64 {
        // SAFETY: as in `equal_to`.
        unsafe {
            let limit = _mm256_set1_epi8(byte as i8);
            self.equal_to([_mm256_min_epu8(self.0[0], limit), _mm256_min_epu8(self.0[1], limit)])
        }
    }

    #[inline(always)]
    pub fn among(self, set: &ByteSet) -> u64 {
        // SAFETY: as in `equal_to`, and the load reads the sixteen bytes of the set.
        unsafe {
            let table = _mm256_broadcastsi128_si256(_mm_loadu_si128(set.0.as_ptr().cast()));
            let [low, high] = self.0;
            self.equal_to([_mm256_shuffle_epi8(table, low), _mm256_shuffle_epi8(table, high)])
        }
    }

    /// The same bytes, each with `bits` set.
    #[inline(always)]
    pub fn with_bits(self, bits: u8) -> WideBlock {
        // SAFETY: as in `equal_to`.
        unsafe {
            let bits = _mm256_set1_epi8(bits as i8);
            WideBlock([_mm256_or_si256(self.0[0], bits), _mm256_or_si256(self.0[1], bits)])
        }
    }
}
