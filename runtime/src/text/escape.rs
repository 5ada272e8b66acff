//! Quoting strings.

use std::fmt::Write;

/// go-jsonnet has two JSON encoders, which differ outside ASCII's control characters.
#[derive(Clone, Copy, PartialEq)]
pub enum Escapes {
    /// Output and `std.escapeStringJson` escape U+007F to U+009F.
    Output,
    /// `std.manifestJsonEx` escapes U+2028 and U+2029.
    Manifest,
}

const ONES: u64 = u64::from_ne_bytes([1; 8]);

/// The high bit of the first byte that is a quote, a backslash or a control character. Later bytes
/// may be flagged wrongly.
#[inline(always)]
fn special_bytes(word: u64) -> u64 {
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word;
    let equal = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    (below(word, b' ') | equal(b'"') | equal(b'\\')) & (ONES << 7)
}

/// The length of the start of `bytes` that is printable ASCII and needs no escape.
#[inline(always)]
fn plain_length(bytes: &[u8]) -> usize {
    let flagged = |chunk: &[u8; 8]| {
        let word = u64::from_le_bytes(*chunk);
        let flags = special_bytes(word) | (word | word.wrapping_add(ONES)) & (ONES << 7);
        (flags != 0).then(|| flags.trailing_zeros() as usize / 8)
    };
    let Some(last) = bytes.last_chunk() else {
        // Both ends of a shorter text cover it, so one test clears most names.
        if let (Some(&[a, b, c, d]), Some(&[w, x, y, z])) =
            (bytes.first_chunk(), bytes.last_chunk())
            && flagged(&[a, b, c, d, w, x, y, z]).is_none()
        {
            return bytes.len();
        }
        let is_plain = |byte: &&u8| matches!(byte, b' '..0x7F) && !matches!(byte, b'"' | b'\\');
        return bytes.iter().take_while(is_plain).count();
    };
    for (index, chunk) in bytes.as_chunks().0.iter().enumerate() {
        if let Some(offset) = flagged(chunk) {
            return index * 8 + offset;
        }
    }
    bytes.len() - 8 + flagged(last).unwrap_or(8)
}

#[inline(always)]
pub fn write_quoted(out: &mut String, text: &str, escapes: Escapes) {
    out.push('"');
    let plain = plain_length(text.as_bytes());
    if plain == text.len() {
        out.push_str(text);
        return out.push('"');
    }
    out.push_str(&text[..plain]);
    write_escaped(out, &text[plain..], escapes);
}

/// Writes the rest of a string and its closing quote.
#[inline(never)]
fn write_escaped(out: &mut String, mut text: &str, escapes: Escapes) {
    loop {
        let (plain, rest) = text.split_at(plain_length(text.as_bytes()));
        out.push_str(plain);
        let mut characters = rest.chars();
        match characters.next() {
            None => return out.push('"'),
            Some('"') => out.push_str("\\\""),
            Some('\n') => out.push_str("\\n"),
            Some('\\') => out.push_str("\\\\"),
            Some(other) => write_unusual(out, other, escapes),
        }
        text = characters.as_str();
    }
}

fn write_unusual(out: &mut String, character: char, escapes: Escapes) {
    match (character, escapes) {
        ('\t', _) => out.push_str("\\t"),
        ('\r', _) => out.push_str("\\r"),
        ('\u{8}', _) => out.push_str("\\b"),
        ('\u{c}', _) => out.push_str("\\f"),
        (..' ', _)
        | ('\u{7f}'..='\u{9f}', Escapes::Output)
        | ('\u{2028}' | '\u{2029}', Escapes::Manifest) => {
            _ = write!(out, "\\u{:04x}", character as u32);
        }
        _ => out.push(character),
    }
}

pub fn quoted(text: &str) -> String {
    let mut out = String::new();
    write_quoted(&mut out, text, Escapes::Output);
    out
}
