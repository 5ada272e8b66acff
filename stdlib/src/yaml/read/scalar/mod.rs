//! The text of a scalar in each of its styles.

pub mod block;
pub mod plain;
pub mod quoted;

use super::cursor::{END, LINE_SEPARATOR, PARAGRAPH_SEPARATOR};

/// A table of `members` and of all that ends a line.
const fn byte_set(members: &[u8]) -> [bool; 256] {
    let mut set = [false; 256];
    set[END as usize] = true;
    set[b'\n' as usize] = true;
    set[LINE_SEPARATOR as usize] = true;
    set[PARAGRAPH_SEPARATOR as usize] = true;
    let mut index = 0;
    while index < members.len() {
        set[members[index] as usize] = true;
        index += 1;
    }
    set
}

/// Appends the line breaks of `gap`, the blank space between two lines of text.
fn push_breaks(text: &mut String, gap: &str) {
    text.extend(gap.bytes().filter_map(|byte| match byte {
        b'\n' => Some('\n'),
        LINE_SEPARATOR => Some('\u{2028}'),
        PARAGRAPH_SEPARATOR => Some('\u{2029}'),
        _ => None,
    }));
}

/// Joins two lines: a lone break becomes a space, and the first of several is dropped.
fn fold(text: &mut String, gap: &str) {
    let before = text.len();
    push_breaks(text, gap.strip_prefix('\n').unwrap_or(gap));
    if text.len() == before {
        text.push(' ');
    }
}
