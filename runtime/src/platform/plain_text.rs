//! Copying the part of a string that JSON need not escape, sixteen bytes at a time.
#![allow(unsafe_code)]

use super::{Chunk, SMALLEST_PAGE as PAGE};

const WIDTH: usize = 16;

/// The first sixteen bytes of `text`, which is not empty. Those past its end may be anything.
#[inline(always)]
fn load(text: &[u8]) -> Chunk {
    #[cold]
    fn padded(text: &[u8]) -> [u8; WIDTH] {
        std::array::from_fn(|at| text.get(at).copied().unwrap_or(0))
    }
    if text.as_ptr().addr() % PAGE > PAGE - WIDTH {
        return Chunk::load(&padded(text));
    }
    // SAFETY: all sixteen are in the page of the text's first byte, and so are mapped.
    unsafe { Chunk::load_mapped(text.as_ptr()) }
}

/// Appends the start of `text` that is printable ASCII without a quote or a backslash, and returns
/// the rest. Most strings take one turn, with no branch on their length.
#[inline(always)]
pub(crate) fn push_plain<'a>(out: &mut String, text: &'a str) -> &'a str {
    out.reserve(text.len() + WIDTH);
    let mut copied = 0;
    // SAFETY: each store starts within the length of `text`, so it fits in what was reserved.
    // Only ASCII bytes of `text` are counted, so both parts stay UTF-8.
    unsafe {
        let out = out.as_mut_vec();
        let end = out.as_mut_ptr().add(out.len());
        while copied < text.len() {
            let bytes = load(&text.as_bytes()[copied..]);
            end.add(copied).cast::<Chunk>().write_unaligned(bytes);
            if let Some(stop) = bytes.first_not_plain() {
                copied += stop;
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
