//! The tokens of JSON: spaces, strings, numbers and words.

use super::{Fault, Rules};
use crate::platform::Chunk;

#[inline(always)]
pub fn skip_space(text: &[u8], mut at: usize) -> usize {
    while text
        .get(at)
        .is_some_and(|&byte| byte <= b' ' && matches!(byte, b' ' | b'\n' | b'\r' | b'\t'))
    {
        at += 1;
        // One space after a colon or a comma is common, and indentation comes in longer runs.
        while let Some(chunk @ [b' ', ..]) = text.get(at..).and_then(<[u8]>::first_chunk::<8>) {
            let spaces =
                (u64::from_le_bytes(*chunk) ^ u64::from_ne_bytes([b' '; 8])).trailing_zeros() / 8;
            at += spaces as usize;
            if spaces < 8 {
                break;
            }
        }
    }
    at
}

/// The offset of the next quote, backslash or control character, or the end of the text.
#[inline(always)]
pub fn next_special(text: &[u8], mut at: usize) -> usize {
    while let Some(chunk) = text[at..].first_chunk() {
        match Chunk::load(chunk).first_special() {
            None => at += 16,
            Some(place) => return at + place,
        }
    }
    at + text[at..]
        .iter()
        .take_while(|&&byte| byte >= b' ' && byte != b'"' && byte != b'\\')
        .count()
}

/// The code unit of the `\u` escape at `at`.
fn code_unit(text: &[u8], at: usize) -> Option<u32> {
    let digits = text.get(at..at + 6)?.strip_prefix(b"\\u")?;
    digits.iter().try_fold(0, |unit, &digit| Some(unit * 16 + char::from(digit).to_digit(16)?))
}

/// The character of the escape at `at`, which is `None` for a lone surrogate, and its length.
#[inline]
pub(super) fn escape(text: &[u8], at: usize) -> Option<(Option<char>, usize)> {
    let simple = match *text.get(at + 1)? {
        byte @ (b'"' | b'\\' | b'/') => char::from(byte),
        b'n' => '\n',
        b't' => '\t',
        b'r' => '\r',
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        _ => {
            return Some(match (code_unit(text, at)?, code_unit(text, at + 6)) {
                (high @ 0xD800..0xDC00, Some(low @ 0xDC00..0xE000)) => {
                    (char::from_u32(0x10000 + ((high & 0x3FF) << 10 | low & 0x3FF)), 12)
                }
                (unit, _) => (char::from_u32(unit), 6),
            });
        }
    };
    Some((Some(simple), 2))
}

/// Appends the contents of a valid string whose quotes are left out.
pub fn unescape(mut raw: &str, out: &mut String) {
    // Nothing but a backslash is special there, and they come too often to call `memchr` for each.
    while let Some(at) = Some(next_special(raw.as_bytes(), 0)).filter(|&at| at < raw.len()) {
        let (character, length) = escape(raw.as_bytes(), at).expect("the text was validated");
        out.push_str(&raw[..at]);
        out.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
        raw = &raw[at + length..];
    }
    out.push_str(raw);
}

#[inline]
fn number(source: &str, start: usize, rules: Rules) -> Result<usize, Fault> {
    let text = source.as_bytes();
    let digits =
        |at: usize| match text[at..].iter().take_while(|byte| byte.is_ascii_digit()).count() {
            0 => Err((at, if at == start { "expected a value" } else { "expected a digit" })),
            count => Ok(at + count),
        };
    let mut at = start + usize::from(text.get(start) == Some(&b'-'));
    at = if text.get(at) == Some(&b'0') { at + 1 } else { digits(at)? };
    if text.get(at) == Some(&b'.') {
        at = digits(at + 1)?;
    }
    let has_exponent = matches!(text.get(at), Some(b'e' | b'E'));
    if has_exponent {
        at = digits(at + 1 + usize::from(matches!(text.get(at + 1), Some(b'+' | b'-'))))?;
    }
    if (has_exponent || at - start > 300)
        && rules != Rules::Grammar
        && !source[start..at].parse().is_ok_and(f64::is_finite)
    {
        return Err((start, "a number that is too large"));
    }
    Ok(at)
}

/// The end of the number, `true`, `false` or `null` at `at`.
#[inline(always)]
pub(super) fn scalar(text: &str, at: usize, rules: Rules) -> Result<usize, Fault> {
    let rest = &text.as_bytes()[at..];
    let word = |word: &[u8]| {
        if rest.starts_with(word) { Ok(at + word.len()) } else { Err((at, "expected a value")) }
    };
    match rest.first() {
        Some(b't') => word(b"true"),
        Some(b'f') => word(b"false"),
        Some(b'n') => word(b"null"),
        _ => number(text, at, rules),
    }
}
