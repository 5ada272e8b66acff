//! Scalars in single or double quotes.

use std::borrow::Cow;

use super::cursor::{Cursor, fold};

#[inline]
pub fn read<'a>(cursor: &mut Cursor<'a>) -> Option<Cow<'a, str>> {
    let quote = cursor.peek();
    let escape = if quote == b'"' { b'\\' } else { quote };
    cursor.at += 1;
    let mut text = String::new();
    loop {
        let rest = &cursor.text[cursor.at..];
        let run = &rest[..memchr::memchr3(quote, escape, b'\n', rest.as_bytes())?];
        cursor.at += run.len();
        match (cursor.peek(), cursor.byte(cursor.at + 1)) {
            (b'\n', _) => {
                text.push_str(run.trim_ascii_end());
                fold(&mut text, skip_breaks(cursor));
            }
            (b'\'', b'\'') => {
                text.extend([run, "'"]);
                cursor.at += 2;
            }
            (b'\\', b'\n') => {
                text.push_str(run);
                cursor.at += 1;
                text.extend(std::iter::repeat_n('\n', skip_breaks(cursor) - 1));
            }
            (b'\\', code) => {
                text.push_str(run);
                cursor.at += 2;
                text.push(unescape(cursor, code)?);
            }
            _ => {
                cursor.at += 1;
                return Some(if text.is_empty() { run.into() } else { (text + run).into() });
            }
        }
    }
}

fn skip_breaks(cursor: &mut Cursor) -> usize {
    let mut breaks = 0;
    loop {
        match cursor.peek() {
            b'\n' => {
                cursor.start_line(cursor.at + 1);
                breaks += 1;
            }
            b' ' | b'\t' => cursor.at += 1,
            _ => return breaks,
        }
    }
}

fn unescape(cursor: &mut Cursor, code: u8) -> Option<char> {
    Some(match code {
        b'"' | b'\'' | b'\\' | b'/' | b' ' | b'\t' => char::from(code),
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
