//! Chooses how a string is quoted, in one pass over its bytes.

use super::{Dialect, lookalike};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Plain,
    Single,
    Double,
    Literal,
}

/// A space after a colon, or `#` after a space.
const ENDS_PLAIN: u8 = 1;
/// A line break after a space.
const TRAILING_SPACE: u8 = 2;
const BREAK: u8 = 4;
const TAB: u8 = 8;
const CONTROL: u8 = 16;
const NON_ASCII: u8 = 32;

/// Comparisons without branches, because unlike a table they can be vectorised.
#[inline]
fn classify(previous: u8, byte: u8) -> u8 {
    let flag = |flag: u8, found: bool| flag * u8::from(found);
    let (after_space, newline, tab) = (previous == b' ', byte == b'\n', byte == b'\t');
    flag(ENDS_PLAIN, (previous == b':') & (byte == b' '))
        | flag(ENDS_PLAIN, after_space & (byte == b'#'))
        | flag(TRAILING_SPACE, after_space & newline)
        | flag(BREAK, newline)
        | flag(TAB, tab)
        | flag(CONTROL, ((byte < b' ') & !newline & !tab) | (byte == 0x7f))
        | flag(NON_ASCII, byte >= 0x80)
}

fn scan(text: &[u8]) -> u8 {
    const LANES: usize = 16;
    let Some(&first) = text.first() else {
        return 0;
    };
    // Padding or overlapping the last block spares a slow loop over single bytes.
    let mut padded = [b'x'; LANES + 1];
    let last = text.last_chunk().unwrap_or_else(|| {
        padded[..text.len()].copy_from_slice(text);
        &padded
    });
    let mut seen = [0; LANES];
    let mut add = |block: &[u8; LANES + 1]| {
        for (lane, seen) in seen.iter_mut().enumerate() {
            *seen |= classify(block[lane], block[lane + 1]);
        }
    };
    add(last);
    let mut rest = text;
    while let Some(block) = rest.first_chunk() {
        add(block);
        rest = &rest[LANES..];
    }
    seen.iter().fold(classify(0, first), |all, lane| all | lane)
}

pub fn choose(dialect: Dialect, text: &str) -> Style {
    let seen = scan(text.as_bytes());
    if seen & CONTROL != 0 || (seen & NON_ASCII != 0 && text.contains(needs_escape)) {
        return Style::Double;
    }
    if seen & BREAK != 0 {
        let tab = seen & TAB != 0 && dialect != Dialect::V3;
        let trailing_space = seen & TRAILING_SPACE != 0 || text.ends_with(' ');
        return if tab || trailing_space { Style::Double } else { Style::Literal };
    }
    if seen & TAB != 0
        || lookalike::is_other_type(text)
        || (dialect == Dialect::V3 && lookalike::is_signed_octal(text))
    {
        return Style::Double;
    }
    if seen & ENDS_PLAIN != 0 || has_special_end(text.as_bytes()) {
        return Style::Single;
    }
    Style::Plain
}

fn has_special_end(text: &[u8]) -> bool {
    matches!(
        text,
        [b' ' | b'#' | b',' | b'[' | b']' | b'{' | b'}' | b'&' | b'*' | b'!', ..]
            | [b'|' | b'>' | b'\'' | b'"' | b'%' | b'@' | b'`', ..]
            | [b'-' | b'?']
            | [b'-' | b'?', b' ', ..]
            | [b'-', b'-', b'-', ..]
            | [b'.', b'.', b'.', ..]
            | [.., b' ' | b':']
    )
}

/// Whether a character beyond ASCII can appear only as an escape.
///
/// go-yaml writes U+2028 and U+2029 as line breaks, which YAML 1.2 readers take for text.
pub fn needs_escape(c: char) -> bool {
    matches!(c, '\u{80}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}'..)
}

/// Whether `text`, whose style is `style`, holds a line break by YAML 1.1's definition.
pub fn has_break(text: &str, style: Style) -> bool {
    match style {
        Style::Plain | Style::Single => false,
        Style::Double => text.contains(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']),
        Style::Literal => true,
    }
}
