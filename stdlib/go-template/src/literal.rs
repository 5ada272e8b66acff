//! Go's notation for strings, characters and numbers.

use crate::Fallible;
use crate::unicode::Category;
use crate::value::Value;

/// The letters that may follow a backslash, each with the character that it stands for.
const ESCAPES: [(char, char); 8] = [
    ('a', '\x07'),
    ('b', '\x08'),
    ('f', '\x0C'),
    ('n', '\n'),
    ('r', '\r'),
    ('t', '\t'),
    ('v', '\x0B'),
    ('\\', '\\'),
];

/// Reads up to and including the closing `quote`.
pub fn unquote(rest: &mut &str, quote: char) -> Fallible<String> {
    let mut characters = rest.chars();
    let mut bytes = Vec::new();
    loop {
        let character = match characters.next() {
            Some(character) if character == quote => break,
            Some('\r') if quote == '`' => continue,
            Some(character) if quote == '`' => character,
            None | Some('\n') => return Err(format!("the closing {quote} is missing")),
            Some('\\') => match escape(&mut characters, quote).ok_or("the escape is not valid")? {
                (code, true) if quote == '"' => {
                    bytes.push(code as u8);
                    continue;
                }
                (code, _) => code,
            },
            Some(character) => character,
        };
        bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
    }
    *rest = characters.as_str();
    String::from_utf8(bytes).map_err(|_| "jitsonnet lacks strings that are not UTF-8".into())
}

/// What follows a backslash, and whether it stands for a single byte.
fn escape(characters: &mut std::str::Chars, quote: char) -> Option<(char, bool)> {
    let first = characters.next()?;
    let (mut code, digits, radix) = match first {
        'x' => (0, 2, 16),
        'u' => (0, 4, 16),
        'U' => (0, 8, 16),
        '0'..='3' => (first.to_digit(8)?, 2, 8),
        _ if first == quote => return Some((quote, false)),
        _ => return ESCAPES.iter().find(|escape| escape.0 == first).map(|found| (found.1, false)),
    };
    for _ in 0..digits {
        code = code * radix + characters.next()?.to_digit(radix)?;
    }
    Some((char::from_u32(code)?, digits == 2))
}

pub fn quote(text: &str, quote: char, only_ascii: bool) -> String {
    let mut quoted = String::from(quote);
    for character in text.chars() {
        let code = u32::from(character);
        if let Some(&(letter, _)) = ESCAPES.iter().find(|escape| escape.1 == character) {
            quoted.extend(['\\', letter]);
        } else if character == quote {
            quoted.extend(['\\', quote]);
        } else if Category::Printable.has(character) && (character.is_ascii() || !only_ascii) {
            quoted.push(character);
        } else {
            quoted += &match code {
                ..0x80 => format!("\\x{code:02x}"),
                0x80..0x1_0000 => format!("\\u{code:04x}"),
                _ => format!("\\U{code:08x}"),
            };
        }
    }
    quoted.push(quote);
    quoted
}

pub fn number(text: &str) -> Option<Value<'static>> {
    if let Some(integer) = integer(text) {
        return Some(Value::Integer(integer));
    }
    let float: f64 = without_underscores(text, 10)?.parse().ok()?;
    (text.contains(['.', 'e', 'E']) && float.is_finite()).then_some(Value::Float(float))
}

pub fn integer(text: &str) -> Option<i64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', _, ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', _, ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', _, ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        [b'1'..=b'9', ..] => (10, unsigned),
        _ => return None,
    };
    // The zero lets an underscore follow the prefix, and keeps a second sign from being valid.
    let sign = &text[..text.len() - unsigned.len()];
    i64::from_str_radix(&without_underscores(&format!("{sign}0{digits}"), radix)?, radix).ok()
}

/// An underscore is valid only between digits.
fn without_underscores(text: &str, radix: u32) -> Option<String> {
    let is_digit = |character: char| character.is_digit(radix);
    let mut plain = String::new();
    for (at, character) in text.char_indices() {
        if character != '_' {
            plain.push(character);
        } else if !text[..at].ends_with(is_digit) || !text[at + 1..].starts_with(is_digit) {
            return None;
        }
    }
    Some(plain)
}
