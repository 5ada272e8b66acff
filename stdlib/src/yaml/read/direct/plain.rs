//! Scalars without quotes.

use std::borrow::Cow;

use super::cursor::{Cursor, fold};

const fn table(members: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    let mut index = 0;
    while index < members.len() {
        table[members[index] as usize] = true;
        index += 1;
    }
    table
}

static CANNOT_START: [bool; 256] = table(b"\0\t,[]{}&*!|>%@`?:");
static MAY_END_IN_BLOCK: [bool; 256] = table(b"\0\n\t:#");
static MAY_END_IN_FLOW: [bool; 256] = table(b"\0\n\t:#,[]{}?");

#[inline]
pub fn read<'a, const FLOW: bool>(
    cursor: &mut Cursor<'a>,
    min_column: usize,
) -> Option<Cow<'a, str>> {
    let first = cursor.peek();
    if CANNOT_START[usize::from(first)] || first == b'-' {
        let is_text = first == b'-' || (!FLOW && matches!(first, b'?' | b':'));
        if !is_text || cursor.is_blank(cursor.at + 1) {
            return None;
        }
    }
    let mut text = Cow::Borrowed(line::<FLOW>(cursor));
    while cursor.peek() == b'\n' {
        let mut breaks = 0;
        while cursor.peek() == b'\n' {
            cursor.start_line(cursor.at + 1);
            breaks += 1;
        }
        if cursor.column() < min_column || cursor.peek() == b'#' {
            break;
        }
        let more = line::<FLOW>(cursor);
        if !more.is_empty() {
            fold(text.to_mut(), breaks);
            text.to_mut().push_str(more);
        }
    }
    (cursor.peek() != b'\t').then_some(text)
}

/// The part of the scalar on the current line.
#[inline]
fn line<'a, const FLOW: bool>(cursor: &mut Cursor<'a>) -> &'a str {
    let may_end = if FLOW { &MAY_END_IN_FLOW } else { &MAY_END_IN_BLOCK };
    let start = cursor.at;
    let mut at = start;
    loop {
        while !may_end[usize::from(cursor.byte(at))] {
            at += 1;
        }
        match cursor.byte(at) {
            b':' if !cursor.is_blank(at + 1) => at += 1,
            b'#' if at > start && cursor.byte(at - 1) != b' ' => at += 1,
            _ => break,
        }
    }
    cursor.at = at;
    cursor.text[start..at].trim_ascii_end()
}
