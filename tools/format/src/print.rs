//! Writes out a plan whose indentation is known.

use crate::gap::{Piece, Position};
use crate::indent::Placement;
use crate::literals::TextBlock;
use crate::plan::{Indents, Plan, Role, Word};
use crate::{CommentStyle, LARGEST_RESULT};

/// `None` if the text would pass [`LARGEST_RESULT`].
pub fn print(
    plan: &Plan,
    placements: &[Placement],
    comment_style: CommentStyle,
    source_length: usize,
) -> Option<String> {
    let out = String::with_capacity(source_length + source_length / 8);
    let mut printer = Printer { out, comment_style, is_first_line: true };
    for (word, placement) in plan.words.iter().zip(placements) {
        printer.gap(word, placement.lines)?;
        match word.role {
            Role::TextBlock(block, _) => printer.text_block(block, placement.text_block)?,
            _ => printer.out.push_str(word.text),
        }
    }
    let mut out = printer.out;
    out.truncate(out.trim_end_matches([' ', '\n']).len());
    out.push('\n');
    (out.len() <= LARGEST_RESULT).then_some(out)
}

struct Printer {
    out: String,
    comment_style: CommentStyle,
    /// Whether no line has ended yet, apart from those of `#!`.
    is_first_line: bool,
}

impl Printer {
    fn gap(&mut self, word: &Word, indents: Option<Indents<u32>>) -> Option<()> {
        let last_break = word.gap.0.iter().rposition(Piece::breaks);
        let (mut wants_space, mut indent) = (word.space.after_previous, 0);
        for (position, piece) in word.gap.0.iter().enumerate() {
            match piece.position {
                Position::WithinLine if wants_space => self.out.push(' '),
                Position::EndOfLine if !piece.comment.is_empty() => self.out.push_str("  "),
                _ => {}
            }
            wants_space = !piece.breaks();
            if !piece.breaks() {
                self.out.push_str(piece.comment);
                continue;
            }
            match word.keeps_comment_marks {
                true => self.comment(piece.comment, indent)?,
                false => self.restyled_comment(piece.comment, indent)?,
            }
            indent = match indents {
                None => piece.indent,
                Some(indents) if last_break == Some(position) => indents.last_line,
                Some(indents) => indents.earlier_lines,
            };
            (0..=piece.blank_lines).for_each(|_| self.out.push('\n'));
            self.indent(indent)?;
        }
        if wants_space && word.space.before_word {
            self.out.push(' ');
        }
        Some(())
    }

    fn restyled_comment(&mut self, comment: &str, indent: u32) -> Option<()> {
        self.is_first_line &= comment.starts_with("#!");
        let (mark, text) = match (self.comment_style, comment.as_bytes()) {
            (CommentStyle::Hash, [b'/', b'/', ..]) => ("#", &comment[2..]),
            (CommentStyle::Slash, [b'#', ..]) if !self.is_first_line => ("//", &comment[1..]),
            _ => ("", comment),
        };
        self.out.push_str(mark);
        self.comment(text, indent)
    }

    /// `indent` is that of its first line, which has been written.
    fn comment(&mut self, comment: &str, indent: u32) -> Option<()> {
        if comment.is_empty() {
            return Some(());
        }
        let mut lines = comment.split('\n');
        self.out.extend(lines.next());
        for line in lines {
            self.out.push('\n');
            self.indent(if line.is_empty() { 0 } else { indent })?;
            self.out.push_str(line);
        }
        Some(())
    }

    fn text_block(&mut self, block: &TextBlock, indents: Option<Indents<u32>>) -> Option<()> {
        self.out.push_str(block.opening());
        for (is_indented, line) in block.lines() {
            match indents {
                _ if !is_indented => {}
                Some(indents) => self.indent(indents.earlier_lines)?,
                None => self.out.push_str(block.indent),
            }
            self.out.push_str(line);
            self.out.push('\n');
        }
        match indents {
            Some(indents) => self.indent(indents.last_line)?,
            None => self.out.push_str(block.closing_indent),
        }
        self.out.push_str("|||");
        Some(())
    }

    /// Nothing else can make the text many times as long as its source.
    fn indent(&mut self, width: u32) -> Option<()> {
        const SPACES: &str = "                                ";
        let end = self.out.len() + width as usize;
        if end > LARGEST_RESULT {
            return None;
        }
        while self.out.len() < end {
            self.out.push_str(&SPACES[..SPACES.len().min(end - self.out.len())]);
        }
        Some(())
    }
}
