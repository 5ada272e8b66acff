//! The text before parsing: its characters, line endings and positions.

use std::borrow::Cow;

use super::Dialect;
use super::cursor::{BYTE_ORDER_MARK, LINE_SEPARATOR, PARAGRAPH_SEPARATOR};

pub struct Cleaned<'a> {
    pub text: Cow<'a, str>,
    /// The offsets of the newlines that stand for a lone `\r` or U+0085. These end a line for
    /// go-yaml, but not for the code that cuts the text into documents.
    pub rare_breaks: Vec<usize>,
}

/// Refuses control characters, and makes every line break one byte.
pub fn clean(text: &str, dialect: Dialect) -> Result<Cleaned<'_>, String> {
    let (mut cleaned, mut copied, mut rare_breaks) = (String::new(), 0, Vec::new());
    for offset in suspects(text) {
        if offset < copied {
            continue;
        }
        let rest = &text[offset..];
        let (len, line_break) = match rest.chars().next().unwrap_or_default() {
            '\r' if rest.starts_with("\r\n") => (2, b'\n'),
            // The code that cuts the text into documents takes one `\r` off, and go-yaml another.
            '\r' if rest.starts_with("\r\r\n")
                && dialect != Dialect::Tanka
                && !ends_with_marker(&text[..offset]) =>
            {
                (3, b'\n')
            }
            found @ ('\r' | '\u{85}') => (found.len_utf8(), b'\n'),
            found @ '\u{2028}' => (found.len_utf8(), LINE_SEPARATOR),
            found @ '\u{2029}' => (found.len_utf8(), PARAGRAPH_SEPARATOR),
            found if found.is_control() || matches!(found, '\u{fffe}' | '\u{ffff}') => {
                let hint = if found == '\0' { "; is the text UTF-16?" } else { "" };
                let code = u32::from(found);
                let message = format!("the control character U+{code:04X} is not allowed{hint}");
                return Err(describe(text, offset, &message));
            }
            _ => continue,
        };
        cleaned.push_str(&text[copied..offset]);
        if line_break == b'\n' && !rest[..len].ends_with('\n') {
            rare_breaks.push(cleaned.len());
        }
        cleaned.push(line_break.into());
        copied = offset + len;
    }
    // The code that cuts the text takes such a last line for unended, and ends it.
    if dialect != Dialect::Tanka && text.ends_with(['\u{85}', '\u{2028}', '\u{2029}']) {
        cleaned.push('\n');
    }
    let text = if copied == 0 { text.into() } else { (cleaned + &text[copied..]).into() };
    Ok(Cleaned { text, rare_breaks })
}

/// After a marker, the `\r` that is left hides it from go-jsonnet, so it must stay a break.
fn ends_with_marker(text: &str) -> bool {
    text == "---" || text.ends_with("\n---")
}

/// The offsets of the characters that, by their first byte, `clean` may have to act on.
fn suspects(text: &str) -> impl Iterator<Item = usize> {
    const CHUNK: usize = 64;
    let is_suspect = |byte: u8| {
        (byte < b' ' && byte != b'\n' && byte != b'\t')
            | (byte == 0x7f)
            | (byte == 0xc2)
            | (byte == 0xe2)
            | (byte == 0xef)
    };
    let chunks = (0..).step_by(CHUNK).zip(text.as_bytes().chunks(CHUNK));
    chunks
        // Without an early exit, this loop is vectorised.
        .filter(move |(_, chunk)| chunk.iter().fold(false, |any, &byte| any | is_suspect(byte)))
        .flat_map(|(start, chunk)| (start..).zip(chunk))
        .filter_map(move |(offset, &byte)| is_suspect(byte).then_some(offset))
}

/// A no-break space after a key's colon makes the line plain text, which may fail only on the next.
pub fn space_hint(text: &str, offset: usize) -> String {
    let last = text[..text.floor_char_boundary(offset)].matches('\n').count() + 1;
    let has_content = |line: &str| !matches!(line.trim_start().bytes().next(), None | Some(b'#'));
    let lines: Vec<_> =
        (1..=last).zip(text.lines()).filter(|(_, line)| has_content(line)).collect();
    let is_suspect =
        |line: &str| line.find(":\u{a0}").is_some_and(|colon| !line[..colon].contains(": "));
    let found = lines.iter().rev().take(2).find(|(_, line)| is_suspect(line));
    found.map_or_else(String::new, |(number, _)| {
        format!("; line {number} has a no-break space (U+00A0) after its colon")
    })
}

pub fn describe(text: &str, offset: usize, message: &str) -> String {
    let before = &text[..text.floor_char_boundary(offset)];
    let before = before.trim_start_matches(BYTE_ORDER_MARK);
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    format!("line {line}, column {column}: {message}")
}
