//! Writes a string in a given style.

use std::fmt::Write;

use super::style::{self, Style};

/// A line that is already wider than this breaks at its next space.
const WIDTH: usize = 80;

/// Where a scalar's further lines go. The default suits a key, which has none.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// The column of the enclosing collection.
    pub parent: usize,
    pub indent: usize,
    pub folds: bool,
}

#[inline]
pub fn write(out: &mut String, text: &str, style: Style, place: Place) {
    let start = out.len();
    match style {
        Style::Plain => out.push_str(text),
        Style::Single => single_quoted(out, text),
        Style::Double => double_quoted(out, text),
        Style::Literal => return literal(out, text, place),
    }
    if place.folds {
        fold(out, start, style, place.indent);
    }
}

#[inline]
pub fn pad(out: &mut String, mut count: usize) {
    const SPACES: &str = "                                ";
    while count > SPACES.len() {
        out.push_str(SPACES);
        count -= SPACES.len();
    }
    // A copy of fixed length needs no call.
    let end = out.len() + count;
    out.push_str(SPACES);
    out.truncate(end);
}

fn single_quoted(out: &mut String, text: &str) {
    for (index, part) in text.split('\'').enumerate() {
        out.push_str(if index == 0 { "'" } else { "''" });
        out.push_str(part);
    }
    out.push('\'');
}

fn double_quoted(out: &mut String, text: &str) {
    // After a leading byte-order mark, go-yaml escapes every character.
    let escape_all = text.starts_with('\u{feff}');
    out.push('"');
    let mut copied = 0;
    for (at, c) in text.char_indices() {
        if escape_all || matches!(c, ..' ' | '"' | '\\' | '\x7f') || style::needs_escape(c) {
            out.push_str(&text[copied..at]);
            escape(out, c);
            copied = at + c.len_utf8();
        }
    }
    out.push_str(&text[copied..]);
    out.push('"');
}

fn escape(out: &mut String, c: char) {
    out.push('\\');
    let letter = match c {
        '"' | '\\' => c,
        '\0' => '0',
        '\x07'..='\r' => char::from(b"abtnvfr"[c as usize - 7]),
        '\x1b' => 'e',
        '\u{85}' => 'N',
        '\u{a0}' => '_',
        '\u{2028}' => 'L',
        '\u{2029}' => 'P',
        _ => {
            let _ = match u32::from(c) {
                code @ ..=0xff => write!(out, "x{code:02X}"),
                code @ ..=0xffff => write!(out, "u{code:04X}"),
                code => write!(out, "U{code:08X}"),
            };
            return;
        }
    };
    out.push(letter);
}

fn literal(out: &mut String, text: &str, place: Place) {
    out.push('|');
    // A reader cannot infer the indentation from a line that starts with blank space.
    if text.starts_with([' ', '\t', '\n']) {
        out.push(char::from(b'0' + (place.indent - place.parent) as u8));
    }
    out.push_str(match text.as_bytes() {
        [b'\n'] | [.., b'\n', b'\n'] => "+\n",
        [.., b'\n'] => "\n",
        _ => "-\n",
    });
    for line in text.split_inclusive('\n') {
        if line != "\n" {
            pad(out, place.indent);
        }
        out.push_str(line);
    }
}

/// Breaks the scalar that was just written, from `start` on, into lines.
fn fold(out: &mut String, start: usize, style: Style, indent: usize) {
    let line = out[..start].rfind('\n').map_or(0, |newline| newline + 1);
    if out.len() - line <= WIDTH {
        return;
    }
    let mut column = out[line..start].chars().count();
    let scalar = out.split_off(start);
    // A break beside a quote, or beside another space, would lose a space.
    let quote = usize::from(style != Style::Plain);
    let inner = quote + 1..scalar.len().saturating_sub(quote + 1);
    let bytes = scalar.as_bytes();
    for (at, c) in scalar.char_indices() {
        if c == ' ' && column > WIDTH && inner.contains(&at) && bytes[at - 1] != b' ' {
            let before_space = bytes[at + 1] == b' ';
            if !before_space || style == Style::Double {
                out.push('\n');
                pad(out, indent);
                out.extend(before_space.then_some('\\'));
                column = indent + usize::from(before_space);
                continue;
            }
        }
        out.push(c);
        column += 1;
    }
}
