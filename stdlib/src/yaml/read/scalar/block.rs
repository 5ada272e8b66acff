//! Scalars that start with `|` or `>`.

use super::{fold, push_breaks};
use crate::yaml::read::cursor::{Cursor, END, TAB_IN_INDENTATION, is_break};
use crate::yaml::read::{Dialect, Parsed, fail};

/// `min_column` is one more than the column of the enclosing block, or 0 outside any.
pub fn read(cursor: &mut Cursor, min_column: usize) -> Parsed<String> {
    let Header { is_folded, ending, step } = header(cursor)?;
    let mut indent = step.map(|step| min_column.saturating_sub(1) + step);
    let mut least_indent = min_column.max(1);

    let mut text = String::new();
    // Where the last line of text ended, and whether it may be folded.
    let mut gap_start = cursor.text.len().min(cursor.at + 1);
    let mut previous = None;
    while is_break(cursor.peek()) {
        cursor.next_line();
        let column = cursor.column();
        least_indent = least_indent.max(column);
        let is_empty = is_break(cursor.peek()) || cursor.peek() == END;
        if is_empty && indent.is_none_or(|indent| column <= indent) {
            continue;
        }
        if cursor.peek() == b'\t' && indent.is_none_or(|indent| column < indent) {
            return fail(cursor.at, TAB_IN_INDENTATION);
        }
        let indent = *indent.get_or_insert(least_indent);
        if column < indent {
            break;
        }
        cursor.skip_to_line_end();
        let gap = &cursor.text[gap_start..cursor.line];
        let line = &cursor.text[cursor.line + indent..cursor.at];
        let may_fold = is_folded && !line.starts_with([' ', '\t']);
        if previous.replace(may_fold) == Some(true) && may_fold {
            fold(&mut text, gap);
        } else {
            push_breaks(&mut text, gap);
        }
        text.push_str(line);
        gap_start = cursor.at;
    }
    cursor.in_indentation = true;

    let gap = &cursor.text[gap_start..cursor.at];
    // The tools that cut the text into documents also end its last line.
    let is_unended = cursor.peek() == END && !cursor.text.ends_with('\n');
    let supplied = if is_unended && cursor.dialect != Dialect::Tanka { "\n" } else { "" };
    match ending {
        Ending::OneBreak if previous.is_some() => {
            push_breaks(&mut text, gap.get(..1).unwrap_or(supplied));
        }
        Ending::AllBreaks if previous.is_some() || !gap.is_empty() => {
            push_breaks(&mut text, gap);
            text.push_str(supplied);
        }
        _ => {}
    }
    Ok(text)
}

struct Header {
    is_folded: bool,
    ending: Ending,
    /// How much deeper than the enclosing block the text is indented, if that is stated.
    step: Option<usize>,
}

/// Which of the line breaks after the text belong to it.
#[derive(PartialEq)]
enum Ending {
    NoBreak,
    OneBreak,
    AllBreaks,
}

/// Leaves the cursor at the end of the line.
fn header(cursor: &mut Cursor) -> Parsed<Header> {
    let is_folded = cursor.peek() == b'>';
    let (mut ending, mut step) = (Ending::OneBreak, None);
    loop {
        cursor.at += 1;
        match cursor.peek() {
            b'-' if ending == Ending::OneBreak => ending = Ending::NoBreak,
            b'+' if ending == Ending::OneBreak => ending = Ending::AllBreaks,
            digit @ b'1'..=b'9' if step.is_none() => step = Some(usize::from(digit - b'0')),
            _ => break,
        }
    }
    cursor.skip_spaces_and_tabs();
    if !cursor.is_at_line_end() {
        return cursor.expected("the text of a `|` or `>` to start on the next line");
    }
    cursor.skip_to_line_end();
    Ok(Header { is_folded, ending, step })
}
