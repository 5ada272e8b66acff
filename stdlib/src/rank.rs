//! Integers that order as numbers and strings do, so that sorting and searching need not visit them.

#[inline(always)]
pub fn number_rank(number: f64) -> u64 {
    // Adding zero makes -0 equal 0. The flips make the bits order as the numbers do.
    let bits = (number + 0.0).to_bits();
    if bits >> 63 == 0 { bits | 1 << 63 } else { !bits }
}

/// How many bytes of a text its rank holds. The eighth byte is the text's length, up to 8.
pub const RANKED_BYTES: usize = 7;

#[inline(always)]
pub fn text_rank(text: &[u8]) -> u64 {
    match text.first_chunk() {
        Some(start) => u64::from_be_bytes(*start) & !0xFF | 8,
        None => (text.iter().zip((0..8).rev()))
            .fold(text.len() as u64, |rank, (&byte, place)| rank | u64::from(byte) << (place * 8)),
    }
}

/// Whether all texts of this rank are equal.
pub fn is_whole_text(rank: u64) -> bool {
    rank & 0xFF <= RANKED_BYTES as u64
}

/// The start that two texts have in common. Names often start alike, so ranks leave that part out.
#[inline]
pub fn common_start<'a>(text: &'a [u8], other: &[u8]) -> &'a [u8] {
    if text.is_empty() || other.starts_with(text) {
        return text;
    }
    &text[..text.iter().zip(other).take_while(|(a, b)| a == b).count()]
}
