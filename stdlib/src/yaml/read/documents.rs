//! How each tool finds the documents of a text.

use std::ops::Range;

use memchr::memmem;

use super::anchors::Anchors;
use super::cursor::{Cursor, END};
use super::reader::Reader;
use super::{Dialect, Parsed, Tree, directives, fail};

const MARKER: &str = "---";

pub fn read<'a>(text: &'a str, rare_breaks: &[usize], dialect: Dialect) -> Parsed<Tree<'a>> {
    let mut reader = Reader::new(text, dialect);
    let pieces = match dialect {
        Dialect::GoJsonnet => cut_before_markers(text, rare_breaks),
        Dialect::Kubecfg => cut_out_separators(text, rare_breaks)?,
        Dialect::Tanka => {
            stream(&mut reader)?;
            return Ok(reader.builder.finish(true));
        }
    };
    let is_stream = dialect == Dialect::Kubecfg
        || pieces.len() > 1
        || (text.starts_with(MARKER) && markers(text, rare_breaks).next().is_some());
    for piece in pieces {
        start_piece(&mut reader, text, piece, dialect);
        lone_document(&mut reader)?;
    }
    Ok(reader.builder.finish(is_stream))
}

/// As kubectl reads a stream, except that it is a fault if kubectl would pass over some of the text.
pub fn read_entirely<'a>(text: &'a str, rare_breaks: &[usize]) -> Parsed<Tree<'a>> {
    let mut reader = Reader::new(text, Dialect::Kubecfg);
    for piece in cut_out_separators(text, rare_breaks)? {
        start_piece(&mut reader, text, piece, Dialect::Kubecfg);
        let cursor = &mut reader.cursor;
        cursor.skip_blank()?;
        if cursor.is_at_directive() {
            return fail(cursor.at, "kubectl reads no directives, so remove this line");
        }
        start_first_document(cursor)?;
        reader.root()?;
        let cursor = &mut reader.cursor;
        while cursor.eat_marker(b'.') {
            cursor.skip_blank()?;
        }
        if cursor.peek() != END {
            let at = cursor.at;
            reader.check_leftover()?;
            let cause = match rare_breaks.binary_search(&at.wrapping_sub(1)) {
                Ok(_) => "end the lines with a line feed, and not with a lone carriage return",
                Err(_) => "check the indentation, or start a new document with `---`",
            };
            return fail(at, format!("kubectl would ignore the text from here on; {cause}"));
        }
    }
    Ok(reader.builder.finish(true))
}

fn start_piece<'a>(reader: &mut Reader<'a>, text: &'a str, piece: Range<usize>, dialect: Dialect) {
    reader.cursor = Cursor::new(&text[..piece.end], piece.start, dialect);
    reader.anchors = Anchors::default();
}

/// The offsets of the lines that start a document for go-jsonnet.
fn markers(text: &str, rare_breaks: &[usize]) -> impl Iterator<Item = usize> {
    dashed_lines(text, rare_breaks).filter_map(|line| {
        let rest = &text.as_bytes()[line.start + MARKER.len()..line.end];
        matches!(rest, [] | [b'\n'] | [b' ' | b'\t', ..]).then_some(line.start)
    })
}

/// The lines that start with three dashes, each with its newline.
fn dashed_lines(text: &str, rare_breaks: &[usize]) -> impl Iterator<Item = Range<usize>> {
    let ends_line = |newline: &usize| rare_breaks.binary_search(newline).is_err();
    let later = memmem::find_iter(text.as_bytes(), b"\n---").filter(ends_line);
    let first = text.starts_with(MARKER).then_some(0);
    first.into_iter().chain(later.map(|newline| newline + 1)).map(move |start| {
        let mut newlines = text[start..].match_indices('\n').map(|(at, _)| start + at);
        start..newlines.find(ends_line).map_or(text.len(), |newline| newline + 1)
    })
}

/// Even a comment above the first marker is a document.
fn cut_before_markers(text: &str, rare_breaks: &[usize]) -> Vec<Range<usize>> {
    let mut start = 0;
    markers(text, rare_breaks)
        .filter(|&line| line > 0)
        .chain([text.len()])
        .map(|end| std::mem::replace(&mut start, end)..end)
        .collect()
}

/// A piece has at least one line, so a separator with nothing before it starts the next piece.
fn cut_out_separators(text: &str, rare_breaks: &[usize]) -> Parsed<Vec<Range<usize>>> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for line in dashed_lines(text, rare_breaks) {
        let rest = text[line.start + MARKER.len()..line.end].trim_start();
        if !rest.is_empty() && !rest.starts_with('#') {
            return fail(
                line.start,
                "Kubernetes allows only a comment after the `---` that starts a line",
            );
        }
        if line.start > start {
            pieces.push(start..line.start);
            start = line.end;
        }
    }
    if start < text.len() {
        pieces.push(start..text.len());
    }
    Ok(pieces)
}

/// Reads a piece that was cut from the text.
fn lone_document(reader: &mut Reader) -> Parsed {
    let cursor = &mut reader.cursor;
    cursor.skip_blank()?;
    if cursor.is_at_directive() {
        let message = "only Tanka's parseYaml reads directives; the others cut the text at `---`";
        return fail(cursor.at, message);
    }
    start_first_document(cursor)?;
    reader.root()?;
    reader.check_leftover()
}

/// The first document need not have a `---`.
fn start_first_document(cursor: &mut Cursor) -> Parsed {
    if !cursor.eat_marker(b'-') && cursor.is_at_marker() {
        return fail(cursor.at, "this `...` has no document to end");
    }
    Ok(())
}

/// Reads documents as YAML defines them, except that anchors last from one to the next.
fn stream(reader: &mut Reader) -> Parsed {
    reader.cursor.skip_blank()?;
    let mut is_first = true;
    while reader.cursor.peek() != END {
        let cursor = &mut reader.cursor;
        if std::mem::take(&mut is_first) && !cursor.is_at_directive() {
            start_first_document(cursor)?;
        } else {
            reader.handles = directives::read_all(cursor)?;
            if !cursor.eat_marker(b'-') {
                return if cursor.in_indentation {
                    cursor.expected("`---` to start a document")
                } else {
                    reader.stray_text()
                };
            }
        }
        reader.root()?;
        while reader.cursor.eat_marker(b'.') {
            reader.cursor.skip_blank()?;
        }
    }
    Ok(())
}
