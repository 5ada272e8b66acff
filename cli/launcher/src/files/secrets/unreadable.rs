//! Masks text whose structure is unknown: a merge conflict, a template, or another format.
//!
//! Nothing says where a Secret ends there, so every value is hidden unless it is known to be public.

use std::collections::HashSet;
use std::ops::Range;

use memchr::memmem::{find, find_iter};

/// Whether the text seems to hold a Secret with values, however it is quoted or escaped.
pub fn mentions_secret(text: &[u8]) -> bool {
    if text.len() < "stringData".len() {
        return false;
    }
    // Without its zeros, UTF-16 reads as ASCII.
    let text: Vec<_> = text.iter().filter(|&&byte| byte != 0).map(u8::to_ascii_lowercase).collect();
    let after = |word: &'static str| {
        find_iter(&text, word).map(|at| (&text[..at], &text[at + word.len()..])).collect::<Vec<_>>()
    };
    let ends_word = |rest: &[u8]| !rest.first().is_some_and(u8::is_ascii_alphanumeric);
    let has_kind = after("kind").into_iter().any(|(_, rest)| {
        let value = skip(rest, |byte| !byte.is_ascii_alphanumeric());
        let value = value.strip_prefix(b"str ").unwrap_or(value);
        let rest = value.strip_prefix(b"secretlist").or_else(|| value.strip_prefix(b"secret"));
        rest.is_some_and(ends_word)
    });
    // Keys are sorted, so text that was cut short has its values and not yet its kind.
    let is_cut_short = find(&text, b"apiversion").is_some() && find(&text, b"kind").is_none();
    after("data").into_iter().any(|(before, rest)| {
        let is_key =
            matches!(skip(rest, |byte| b"\\\"' ".contains(&byte)), [b':' | b'=' | b']', ..]);
        !before.ends_with(b"meta")
            && (has_kind && ends_word(rest)
                || is_key && (is_cut_short || before.ends_with(b"string")))
    })
}

fn skip(text: &[u8], is_skipped: impl Fn(u8) -> bool) -> &[u8] {
    &text[text.iter().take_while(|&&byte| is_skipped(byte)).count()..]
}

/// The parts of `document` to hide. `public` holds the lines that the other side shows anyway.
pub fn hidden(text: &[u8], document: Range<usize>, public: &HashSet<&[u8]>) -> Vec<Range<usize>> {
    let mut hidden: Vec<Range<usize>> = Vec::new();
    // Lines that are indented further than this key belong to its value, whatever they look like.
    let mut open_key = None;
    let (mut next, mut follows_hidden) = (document.start, false);
    for line in text[document].split_inclusive(|&byte| byte == b'\n') {
        let start = next;
        next += line.len();
        let line = line.trim_ascii_end();
        if is_structure(line) {
            follows_hidden &= line.is_empty();
            continue;
        }
        let indent = line.len() - line.trim_ascii_start().len();
        let is_continuation = open_key.is_some_and(|column| indent > column);
        let mut value = &line[indent..];
        if !is_continuation && is_table_header(value) {
            (open_key, follows_hidden) = (None, false);
            continue;
        }
        let item = value.strip_prefix(b"- ").unwrap_or(value);
        if let Some(rest) = after_key(item).filter(|_| !is_continuation) {
            value = rest;
            open_key = (!is_brackets(value)).then_some(line.len() - item.len());
        }
        let end = start + line.len();
        let is_hidden = !is_brackets(value) && !public.contains(line);
        match hidden.last_mut() {
            Some(last) if is_continuation && follows_hidden => {
                last.end = end;
                continue;
            }
            _ if is_hidden => hidden.push(end - value.len()..end),
            _ => {}
        }
        follows_hidden = is_hidden;
    }
    hidden
}

fn is_brackets(text: &[u8]) -> bool {
    text.iter().all(|byte| b"{}[], \t".contains(byte))
}

/// Brackets alone, or one of Git's conflict markers.
fn is_structure(line: &[u8]) -> bool {
    is_brackets(line)
        || line == b"======="
        || [b"<<<<<<< ", b">>>>>>> ", b"||||||| "].iter().any(|marker| line.starts_with(*marker))
}

fn is_in_key(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._/".contains(&byte)
}

/// As in TOML and INI.
fn is_table_header(line: &[u8]) -> bool {
    line.strip_prefix(b"[").is_some_and(|name| skip(name, is_in_key) == b"]")
}

/// The value in `key: value`, `"key": value` or `key = value`.
fn after_key(line: &[u8]) -> Option<&[u8]> {
    let rest = match line {
        [b'"', quoted @ ..] => skip(quoted, is_in_key).strip_prefix(b"\"")?,
        _ => skip(line, is_in_key),
    };
    match rest {
        [b':'] => Some(b""),
        [b':', b' ', value @ ..] | [b' ', b'=', b' ', value @ ..] => Some(value),
        _ => None,
    }
}
