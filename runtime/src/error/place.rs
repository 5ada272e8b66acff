//! Places in source text.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{LineIndex, SourceText};

/// How much of a long line is kept on each side of a place's start.
const CONTEXT: usize = 200;

/// Both count from one. Columns count bytes, as in go-jsonnet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    pub file: Arc<str>,
    pub start: Position,
    /// Just past the last character.
    pub end: Position,
    /// Absent if an executable was built without the file's text.
    pub(super) excerpt: Option<Excerpt>,
}

/// The line where a place starts, and the part of it to mark.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Excerpt {
    pub text: Arc<str>,
    pub marked: Range<usize>,
    pub line: u32,
}

impl Place {
    pub fn new(file: &str, text: &[u8], span: Range<u32>) -> Place {
        Place::indexed(file, SourceText::Whole(text), span, &mut LineIndex::default())
    }

    /// One whose line is never shown.
    pub fn bare(file: Arc<str>, start: Position, end: Position) -> Place {
        Place { file, start, end, excerpt: None }
    }

    /// As much of the line as would be shown.
    pub fn line(&self) -> &str {
        self.excerpt.as_ref().map_or("", |excerpt| &excerpt.text)
    }

    /// `file:line:column`.
    pub fn beginning(&self) -> String {
        format!("{}:{}:{}", self.file, self.start.line, self.start.column)
    }

    /// As [`Place::new`], for one of many places in `text`.
    pub fn indexed(file: &str, text: SourceText, span: Range<u32>, lines: &mut LineIndex) -> Place {
        let [start, end] = [span.start, span.end].map(|end| lines.position(text, end as usize));
        let excerpt = match text {
            SourceText::Whole(text) => Some(Excerpt::new(text, span, lines)),
            SourceText::LineStarts(_) => None,
        };
        Place { file: file.into(), start, end, excerpt }
    }
}

impl Excerpt {
    fn new(text: &[u8], span: Range<u32>, lines: &mut LineIndex) -> Excerpt {
        let [start, end] = [span.start, span.end].map(|offset| text.len().min(offset as usize));
        // The end of a file is shown after its last word, not on an empty line.
        let start = if start == text.len() { text.trim_ascii_end().len() } else { start };
        let shown_at = lines.position(SourceText::Whole(text), start);
        let ahead = &text[start..text.len().min(start + CONTEXT)];
        let shown_end = start + memchr::memchr2(b'\n', b'\r', ahead).unwrap_or(ahead.len());
        let shown = start - (shown_at.column as usize - 1).min(CONTEXT)..shown_end;
        let mark_end = end.clamp(start, shown.end);
        let [before, marked, after] = [shown.start..start, start..mark_end, mark_end..shown.end]
            .map(|part| String::from_utf8_lossy(&text[part]));
        Excerpt {
            text: format!("{before}{marked}{after}").into(),
            marked: before.len()..before.len() + marked.len(),
            line: shown_at.line,
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Place { file, start, end, .. } = self;
        if start.line != end.line {
            write!(out, "{file}:({}:{})-({}:{})", start.line, start.column, end.line, end.column)
        } else if end.column > start.column + 1 {
            write!(out, "{file}:{}:{}-{}", start.line, start.column, end.column)
        } else {
            write!(out, "{file}:{}:{}", start.line, start.column)
        }
    }
}
