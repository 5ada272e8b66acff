//! Scalars that start with `|` or `>`.

use std::iter::repeat_n;

use super::cursor::{Cursor, END, fold};

/// `min_column` is one more than the column of the enclosing block, or 0 outside any.
pub fn read(cursor: &mut Cursor, min_column: usize) -> Option<String> {
    let folded = cursor.peek() == b'>';
    let Header { chomping, step } = header(cursor)?;
    let mut indent = step.map(|step| min_column.saturating_sub(1) + step);
    let mut least_indent = min_column.max(1);

    let mut text = String::new();
    // Empty lines since the last line of text, and whether that line may be folded.
    let mut empty_lines = 0;
    let mut previous = None;
    while cursor.at + 1 < cursor.text.len() {
        cursor.start_line(cursor.at + 1);
        let column = cursor.column();
        least_indent = least_indent.max(column);
        if matches!(cursor.peek(), b'\n' | END) && indent.is_none_or(|indent| column <= indent) {
            empty_lines += 1;
            continue;
        }
        if cursor.peek() == b'\t' && indent.is_none_or(|indent| column < indent) {
            return None;
        }
        let indent = *indent.get_or_insert(least_indent);
        if column < indent {
            break;
        }
        cursor.at = cursor.line_end();
        let line = &cursor.text[cursor.line + indent..cursor.at];
        let foldable = folded && !line.starts_with([' ', '\t']);
        match previous.replace(foldable) {
            Some(true) if foldable => fold(&mut text, empty_lines + 1),
            Some(_) => text.extend(repeat_n('\n', empty_lines + 1)),
            None => text.extend(repeat_n('\n', empty_lines)),
        }
        text.push_str(line);
        empty_lines = 0;
    }
    let last_break = usize::from(previous.is_some());
    let breaks = match chomping {
        Some(b'-') => 0,
        Some(_) => last_break + empty_lines,
        None => last_break,
    };
    text.extend(repeat_n('\n', breaks));
    Some(text)
}

struct Header {
    chomping: Option<u8>,
    step: Option<usize>,
}

/// Leaves the cursor at the end of the line.
fn header(cursor: &mut Cursor) -> Option<Header> {
    let (mut chomping, mut step) = (None, None);
    loop {
        cursor.at += 1;
        match cursor.peek() {
            sign @ (b'+' | b'-') if chomping.is_none() => chomping = Some(sign),
            digit @ b'1'..=b'9' if step.is_none() => step = Some(usize::from(digit - b'0')),
            _ => break,
        }
    }
    cursor.skip_spaces();
    if cursor.peek() == b'#' {
        cursor.at = cursor.line_end();
    }
    matches!(cursor.peek(), b'\n' | END).then_some(Header { chomping, step })
}
