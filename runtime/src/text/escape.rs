//! Quoting strings.

use std::fmt::Write;

use crate::platform::push_plain;

/// go-jsonnet has two JSON encoders, which differ outside ASCII's control characters.
#[derive(Clone, Copy, PartialEq)]
pub enum Escapes {
    /// Output and `std.escapeStringJson` escape U+007F to U+009F.
    Output,
    /// `std.manifestJsonEx` escapes U+2028 and U+2029.
    Manifest,
}

/// The letter that follows the backslash, for each character that has one, and else zero.
static LETTERS: [u8; 128] = {
    let (characters, letters) = (b"\"\\\n\t\r\x08\x0c", br#""\ntrbf"#);
    let (mut table, mut index) = ([0; 128], 0);
    while index < letters.len() {
        table[characters[index] as usize] = letters[index];
        index += 1;
    }
    table
};

#[inline(always)]
pub fn write_quoted(out: &mut String, text: &str, escapes: Escapes) {
    out.push('"');
    let rest = push_plain(out, text);
    if !rest.is_empty() {
        write_escaped(out, rest, escapes);
    }
    out.push('"');
}

#[inline(never)]
fn write_escaped(out: &mut String, text: &str, escapes: Escapes) {
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match LETTERS.get(character as usize) {
            Some(&letter @ 1..0x80) => {
                out.push('\\');
                out.push(char::from(letter));
            }
            _ => write_unusual(out, character, escapes),
        }
        characters = push_plain(out, characters.as_str()).chars();
    }
}

fn write_unusual(out: &mut String, character: char, escapes: Escapes) {
    match (character, escapes) {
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
