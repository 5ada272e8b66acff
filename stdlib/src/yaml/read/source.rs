//! The text before parsing: its characters, line endings, documents and positions.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;

/// Drops a byte-order mark, makes every line end in `\n` and refuses control characters.
pub fn clean(text: &str) -> Result<Cow<'_, str>, String> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    // Without an early exit, this loop is vectorised.
    let suspect = text.bytes().fold(false, |found, byte| {
        found
            | (byte < b' ' && byte != b'\n' && byte != b'\t')
            | (byte == 0x7f)
            | (byte == 0xc2)
            | (byte == 0xef)
    });
    if !suspect {
        return Ok(text.into());
    }
    if let Some((offset, found)) = text.char_indices().find(|&(_, c)| is_forbidden(c)) {
        let hint = if found == '\0' { "; is the text UTF-16?" } else { "" };
        let message =
            format!("the control character U+{:04X} is not allowed{hint}", u32::from(found));
        return Err(describe(text, offset, &message));
    }
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    })
}

fn is_forbidden(c: char) -> bool {
    (c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}'))
        || matches!(c, '\u{fffe}' | '\u{ffff}')
}

pub fn starts_with_marker(text: &str) -> bool {
    matches!(text.as_bytes(), [b'-', b'-', b'-'] | [b'-', b'-', b'-', b' ' | b'\t' | b'\n', ..])
}

/// Whether the text has only blank lines, comments and directives.
pub fn is_preamble(text: &str) -> bool {
    text.lines().all(|line| {
        line.starts_with('%') || matches!(line.trim_start().bytes().next(), None | Some(b'#'))
    })
}

/// Cuts before each `---` line. As in go-jsonnet, even a comment above the first is a document.
pub fn documents(text: &str) -> Vec<Range<usize>> {
    let mut start = 0;
    memmem::find_iter(text.as_bytes(), b"\n---")
        .map(|newline| newline + 1)
        .filter(|&line| starts_with_marker(&text[line..]))
        .chain([text.len()])
        .map(|end| std::mem::replace(&mut start, end)..end)
        .collect()
}

/// The offset of a line, counted from 1, and a column, counted in characters from 0.
pub fn offset(text: &str, line: usize, column: usize) -> usize {
    let lines = text.split_inclusive('\n').take(line.saturating_sub(1));
    let start: usize = lines.map(str::len).sum();
    let found = text[start..].char_indices().nth(column);
    found.map_or(text.len(), |(offset, _)| start + offset)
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
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    format!("line {line}, column {column}: {message}")
}
