//! The comments and line breaks between two tokens. Spaces within a line are not kept.

use bumpalo::Bump;
use bumpalo::collections::Vec;

/// A comment, a line break, or a comment and the break after it.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub position: Position,
    /// Empty for a bare line break.
    pub comment: &'a str,
    /// How many follow the break.
    pub blank_lines: u32,
    /// How many more the source had than the options allow.
    pub surplus_lines: u32,
    /// That of the next line in the source.
    pub indent: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    /// A `/* */` that the line goes on after.
    WithinLine,
    /// It ends the line that is under way.
    EndOfLine,
    /// A comment that has one or more lines to itself.
    OwnLines,
}

impl<'a> Piece<'a> {
    pub const BREAK: Piece<'static> = Piece::new(Position::EndOfLine, "");

    pub const fn new(position: Position, comment: &'a str) -> Piece<'a> {
        Piece { position, comment, blank_lines: 0, surplus_lines: 0, indent: 0 }
    }

    pub fn breaks(&self) -> bool {
        self.position != Position::WithinLine
    }
}

#[derive(Clone, Copy, Default)]
pub struct Gap<'a>(pub &'a [Piece<'a>]);

impl<'a> Gap<'a> {
    pub fn breaks(self) -> bool {
        self.0.iter().any(Piece::breaks)
    }

    pub fn starts_with_break(self) -> bool {
        self.0.first().is_some_and(Piece::breaks)
    }

    fn ends_with_break(self) -> bool {
        self.0.last().is_some_and(Piece::breaks)
    }

    pub fn has_comment(self) -> bool {
        self.0.iter().any(|piece| !piece.comment.is_empty())
    }

    /// After it, a token is the first thing on its line.
    pub fn ending_line(self, arena: &'a Bump) -> Gap<'a> {
        if self.ends_with_break() { self } else { self.then(Gap(&[Piece::BREAK]), arena) }
    }

    /// What is left when the token between two gaps goes away. No empty line takes its place.
    pub fn then(self, next: Gap<'a>, arena: &'a Bump) -> Gap<'a> {
        let Some((&first, rest)) = next.0.split_first() else { return self };
        if self.0.is_empty() {
            return next;
        }
        let mut pieces = Vec::with_capacity_in(self.0.len() + next.0.len() + 1, arena);
        pieces.extend_from_slice(self.0);
        attach(&mut pieces, first);
        pieces.extend_from_slice(rest);
        Gap(pieces.into_bump_slice())
    }

    /// Parts what is on the line of the token before from what belongs to the token after.
    pub fn split_after_line(self, arena: &'a Bump) -> (Gap<'a>, Gap<'a>) {
        let Some(end) = self.0.iter().position(Piece::breaks) else {
            return (self.ending_line(arena), Gap::default());
        };
        let line = arena.alloc_slice_copy(&self.0[..=end]);
        let mut rest = Vec::new_in(arena);
        let blank_lines = std::mem::take(&mut line[end].blank_lines);
        if blank_lines > 0 {
            rest.push(Piece { blank_lines, indent: line[end].indent, ..Piece::BREAK });
        }
        self.0[end + 1..].iter().for_each(|&piece| attach(&mut rest, piece));
        (Gap(line), Gap(rest.into_bump_slice()))
    }

    pub fn without_opening_breaks(self) -> Gap<'a> {
        Gap(&self.0[self.0.iter().take_while(|piece| piece.comment.is_empty()).count()..])
    }

    pub fn with_surplus_lines(self, arena: &'a Bump) -> Gap<'a> {
        Gap(arena.alloc_slice_fill_iter(
            self.0.iter().map(|&piece| Piece {
                blank_lines: piece.blank_lines + piece.surplus_lines,
                ..piece
            }),
        ))
    }
}

/// Adds `piece` so that a line is ended only once, and a comment that needs a fresh line has one.
pub fn attach<'a>(pieces: &mut Vec<Piece<'a>>, piece: Piece<'a>) {
    match (pieces.last_mut().filter(|last| last.breaks()), piece.position) {
        (Some(last), Position::EndOfLine) if piece.comment.is_empty() => {
            last.blank_lines += piece.blank_lines;
            last.indent = piece.indent;
        }
        (Some(_), Position::EndOfLine) => {
            pieces.push(Piece { position: Position::OwnLines, ..piece });
        }
        (None, Position::OwnLines) => {
            pieces.extend([Piece { indent: piece.indent, ..Piece::BREAK }, piece]);
        }
        _ => pieces.push(piece),
    }
}
