//! The three forms of string literal. Each scanner starts just after the opening delimiter.

use bumpalo::Bump;
use bumpalo::collections::String;
use memchr::{memchr, memchr2};

/// The string, and how many bytes it took up with its closing delimiter.
pub type Scanned<'a> = Result<(&'a str, usize), &'static str>;

const UNTERMINATED: &str = "this string has no closing quote";

pub fn escaped<'a, const QUOTE: u8>(text: &'a str, arena: &'a Bump) -> Scanned<'a> {
    let (mut out, mut at) = (String::new_in(arena), 0);
    loop {
        let stop = at + memchr2(QUOTE, b'\\', &text.as_bytes()[at..]).ok_or(UNTERMINATED)?;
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

fn code_unit(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("\\u")?.get(..4)?;
    u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

fn escape(text: &str) -> Result<(char, usize), &'static str> {
    let simple = match *text.as_bytes().get(1).ok_or(UNTERMINATED)? {
        byte @ (b'"' | b'\'' | b'\\' | b'/') => char::from(byte),
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'u' => {
            let first = code_unit(text)
                .ok_or("a \\u escape in this string needs four hexadecimal digits")?;
            if let Some(character) = char::from_u32(first.into()) {
                return Ok((character, 6));
            }
            let second =
                code_unit(&text[6..]).ok_or("a surrogate in this string lacks its second half")?;
            let pair = char::decode_utf16([first, second]).next().and_then(Result::ok);
            return Ok((pair.unwrap_or(char::REPLACEMENT_CHARACTER), 12));
        }
        _ => return Err("this string has an unknown escape sequence; write \\\\ for a backslash"),
    };
    Ok((simple, 2))
}

/// `@'...'`, where only a doubled quote is special.
pub fn verbatim<'a, const QUOTE: u8>(text: &'a str, arena: &'a Bump) -> Scanned<'a> {
    let (mut out, mut at) = (String::new_in(arena), 0);
    loop {
        let quote = at + memchr(QUOTE, &text.as_bytes()[at..]).ok_or(UNTERMINATED)?;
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
    const BLANKS: [char; 2] = [' ', '\t'];
    let after_marker = text.strip_prefix('-');
    let first_line = after_marker.unwrap_or(text).trim_start_matches([' ', '\t', '\r']);
    let mut rest =
        first_line.strip_prefix('\n').ok_or("a text block needs a new line after |||")?;
    let (mut out, mut indent) = (String::new_in(arena), None);
    loop {
        if let Some(blank) = ["\n", "\r\n"].into_iter().find(|blank| rest.starts_with(blank)) {
            out.push_str(blank);
            rest = &rest[blank.len()..];
            continue;
        }
        let indent =
            *indent.get_or_insert(&rest[..rest.len() - rest.trim_start_matches(BLANKS).len()]);
        if indent.is_empty() {
            return Err("the first line of a text block must be indented");
        }
        let Some(line) = rest.strip_prefix(indent) else { break };
        let length =
            memchr(b'\n', line.as_bytes()).ok_or("this text block has no closing |||")? + 1;
        out.push_str(&line[..length]);
        rest = &line[length..];
    }
    let unclosed = "this text block has a line that is indented less than its first, but is not the closing |||";
    let rest = rest.trim_start_matches(BLANKS).strip_prefix("|||").ok_or(unclosed)?;
    if after_marker.is_some() {
        out.pop();
    }
    Ok((out.into_bump_str(), text.len() - rest.len()))
}
