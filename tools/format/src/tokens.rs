//! Turns the lexemes into tokens that each carry the gap before them.

use bumpalo::Bump;
use jitsonnet_syntax::{Diagnostic, Lexeme, LexemeKind, lexemes};

use crate::gap::{Gap, Piece, Position, attach};

const BLANKS: [char; 3] = [' ', '\t', '\r'];
const TAB_WIDTH: u32 = 8;

#[derive(Clone, Copy, Default)]
pub struct Token<'a> {
    pub gap: Gap<'a>,
    /// As it is written, so a string never looks like punctuation.
    pub text: &'a str,
    pub start: u32,
    /// For an opening bracket of any kind, the position of the token that closes it.
    pub closer: u32,
}

impl<'a> Token<'a> {
    /// One that the source does not have.
    pub fn new(text: &'a str) -> Token<'a> {
        Token { text, ..Token::default() }
    }
}

/// The last token is empty, and carries the comments that end the file.
pub fn read<'a>(
    text: &'a str,
    max_blank_lines: u32,
    arena: &'a Bump,
) -> Result<Vec<Token<'a>>, Diagnostic> {
    let lexemes = lexemes(text, arena)?;
    let max_blank_lines = if max_blank_lines == 0 { u32::MAX } else { max_blank_lines };
    let reader = GapReader { text, max_blank_lines, arena };
    let (mut tokens, mut open) = (Vec::<Token>::with_capacity(lexemes.len() + 1), Vec::new());
    let mut gap_start = 0;
    for (position, lexeme) in lexemes.iter().enumerate() {
        if !matches!(lexeme.kind, LexemeKind::Token(_)) {
            continue;
        }
        match lexeme.spelling.as_bytes() {
            [b'(' | b'[' | b'{'] => open.push(tokens.len()),
            [b')' | b']' | b'}'] => {
                if let Some(opener) = open.pop() {
                    tokens[opener].closer = tokens.len() as u32;
                }
            }
            _ => {}
        }
        let gap = reader.gap(&lexemes[gap_start..position]);
        tokens.push(Token { gap, start: lexeme.span.start, ..Token::new(lexeme.spelling) });
        gap_start = position + 1;
    }
    let gap = reader.gap(&lexemes[gap_start..]);
    tokens.push(Token { gap, start: text.len() as u32, ..Token::default() });
    tokens[0].gap = tokens[0].gap.without_opening_breaks();
    Ok(tokens)
}

struct GapReader<'a> {
    text: &'a str,
    max_blank_lines: u32,
    arena: &'a Bump,
}

impl<'a> GapReader<'a> {
    fn gap(&self, trivia: &[Lexeme<'a>]) -> Gap<'a> {
        if matches!(trivia, [] | [Lexeme { spelling: " ", .. }]) {
            return Gap::default();
        }
        let mut pieces = bumpalo::collections::Vec::with_capacity_in(1, self.arena);
        // Whether the latest piece is a comment that has ended its line already.
        let mut has_ended_line = false;
        for &Lexeme { kind, spelling, span } in trivia {
            let before = &self.text[..span.start as usize];
            match kind {
                LexemeKind::LineComment => {
                    let code = before.trim_end_matches(BLANKS);
                    let position = match code.is_empty() || code.ends_with('\n') {
                        true => Position::OwnLines,
                        false => Position::EndOfLine,
                    };
                    pieces.push(Piece::new(position, spelling.trim_end_matches(BLANKS)));
                    has_ended_line = true;
                }
                LexemeKind::BlockComment if spelling.contains('\n') => {
                    let column = before.bytes().rev().take_while(|&byte| byte != b'\n').count();
                    let comment = self.unindented(spelling, column);
                    let piece = Piece::new(Position::OwnLines, comment);
                    let after = &self.text[span.end as usize..];
                    attach(&mut pieces, self.before_whitespace(piece, after).unwrap_or(piece));
                    has_ended_line = true;
                }
                LexemeKind::BlockComment => {
                    pieces.push(Piece::new(Position::WithinLine, spelling));
                    has_ended_line = false;
                }
                _ => match pieces.last_mut().filter(|_| has_ended_line) {
                    Some(last) => *last = self.before_whitespace(*last, spelling).unwrap_or(*last),
                    None => pieces.extend(self.before_whitespace(Piece::BREAK, spelling)),
                },
            }
        }
        Gap(pieces.into_bump_slice())
    }

    /// Gives `piece` the blank lines and the indentation that `text` starts with, if it breaks the line.
    fn before_whitespace(&self, piece: Piece<'a>, text: &str) -> Option<Piece<'a>> {
        let (mut breaks, mut indent) = (0u32, 0);
        for byte in text.bytes() {
            match byte {
                b'\n' => (breaks, indent) = (breaks + 1, 0),
                b' ' => indent += 1,
                b'\t' => indent += TAB_WIDTH,
                b'\r' => {}
                _ => break,
            }
        }
        let written = breaks.checked_sub(1)?;
        let blank_lines = written.min(self.max_blank_lines);
        Some(Piece { blank_lines, surplus_lines: written - blank_lines, indent, ..piece })
    }

    /// The lines of a comment that starts at `column`, as they would be if it started at the edge.
    fn unindented(&self, comment: &str, column: usize) -> &'a str {
        let mut lines = bumpalo::collections::String::with_capacity_in(comment.len(), self.arena);
        for line in comment.split('\n') {
            let indent = line.len() - line.trim_start_matches(BLANKS).len();
            lines.push_str(line[indent.min(column)..].trim_end_matches(BLANKS));
            lines.push('\n');
        }
        lines.pop();
        lines.into_bump_str()
    }
}
