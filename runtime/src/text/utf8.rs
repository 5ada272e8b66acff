//! Counting and passing the characters of UTF-8 text.

const ONES: u64 = u64::from_ne_bytes([1; 8]);

#[inline]
pub(crate) fn count_chars(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().count() }
}

/// The offset `chars` characters after `offset`, or the end of the text if that comes first.
#[inline]
pub(crate) fn advance(text: &str, mut offset: usize, mut chars: usize) -> usize {
    while let Some(chunk) = text.as_bytes()[offset..].first_chunk() {
        let word = u64::from_le_bytes(*chunk);
        // Each byte becomes the number of characters that start in it or before it.
        let started = ((!word >> 7 | word >> 6) & ONES).wrapping_mul(ONES);
        let Some(left) = chars.checked_sub((started >> 56) as usize) else {
            let past = (started + ONES * (127 - chars as u64)) & ONES << 7;
            return offset + past.trailing_zeros() as usize / 8;
        };
        (offset, chars) = (offset + 8, left);
    }
    (offset..text.len()).filter(|&at| text.is_char_boundary(at)).nth(chars).unwrap_or(text.len())
}

/// The offset `chars` characters before `offset`, if there are that many.
#[inline]
pub(crate) fn retreat(text: &str, offset: usize, chars: usize) -> Option<usize> {
    (0..offset + 1).rev().filter(|&at| text.is_char_boundary(at)).nth(chars)
}
