//! The three forms of string literal. Each scanner starts just after the opening delimiter.

use bumpalo::Bump;
use bumpalo::collections::String;
use memchr::{memchr, memchr2};

/// The string, and how many bytes it took up with its closing delimiter.
pub type Scanned<'a> = Result<(&'a str, usize), Flaw<'a>>;

pub enum Flaw<'a> {
    /// Nothing closes the literal, so only its opening can be shown.
    Unclosed(&'static str),
    /// The faulty part of the literal, which is a slice of the scanned text.
    At(&'a str, &'static str),
}

const UNCLOSED_STRING: Flaw = Flaw::Unclosed("this string has no closing quote");
const UNCLOSED_BLOCK: Flaw = Flaw::Unclosed("this text block has no closing |||");
const BLANKS: [char; 2] = [' ', '\t'];

pub fn escaped<'a, const QUOTE: u8>(text: &'a str, arena: &'a Bump) -> Scanned<'a> {
    let (mut out, mut at) = (String::new_in(arena), 0);
    loop {
        let stop = at + memchr2(QUOTE, b'\\', &text.as_bytes()[at..]).ok_or(UNCLOSED_STRING)?;
        let is_end = text.as_bytes()[stop] == QUOTE;
        if is_end && at == 0 {
            return Ok((&text[..stop], stop + 1));
        }
        out.push_str(&text[at..stop]);
        if is_end {
            return Ok((out.into_bump_str(), stop + 1));
        }
        let (character, length) = escape(&text[stop..])?;
        out.push(character);
        at = stop + length;
    }
}

/// `text` starts with a backslash. Returns the character and the length of its escape.
fn escape(text: &str) -> Result<(char, usize), Flaw<'_>> {
    let simple = match text[1..].chars().next().ok_or(UNCLOSED_STRING)? {
        itself @ ('"' | '\'' | '\\' | '/') => itself,
        'b' => '\u{8}',
        'f' => '\u{c}',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'u' => return unicode_escape(text),
        unknown => {
            let shown = if matches!(unknown, '\r' | '\n') { 1 } else { 1 + unknown.len_utf8() };
            let message = "this string has an unknown escape sequence; write \\\\ for a backslash";
            return Err(Flaw::At(&text[..shown], message));
        }
    };
    Ok((simple, 2))
}

fn unicode_escape(text: &str) -> Result<(char, usize), Flaw<'_>> {
    let first = code_unit(text)?;
    if let Some(character) = char::from_u32(first.into()) {
        return Ok((character, 6));
    }
    let (surrogate, rest) = text.split_at(6);
    if !rest.starts_with("\\u") {
        return Err(Flaw::At(surrogate, "a surrogate in this string lacks its second half"));
    }
    let pair = char::decode_utf16([first, code_unit(rest)?]).next().and_then(Result::ok);
    Ok((pair.unwrap_or(char::REPLACEMENT_CHARACTER), 12))
}

/// `text` starts with `\u`.
fn code_unit(text: &str) -> Result<u16, Flaw<'_>> {
    let digits = text.bytes().skip(2).take(4).take_while(u8::is_ascii_hexdigit).count();
    let written = &text[..2 + digits];
    u16::from_str_radix(&written[2..], 16)
        .ok()
        .filter(|_| digits == 4)
        .ok_or(Flaw::At(written, "a \\u escape in this string needs four hexadecimal digits"))
}

/// `@'...'`, where only a doubled quote is special.
pub fn verbatim<'a, const QUOTE: u8>(text: &'a str, arena: &'a Bump) -> Scanned<'a> {
    let (mut out, mut at) = (String::new_in(arena), 0);
    loop {
        let quote = at + memchr(QUOTE, &text.as_bytes()[at..]).ok_or(UNCLOSED_STRING)?;
        if text.as_bytes().get(quote + 1) != Some(&QUOTE) {
            out.push_str(&text[at..quote]);
            return Ok((out.into_bump_str(), quote + 1));
        }
        out.push_str(&text[at..=quote]);
        at = quote + 2;
    }
}

/// `|||`. Line endings are kept as they are, so a CRLF file gives CRLF text, as in go-jsonnet.
pub fn text_block<'a>(text: &'a str, arena: &'a Bump) -> Scanned<'a> {
    let after_marker = text.strip_prefix('-');
    let first_line = after_marker.unwrap_or(text).trim_start_matches([' ', '\t', '\r']);
    let mut rest = (first_line.strip_prefix('\n'))
        .ok_or_else(|| bad_line(first_line, "a text block needs a new line after |||"))?;
    let (mut out, mut indent) = (String::new_in(arena), None);
    let indent = loop {
        if let Some(blank) = ["\n", "\r\n"].into_iter().find(|blank| rest.starts_with(blank)) {
            out.push_str(blank);
            rest = &rest[blank.len()..];
            continue;
        }
        let indent = *indent.get_or_insert_with(|| indentation(rest));
        if indent.is_empty() {
            return Err(bad_line(rest, "the first line of a text block must be indented"));
        }
        let Some(line) = rest.strip_prefix(indent) else { break indent };
        let length = memchr(b'\n', line.as_bytes()).ok_or(UNCLOSED_BLOCK)? + 1;
        out.push_str(&line[..length]);
        rest = &line[length..];
    };
    let rest = (rest.trim_start_matches(BLANKS).strip_prefix("|||"))
        .ok_or_else(|| badly_indented(rest, indent))?;
    if after_marker.is_some() {
        out.pop();
    }
    Ok((out.into_bump_str(), text.len() - rest.len()))
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(BLANKS).len()]
}

/// `rest` starts with a line that lacks the block's `indent`.
fn badly_indented<'a>(rest: &'a str, indent: &str) -> Flaw<'a> {
    let message = if indent.starts_with(indentation(rest)) {
        "this text block has a line that is indented less than its first, but is not the closing |||"
    } else {
        "this text block has a line whose indentation differs from its first in tabs and spaces"
    };
    bad_line(rest, message)
}

/// Blames the first line of `rest`, or the block as a whole if the file ends there.
fn bad_line<'a>(rest: &'a str, message: &'static str) -> Flaw<'a> {
    if rest.trim_ascii().is_empty() {
        return UNCLOSED_BLOCK;
    }
    let line = &rest[..memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len())];
    let words = line.trim_matches(BLANKS);
    Flaw::At(if words.is_empty() { line } else { words }, message)
}
