//! Scalars in single or double quotes.

use std::borrow::Cow;

use super::{fold, push_breaks};
use crate::yaml::read::cursor::{Cursor, END, is_break};
use crate::yaml::read::{Parsed, fail};

#[inline]
pub fn read<'a>(cursor: &mut Cursor<'a>) -> Parsed<Cow<'a, str>> {
    let start = cursor.at;
    let quote = cursor.peek();
    let escape = if quote == b'"' { b'\\' } else { quote };
    cursor.at += 1;
    let mut text = String::new();
    loop {
        let run = run(cursor, quote, escape);
        match (cursor.peek(), cursor.byte(cursor.at + 1)) {
            (b'\'', b'\'') => {
                text.extend([run, "'"]);
                cursor.at += 2;
            }
            (b'\'' | b'"', _) => {
                cursor.at += 1;
                return Ok(if text.is_empty() { run.into() } else { (text + run).into() });
            }
            (END, _) | (b'\\', END) => return fail(start, UNCLOSED),
            (b'\\', code) if is_break(code) => {
                text.push_str(run);
                cursor.at += 1;
                push_breaks(&mut text, &gap(cursor, start)?[1..]);
            }
            (b'\\', code) => {
                text.push_str(run);
                let backslash = cursor.at;
                cursor.at += 2;
                let Some(character) = unescape(cursor, code) else {
                    return fail(backslash, bad_escape(&cursor.text[backslash + 1..]));
                };
                text.push(character);
            }
            _ => {
                text.push_str(run.trim_ascii_end());
                fold(&mut text, gap(cursor, start)?);
            }
        }
    }
}

/// Takes the text up to the next `quote`, `escape` or line break.
#[inline]
fn run<'a>(cursor: &mut Cursor<'a>, quote: u8, escape: u8) -> &'a str {
    let is_special = |byte: u8| (byte == quote) | (byte == escape) | is_break(byte);
    let rest = &cursor.text[cursor.at..];
    // Without an early exit, the test of each chunk is vectorised.
    let is_ordinary = |chunk: &&[u8; 16]| !chunk.iter().fold(false, |any, &b| any | is_special(b));
    let skipped = 16 * rest.as_bytes().as_chunks().0.iter().take_while(is_ordinary).count();
    let len = skipped + rest.as_bytes()[skipped..].iter().take_while(|&&b| !is_special(b)).count();
    cursor.at += len;
    &rest[..len]
}

const UNCLOSED: &str = "this quote is not closed before the document ends";

/// Skips from the end of a line to the next text of the scalar that began at `start`.
fn gap<'a>(cursor: &mut Cursor<'a>, start: usize) -> Parsed<&'a str> {
    let line_end = cursor.at;
    while is_break(cursor.peek()) {
        cursor.next_line();
        cursor.skip_spaces_and_tabs();
    }
    if cursor.is_at_marker() {
        return fail(start, UNCLOSED);
    }
    Ok(&cursor.text[line_end..cursor.at])
}

fn bad_escape(after_backslash: &str) -> String {
    let code = after_backslash.chars().next().unwrap_or_default();
    if matches!(code, 'x' | 'u' | 'U') {
        format!("`\\{code}` needs the hexadecimal code of a character, which no surrogate is")
    } else {
        format!("`\\{code}` is not an escape; write `\\\\` for a backslash")
    }
}

fn unescape(cursor: &mut Cursor, code: u8) -> Option<char> {
    Some(match code {
        b'"' | b'\'' | b'\\' | b' ' | b'\t' => char::from(code),
        b'0' => '\0',
        b'a' => '\x07',
        b'b' => '\x08',
        b't' => '\t',
        b'n' => '\n',
        b'v' => '\x0b',
        b'f' => '\x0c',
        b'r' => '\r',
        b'e' => '\x1b',
        b'N' => '\u{85}',
        b'_' => '\u{a0}',
        b'L' => '\u{2028}',
        b'P' => '\u{2029}',
        b'x' => hexadecimal(cursor, 2)?,
        b'u' => hexadecimal(cursor, 4)?,
        b'U' => hexadecimal(cursor, 8)?,
        _ => return None,
    })
}

fn hexadecimal(cursor: &mut Cursor, len: usize) -> Option<char> {
    let mut digits = cursor.text.get(cursor.at..cursor.at + len)?.chars();
    cursor.at += len;
    char::from_u32(digits.try_fold(0, |code, digit| Some(code * 16 + digit.to_digit(16)?))?)
}
