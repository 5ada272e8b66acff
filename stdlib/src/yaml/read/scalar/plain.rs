//! Scalars without quotes.

use std::borrow::Cow;

use super::{byte_set, fold};
use crate::yaml::read::cursor::{Cursor, TAB_IN_INDENTATION, is_break};
use crate::yaml::read::{Parsed, fail};

static INDICATORS: [bool; 256] = byte_set(b"-?:.,[]{}#&*!|>%@`");
static MAY_END_IN_BLOCK: [bool; 256] = byte_set(b":#");
static MAY_END_IN_FLOW: [bool; 256] = byte_set(b":#,[]{}?");

#[inline(always)]
pub fn can_start<const FLOW: bool>(cursor: &Cursor) -> bool {
    let first = cursor.peek();
    !INDICATORS[usize::from(first)]
        || match first {
            b'.' => !cursor.is_at_marker(),
            b'-' => !cursor.is_at_marker() && !cursor.is_at(first),
            b'?' | b':' => !FLOW && !cursor.is_at(first),
            _ => false,
        }
}

/// The scalar goes on over lines that are indented to `min_column`, or over any within brackets.
#[inline(always)]
pub fn read<'a, const FLOW: bool>(
    cursor: &mut Cursor<'a>,
    min_column: usize,
) -> Parsed<Cow<'a, str>> {
    let first = line::<FLOW>(cursor);
    if !is_break(cursor.peek()) {
        return Ok(first.into());
    }
    // Most often, the next line plainly belongs to something else.
    let line_end = cursor.at;
    cursor.next_line();
    cursor.in_indentation = true;
    if !FLOW && cursor.column() < min_column && !cursor.is_blank(cursor.at) {
        return Ok(first.into());
    }
    cursor.at = line_end;
    with_later_lines::<FLOW>(cursor, first.into(), min_column)
}

#[inline(never)]
fn with_later_lines<'a, const FLOW: bool>(
    cursor: &mut Cursor<'a>,
    mut text: Cow<'a, str>,
    min_column: usize,
) -> Parsed<Cow<'a, str>> {
    while is_break(cursor.peek()) {
        let line_end = cursor.at;
        while is_break(cursor.peek()) {
            cursor.next_line();
            if cursor.peek() == b'\t' {
                if cursor.column() < min_column {
                    return fail(cursor.at, TAB_IN_INDENTATION);
                }
                cursor.skip_spaces_and_tabs();
            }
        }
        cursor.in_indentation = true;
        if (!FLOW && cursor.column() < min_column) || cursor.is_at_marker() {
            break;
        }
        let gap = &cursor.text[line_end..cursor.at];
        let more = line::<FLOW>(cursor);
        if !more.is_empty() {
            cursor.in_indentation = false;
            fold(text.to_mut(), gap);
            text.to_mut().push_str(more);
        }
    }
    Ok(text)
}

/// The part of the scalar on the current line.
#[inline]
fn line<'a, const FLOW: bool>(cursor: &mut Cursor<'a>) -> &'a str {
    let may_end = if FLOW { &MAY_END_IN_FLOW } else { &MAY_END_IN_BLOCK };
    let start = cursor.at;
    loop {
        cursor.skip_while(|byte| !may_end[usize::from(byte)]);
        match cursor.peek() {
            b':' if !cursor.is_blank(cursor.at + 1) => cursor.at += 1,
            b'#' if !cursor.is_blank(cursor.at - 1) => cursor.at += 1,
            _ => return cursor.text[start..cursor.at].trim_ascii_end(),
        }
    }
}
