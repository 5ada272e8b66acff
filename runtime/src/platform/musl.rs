//! Replacements for the parts of musl that are too slow for us. It compares a byte at a time, and on
//! x86-64 it copies with an instruction that takes longer to start than most of our copies take in all.
#![allow(unsafe_code)]

use std::ffi::c_int;

/// Defines the C library's names in an executable, so that the linker leaves musl's own out.
#[doc(hidden)]
#[macro_export]
macro_rules! complete_musl {
    () => {
        #[allow(unsafe_code)]
        mod completing_musl {
            #[cfg(target_arch = "x86_64")]
            std::arch::global_asm!(
                ".text",
                ".globl memcpy, memmove, memcmp, bcmp",
                "memcpy: memmove: jmp {copy}",
                "memcmp: bcmp: jmp {compare}",
                copy = sym $crate::platform::musl::copy,
                compare = sym $crate::platform::musl::compare,
            );
            #[cfg(target_arch = "aarch64")]
            std::arch::global_asm!(
                ".text",
                ".balign 4",
                ".globl memcmp, bcmp",
                "memcmp: bcmp: b {compare}",
                compare = sym $crate::platform::musl::compare,
            );

            /// An empty note. `build` puts a program in the place of a note's program header, and
            /// musl, unlike glibc, brings none.
            #[used]
            #[unsafe(link_section = ".note.jitsonnet")]
            static SPARE_NOTE: [u32; 3] = [0; 3];
        }
    };
}

/// C's `memcmp`.
///
/// # Safety
/// Both must be the start of `length` readable bytes.
pub unsafe extern "C" fn compare(left: *const u8, right: *const u8, length: usize) -> c_int {
    /// The first and the last `N` bytes are all of them, and numbers of such bytes order as they do.
    #[inline(always)]
    unsafe fn ends<const N: usize>(start: *const u8, length: usize) -> u128 {
        let number = |at: usize| {
            let mut bytes = [0; 8];
            // SAFETY: the caller has at least `N` bytes.
            bytes[..N].copy_from_slice(unsafe { &*start.add(at).cast::<[u8; N]>() });
            u128::from(u64::from_be_bytes(bytes))
        };
        number(0) << 64 | number(length - N)
    }
    // SAFETY: each arm reads within `length`.
    unsafe {
        let both = |ends: unsafe fn(*const u8, usize) -> u128, at: usize, length: usize| {
            ends(left.add(at), length).cmp(&ends(right.add(at), length)) as c_int
        };
        match length {
            8..=16 => both(ends::<8>, 0, length),
            4..8 => both(ends::<4>, 0, length),
            2..4 => both(ends::<2>, 0, length),
            1 => both(ends::<1>, 0, length),
            0 => 0,
            _ => {
                let chunk = |start: *const u8, at| start.add(at).cast::<u128>().read_unaligned();
                let mut at = 0;
                while at + 16 < length && chunk(left, at) == chunk(right, at) {
                    at += 16;
                }
                both(ends::<8>, at.min(length - 16), 16)
            }
        }
    }
}

/// C's `memmove`. It is in assembly because the optimiser would turn a loop into a call of itself.
///
/// Whatever might be overwritten is loaded before the first store, so a short copy, which is two
/// overlapping halves, need not ask which way to go.
///
/// # Safety
/// `from` must be the start of `length` readable bytes, and `to` of as many writable ones.
#[cfg(target_arch = "x86_64")]
#[unsafe(naked)]
pub unsafe extern "C" fn copy(to: *mut u8, from: *const u8, length: usize) -> *mut u8 {
    std::arch::naked_asm!(include_str!("x86_64/copy.s"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_first_difference_decides_at_every_length() {
        for (length, place) in (0..70).flat_map(|length| (0..=length).map(move |at| (length, at))) {
            // The bytes after the first difference order the other way.
            let [mut low, mut high] = [[0xFF; 71], [0; 71]];
            low[..place].fill(7);
            high[..place].fill(7);
            (low[place], high[place]) = (0x7F, 0x80);
            // SAFETY: both arrays are longer than `length`.
            let order = |left: &[u8], right: &[u8]| unsafe {
                super::compare(left.as_ptr(), right.as_ptr(), length).signum()
            };
            let expected = i32::from(place < length);
            assert_eq!((order(&high, &low), order(&low, &high)), (expected, -expected));
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[test]
    fn a_copy_may_overlap_either_way_at_every_length() {
        const FROM: usize = 3001;
        let original: Vec<u8> = (0..9000).map(|at| (at % 251) as u8).collect();
        for length in (0..300).chain([1023, 1024, 1025, 2999]) {
            for to in (FROM - 70..FROM + 70).chain([0, FROM - length, FROM + length]) {
                let (mut bytes, mut expected) = (original.clone(), original.clone());
                expected.copy_within(FROM..FROM + length, to);
                let start = bytes.as_mut_ptr();
                // SAFETY: both ranges are inside the vector.
                let result = unsafe { super::copy(start.add(to), start.add(FROM), length) };
                assert!(bytes == expected && result == start.wrapping_add(to), "{length} to {to}");
            }
        }
    }
}
