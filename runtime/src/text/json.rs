//! Checking a JSON text in one pass, so that parts of it can later be read without checks.

use std::borrow::Cow;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashSet;

use crate::{limits, platform};

/// Containers of at least this many bytes are recorded. Shorter ones are quick to skip.
const RECORDED: usize = 64;
/// Up to this many keys, comparing them in pairs beats a set.
const FEW_KEYS: usize = 16;

/// Where an array or an object starts, and the offset just past its end.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Extent {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rules {
    /// JSON's grammar alone, for a text whose values are never read. A number may be of any size.
    Grammar,
    /// What `std.parseJson` accepts.
    ParseJson,
    /// Only texts that mean the same as Jsonnet source: no repeated key and no lone surrogate.
    /// Others, like those with comments, are left to the compiler.
    Import,
}

/// The offset of a fault, and what is wrong there.
pub type Fault = (usize, &'static str);

#[inline(always)]
pub(crate) fn skip_space(text: &[u8], mut at: usize) -> usize {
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
pub(crate) fn next_special(text: &[u8], mut at: usize) -> usize {
    while let Some(chunk) = text[at..].first_chunk() {
        match platform::json_special_bytes(chunk) {
            0 => at += 16,
            flags => return at + flags.trailing_zeros() as usize,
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
fn escape(text: &[u8], at: usize) -> Option<(Option<char>, usize)> {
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
pub(crate) fn unescape(mut raw: &str, out: &mut String) {
    while let Some(at) = memchr::memchr(b'\\', raw.as_bytes()) {
        let (character, length) = escape(raw.as_bytes(), at).expect("the text was validated");
        out.push_str(&raw[..at]);
        out.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
        raw = &raw[at + length..];
    }
    out.push_str(raw);
}

struct Open {
    start: usize,
    closer: u8,
    /// Where its extent goes, and where its keys start.
    extent: usize,
    keys: usize,
    /// A bit for each key so far. Keys with different bits differ, so most objects need no comparing.
    seen: u128,
    may_repeat: bool,
}

struct Validator<'a> {
    text: &'a str,
    rules: Rules,
    open: Vec<Open>,
    extents: Vec<Extent>,
    /// The keys of the open objects, if repeats matter: where each is, without its quotes.
    keys: Vec<Range<u32>>,
}

impl<'a> Validator<'a> {
    /// From an opening quote to just past the closing one. Also says whether there was an escape.
    #[inline(always)]
    fn string(&self, mut at: usize) -> Result<(usize, bool), Fault> {
        let (text, mut has_escape) = (self.text.as_bytes(), false);
        at += 1;
        loop {
            at = next_special(text, at);
            match text.get(at) {
                Some(b'"') => return Ok((at + 1, has_escape)),
                Some(b'\\') => match escape(text, at) {
                    Some((None, _)) if self.rules == Rules::Import => {
                        return Err((at, "a lone surrogate"));
                    }
                    Some((_, length)) => (at, has_escape) = (at + length, true),
                    None => return Err((at, "an invalid escape")),
                },
                Some(_) => return Err((at, "a control character in a string")),
                None => return Err((at, "an unterminated string")),
            }
        }
    }

    #[inline]
    fn number(&self, start: usize) -> Result<usize, Fault> {
        let text = self.text.as_bytes();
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
            && self.rules != Rules::Grammar
            && !self.text[start..at].parse().is_ok_and(f64::is_finite)
        {
            return Err((start, "a number that is too large"));
        }
        Ok(at)
    }

    /// From where a key should be to where its value should be.
    #[inline(always)]
    fn key(&mut self, at: usize) -> Result<usize, Fault> {
        let text = self.text.as_bytes();
        if text.get(at) != Some(&b'"') {
            return Err((at, "expected a quoted key"));
        }
        let (end, has_escape) = self.string(at)?;
        if self.rules == Rules::Import {
            let open = self.open.last_mut().expect("an object is open");
            let ends = u32::from_le_bytes([
                text[at + 1],
                text[end - 2],
                text[(at + end) / 2],
                (end - at) as u8,
            ]);
            let bit = 1 << (ends.wrapping_mul(0x9E37_79B1) >> 25);
            open.may_repeat |= has_escape || open.seen & bit != 0;
            open.seen |= bit;
            self.keys.push(at as u32 + 1..end as u32 - 1);
        }
        match skip_space(text, end) {
            colon if text.get(colon) == Some(&b':') => Ok(skip_space(text, colon + 1)),
            other => Err((other, "expected a colon")),
        }
    }

    #[inline(always)]
    fn close(&mut self, end: usize) -> Result<(), Fault> {
        let open = self.open.pop().expect("a container is open");
        if end - open.start >= RECORDED {
            self.extents[open.extent].end = end as u32;
        } else {
            self.extents.truncate(open.extent);
        }
        if open.may_repeat && self.has_repeat(open.keys) {
            return Err((open.start, "a repeated key"));
        }
        self.keys.truncate(open.keys);
        Ok(())
    }

    #[inline(never)]
    fn has_repeat(&self, first: usize) -> bool {
        let raw = |key: &Range<u32>| &self.text[key.start as usize..key.end as usize];
        let keys = &self.keys[first..];
        if keys.len() <= FEW_KEYS && !keys.iter().any(|key| raw(key).contains('\\')) {
            let is_same = |a: &Range<u32>, b: &Range<u32>| a.len() == b.len() && raw(a) == raw(b);
            return (1..keys.len())
                .any(|at| keys[..at].iter().any(|earlier| is_same(earlier, &keys[at])));
        }
        let decode = |key: &'a str| {
            if !key.contains('\\') {
                return Cow::Borrowed(key);
            }
            let mut plain = String::new();
            unescape(key, &mut plain);
            Cow::Owned(plain)
        };
        keys.iter().map(raw).map(decode).collect::<FxHashSet<_>>().len() < keys.len()
    }

    fn run(&mut self) -> Result<(), Fault> {
        let text = self.text.as_bytes();
        let mut at = skip_space(text, 0);
        loop {
            let word =
                |word: &str| text[at..].starts_with(word.as_bytes()).then_some(at + word.len());
            let word = |expected: &str| word(expected).ok_or((at, "expected a value"));
            at = match text.get(at) {
                Some(b'"') => self.string(at)?.0,
                Some(&opener @ (b'{' | b'[')) => {
                    if self.open.len() == limits::JSON_NESTING {
                        return Err((at, "more than 10000 levels of nesting"));
                    }
                    let (closer, inside) = (opener + 2, skip_space(text, at + 1));
                    self.open.push(Open {
                        start: at,
                        closer,
                        extent: self.extents.len(),
                        keys: self.keys.len(),
                        seen: 0,
                        may_repeat: false,
                    });
                    self.extents.push(Extent { start: at as u32, end: 0 });
                    if text.get(inside) != Some(&closer) {
                        at = if opener == b'{' { self.key(inside)? } else { inside };
                        continue;
                    }
                    inside
                }
                Some(b't') => word("true")?,
                Some(b'f') => word("false")?,
                Some(b'n') => word("null")?,
                _ => self.number(at)?,
            };
            // After a value: close containers until a comma asks for another.
            loop {
                at = skip_space(text, at);
                let Some(&Open { closer, .. }) = self.open.last() else {
                    return if at == text.len() {
                        Ok(())
                    } else {
                        Err((at, "text after the value"))
                    };
                };
                match text.get(at) {
                    Some(b',') => {
                        at = skip_space(text, at + 1);
                        at = if closer == b'}' { self.key(at)? } else { at };
                        break;
                    }
                    Some(&byte) if byte == closer => at += 1,
                    _ => return Err((at, "expected a comma or a closing bracket")),
                }
                self.close(at)?;
            }
        }
    }
}

/// The extents of the text's larger containers, in order of their starts.
pub fn validate(text: &str, rules: Rules) -> Result<Vec<Extent>, Fault> {
    if text.len() > u32::MAX as usize {
        return Err((0, "a text of more than 4 GiB"));
    }
    let mut validator =
        Validator { text, rules, open: Vec::new(), extents: Vec::new(), keys: Vec::new() };
    validator.run().map_err(|fault| {
        // UTF-16 has a zero byte in its first character, which may follow a byte-order mark.
        let zero = text.char_indices().take(4).find(|&(_, character)| character == '\0');
        zero.map_or(fault, |(at, _)| (at, "a zero byte (is the text UTF-16?)"))
    })?;
    Ok(validator.extents)
}
