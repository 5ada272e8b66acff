//! Copying the part of a string that JSON need not escape, sixteen bytes at a time.
#![allow(unsafe_code)]

use std::arch::asm;
use std::arch::x86_64::{
    __m128i, _mm_add_epi8, _mm_cmpeq_epi8, _mm_cmplt_epi8, _mm_loadu_si128, _mm_movemask_epi8,
    _mm_or_si128, _mm_set1_epi8, _mm_storeu_si128,
};

use super::PAGE;

const WIDTH: usize = 16;

/// The first sixteen bytes of `text`, which is not empty. Those past its end may be anything.
#[inline(always)]
fn load(text: &[u8]) -> __m128i {
    #[cold]
    fn padded(text: &[u8]) -> [u8; WIDTH] {
        std::array::from_fn(|at| text.get(at).copied().unwrap_or(0))
    }
    if text.as_ptr().addr() % PAGE > PAGE - WIDTH {
        // SAFETY: the load reads the sixteen bytes of the array.
        return unsafe { _mm_loadu_si128(padded(text).as_ptr().cast()) };
    }
    let bytes;
    // SAFETY: all sixteen are in the page of the text's first byte, and so are mapped. Assembly may
    // read past the end of a slice where Rust may not.
    unsafe {
        asm!("movdqu {}, [{}]", out(xmm_reg) bytes, in(reg) text.as_ptr(), options(nostack, readonly, preserves_flags));
    }
    bytes
}

/// Appends the start of `text` that is printable ASCII without a quote or a backslash, and returns
/// the rest. Most strings take one turn, with no branch on their length.
#[inline(always)]
pub(crate) fn push_plain<'a>(out: &mut String, text: &'a str) -> &'a str {
    out.reserve(text.len() + WIDTH);
    let mut copied = 0;
    // SAFETY: every x86-64 CPU has SSE2. Each store starts within the length of `text`, so it fits
    // in what was reserved. Only ASCII bytes of `text` are counted, so both parts stay UTF-8.
    unsafe {
        let out = out.as_mut_vec();
        let end = out.as_mut_ptr().add(out.len());
        while copied < text.len() {
            let bytes = load(&text.as_bytes()[copied..]);
            _mm_storeu_si128(end.add(copied).cast(), bytes);
            let equal = |byte: u8| _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte as i8));
            // Adding one makes DEL negative, like the bytes that are not ASCII.
            let unprintable =
                _mm_cmplt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8(1)), _mm_set1_epi8(0x21));
            let stops = _mm_movemask_epi8(_mm_or_si128(
                _mm_or_si128(equal(b'"'), equal(b'\\')),
                unprintable,
            ));
            if stops != 0 {
                copied += stops.trailing_zeros() as usize;
                break;
            }
            copied += WIDTH;
        }
        copied = copied.min(text.len());
        out.set_len(out.len() + copied);
        text.get_unchecked(copied..)
    }
}

#[test]
fn the_plain_start_is_found_at_every_place_in_a_page() {
    let mut pages = "a".repeat(3 * PAGE);
    let boundary = pages.as_ptr().align_offset(PAGE) + PAGE;
    for stop in ["\"", "\\", "\0", "\u{1f}", "\u{7f}", "é", "\u{10ffff}"] {
        pages.replace_range(boundary..boundary + 4, &format!("{stop}~ ~ ")[..4]);
        for (before, length) in (0..40).flat_map(|before| (0..50).map(move |n| (before, n))) {
            let Some(text) = pages[boundary - before..].get(..length) else { continue };
            let mut out = String::new();
            let rest = push_plain(&mut out, text);
            assert_eq!((&*out, rest), text.split_at(before.min(length)));
        }
    }
}
