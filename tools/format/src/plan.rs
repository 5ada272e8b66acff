//! The formatted program as a row of words, whose lines are not yet indented.
//!
//! Code often lines up with a column of an earlier line. So a word does not say how far it is indented,
//! but names a [`Stop`], and a [`Margin`] says where in the row two stops are set.

use std::ops::Range;

use jitsonnet_syntax::Diagnostic;

use crate::gap::Gap;
use crate::literals::TextBlock;

pub struct Plan<'a> {
    /// The last is empty, and carries the comments that end the file.
    pub words: Vec<Word<'a>>,
    /// In the order of their words. The first is the left edge.
    pub margins: Vec<Margin>,
    pub damage: Option<Diagnostic>,
}

pub struct Word<'a> {
    pub gap: Gap<'a>,
    pub text: &'a str,
    pub space: Space,
    /// With none, the lines of the gap keep their indentation.
    pub stops: Option<Indents<Stop>>,
    /// What lining up takes the word's space and width to be. `jsonnetfmt` miscounts in a few places,
    /// and the files that it has formatted show it.
    pub counted_space: Space,
    pub counted_width: u32,
    pub keeps_comment_marks: bool,
    pub role: Role<'a>,
}

/// For the lines that start within one gap.
#[derive(Clone, Copy)]
pub struct Indents<T> {
    pub earlier_lines: T,
    pub last_line: T,
}

#[derive(Clone, Copy)]
pub enum Role<'a> {
    Plain,
    /// It closes at the stop.
    TextBlock(&'a TextBlock<'a>, Stop),
    /// The `if` of a comprehension.
    Filter(&'a Filter),
}

/// `jsonnetfmt` does not indent a filter's condition. It indents the array of the `for` again instead,
/// as if that stood after the `if`.
pub struct Filter {
    pub array: Range<Mark>,
    pub after_condition: Mark,
}

/// A point in the plan, as the numbers of words and margins before it.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub word: usize,
    pub margin: usize,
}

/// Where a space goes within a line. Without a comment in the gap, there is one if both are true.
#[derive(Clone, Copy)]
pub struct Space {
    pub after_previous: bool,
    pub before_word: bool,
}

impl Space {
    pub const NONE: Space = Space { after_previous: false, before_word: false };
    pub const ONE: Space = Space::when(true);
    /// For what comes straight after an opening bracket, but stands off from a comment.
    pub const AFTER_COMMENT: Space = Space::when(false);

    pub const fn when(after_previous: bool) -> Space {
        Space { after_previous, before_word: true }
    }
}

/// Sets two stops, from those of `outer` and from the column that has been reached before `word`.
pub struct Margin {
    pub word: u32,
    pub outer: MarginId,
    pub rule: Rule,
    /// Whether blocks that open inside it are indented from that column too.
    pub carries_blocks: bool,
}

/// If the word stays on its line, both rules line up with it.
#[derive(Clone, Copy)]
pub enum Rule {
    /// If the word starts a line, go one level in. Otherwise allow for a space if `is_padded`.
    Nest { is_padded: bool },
    /// If the word starts a line, change nothing.
    Follow,
}

#[derive(Clone, Copy)]
pub struct MarginId(pub u32);

/// A column that lines can start at.
#[derive(Clone, Copy)]
pub struct Stop(u32);

impl MarginId {
    pub const EDGE: MarginId = MarginId(0);

    /// Where a block closes, and what its lines are indented from.
    pub fn block(self) -> Stop {
        Stop(2 * self.0)
    }

    /// Where a line that goes on with the expression starts.
    pub fn continuation(self) -> Stop {
        Stop(2 * self.0 + 1)
    }
}

impl Stop {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
