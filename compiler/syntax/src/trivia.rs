//! The text as tokens and all that lies between them, for tools that must lose nothing.
//!
//! The lexer skips comments and whitespace, so that compiling pays nothing for them. They are
//! recovered here from the gaps between its tokens.

use bumpalo::Bump;

use crate::Diagnostic;
use crate::ast::Span;
use crate::lexer::{self, Token};

/// A token, a comment or a run of whitespace.
#[derive(Clone, Copy, Debug)]
pub struct Lexeme<'a> {
    pub kind: LexemeKind<'a>,
    pub span: Span,
    /// Exactly as it is written, with any quotes, escapes and comment marks.
    pub spelling: &'a str,
}

#[derive(Clone, Copy, Debug)]
pub enum LexemeKind<'a> {
    Token(Token<'a>),
    Whitespace,
    /// From `#` or `//` up to the next LF, and so with the CR of a CRLF.
    LineComment,
    BlockComment,
}

/// The spellings of the lexemes, joined in order, are `text`.
pub fn lexemes<'a>(text: &'a str, arena: &'a Bump) -> Result<Vec<Lexeme<'a>>, Diagnostic> {
    let (mut lexemes, mut gap_start) = (Vec::new(), 0);
    for token in lexer::tokens(text, arena) {
        let (start, token, end) = token.map_err(|diagnostic| *diagnostic)?;
        lexemes.extend(trivia(text, Span { start: gap_start, end: start }));
        let span = Span { start, end };
        lexemes.push(Lexeme { kind: LexemeKind::Token(token), span, spelling: span.of(text) });
        gap_start = end;
    }
    lexemes.extend(trivia(text, Span { start: gap_start, end: text.len() as u32 }));
    Ok(lexemes)
}

/// The comments and whitespace that make up `gap`, which the lexer has skipped.
fn trivia(text: &str, mut gap: Span) -> impl Iterator<Item = Lexeme<'_>> {
    std::iter::from_fn(move || {
        let rest = gap.of(text);
        let (kind, length) = match rest.as_bytes() {
            [] => return None,
            [b'/', b'*', ..] => (LexemeKind::BlockComment, lexer::comment_length(rest)?),
            [b'/' | b'#', ..] => (LexemeKind::LineComment, lexer::comment_length(rest)?),
            _ => (LexemeKind::Whitespace, rest.find(['/', '#']).unwrap_or(rest.len())),
        };
        let span = Span { start: gap.start, end: gap.start + length as u32 };
        gap.start = span.end;
        Some(Lexeme { kind, span, spelling: span.of(text) })
    })
}

/// Looks after the last token, which ends at `from`, for a line comment that ran past a lone CR.
/// As in go-jsonnet, only LF ends one.
pub fn runaway_comment(text: &str, from: u32) -> Option<Diagnostic> {
    let mut comments = trivia(text, Span { start: from, end: text.len() as u32 })
        .filter(|lexeme| matches!(lexeme.kind, LexemeKind::LineComment));
    comments.find_map(|Lexeme { span, spelling, .. }| {
        let end = span.start + spelling.trim_ascii_end().find('\r')? as u32;
        let message = "this comment swallows the lines after it, because they end in CR alone; \
                       save the file with LF or CRLF line ends";
        Some(Diagnostic::new(Span { end, ..span }, message))
    })
}
