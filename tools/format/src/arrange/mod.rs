//! Walks the tree and the tokens side by side, and decides each word of the result.
//!
//! The tree says what comes next. The tokens supply what it leaves out: comments, line breaks,
//! parentheses, commas and sugar. A construct first edits the gaps of its own tokens, which lie ahead,
//! and then moves the tokens to the plan.

mod expressions;
mod functions;
mod imports;
mod lists;
mod objects;
mod operators;
mod parentheses;
mod suffixes;

use bumpalo::Bump;
use jitsonnet_syntax::Diagnostic;
use jitsonnet_syntax::ast::{Node, Span};

use crate::Options;
use crate::gap::Gap;
use crate::plan::{Indents, Margin, MarginId, Mark, Plan, Role, Rule, Space, Stop, Word};
use crate::tokens::Token;

/// The expression at which the nesting passed its limit.
pub struct TooDeep(pub Span);

type Arranged = Result<(), TooDeep>;

struct Arranger<'a> {
    options: Options,
    arena: &'a Bump,
    tokens: Vec<Token<'a>>,
    /// The position of the next token.
    next: usize,
    plan: Plan<'a>,
    levels_left: usize,
}

pub fn arrange<'a>(
    root: Node<'a>,
    tokens: Vec<Token<'a>>,
    options: &Options,
    arena: &'a Bump,
    deepest: usize,
) -> Result<Plan<'a>, TooDeep> {
    let words = Vec::with_capacity(tokens.len() + tokens.len() / 8);
    let plan = Plan { words, margins: Vec::with_capacity(tokens.len() / 2), damage: None };
    let mut arranger =
        Arranger { options: *options, arena, tokens, next: 0, plan, levels_left: deepest + 1 };
    let edge = arranger.margin(MarginId::EDGE, Rule::Follow);
    let body = if options.sort_imports { arranger.opening_imports(root)? } else { root };
    arranger.expression(body, arranger.outermost_space(), edge)?;
    arranger.copy(Space { after_previous: true, before_word: false }, edge);
    Ok(arranger.plan)
}

/// Reading and editing the tokens.
impl<'a> Arranger<'a> {
    fn sees(&self, text: &str) -> bool {
        self.tokens[self.next].text == text
    }

    fn take(&mut self) -> Token<'a> {
        self.next += 1;
        self.tokens[self.next - 1]
    }

    /// The position of the bracket that closes the next token.
    fn closer(&self) -> usize {
        self.tokens[self.next].closer as usize
    }

    /// The position of the first token of `span`, which lies ahead.
    fn position(&self, span: Span) -> usize {
        let ahead = &self.tokens[self.next..];
        // It is usually near, so the search widens from here.
        let mut reach = 8;
        while ahead.get(reach).is_some_and(|token| token.start < span.start) {
            reach *= 4;
        }
        let near = &ahead[..reach.min(ahead.len())];
        self.next + near.partition_point(|token| token.start < span.start)
    }

    /// As [`Self::position`], with the parentheses around `node`. The next token is not one of them.
    fn outer_position(&self, node: Node) -> usize {
        let position = self.position(node.span);
        let before = self.tokens[self.next + 1..position].iter().rev();
        position - before.take_while(|token| token.text == "(").count()
    }

    /// If there is a line break before one of these tokens, each of them starts a line.
    fn break_together(&mut self, positions: impl Iterator<Item = usize> + Clone) {
        if positions.clone().any(|position| self.tokens[position].gap.breaks()) {
            positions.for_each(|position| self.break_before(position));
        }
    }

    fn break_before(&mut self, position: usize) {
        let gap = &mut self.tokens[position].gap;
        *gap = gap.ending_line(self.arena);
    }

    /// Leaves out the next token, and hands its gap to the token at `heir`.
    fn drop_in_favour_of(&mut self, heir: usize) {
        let gap = self.take().gap;
        self.prepend(gap, heir);
    }

    /// Leaves out the next token, but not its comments.
    fn drop_token(&mut self) {
        self.drop_in_favour_of(self.next + 1);
    }

    fn prepend(&mut self, gap: Gap<'a>, position: usize) {
        self.tokens[position].gap = gap.then(self.tokens[position].gap, self.arena);
    }
}

/// Adding to the plan.
impl<'a> Arranger<'a> {
    fn put(&mut self, token: Token<'a>, space: Space, margin: MarginId) -> &mut Word<'a> {
        let stop = margin.continuation();
        self.plan.words.push_mut(Word {
            gap: token.gap,
            text: token.text,
            space,
            stops: Some(Indents { earlier_lines: stop, last_line: stop }),
            counted_space: space,
            counted_width: token.text.len() as u32,
            keeps_comment_marks: false,
            role: Role::Plain,
        })
    }

    /// Moves the next token to the plan.
    fn copy(&mut self, space: Space, margin: MarginId) -> &mut Word<'a> {
        let token = self.take();
        self.put(token, space, margin)
    }

    /// As [`Self::copy`], for a token that goes back to `stop` while comments before it stay `inside`.
    fn close(&mut self, space: Space, inside: MarginId, stop: Stop) {
        self.copy(space, inside).stops =
            Some(Indents { earlier_lines: inside.continuation(), last_line: stop });
    }

    /// As [`Self::copy`], for a keyword that carries on a construct, such as `else`.
    fn resume(&mut self, margin: MarginId) {
        let stop = margin.block();
        self.copy(Space::ONE, margin).stops =
            Some(Indents { earlier_lines: stop, last_line: stop });
    }

    /// As [`Self::copy`], where `jsonnetfmt` leaves comment marks and blank lines as they are.
    fn copy_unstyled(&mut self, space: Space, margin: MarginId) {
        let token = self.take();
        let gap = token.gap.with_surplus_lines(self.arena);
        self.put(Token { gap, ..token }, space, margin).keeps_comment_marks = true;
    }

    /// A margin that is set by the next word.
    fn margin(&mut self, outer: MarginId, rule: Rule) -> MarginId {
        let word = self.plan.words.len() as u32;
        self.plan.margins.push(Margin { word, outer, rule, carries_blocks: false });
        MarginId(self.plan.margins.len() as u32 - 1)
    }

    fn nest(&mut self, outer: MarginId) -> MarginId {
        self.margin(outer, Rule::Nest { is_padded: false })
    }

    fn nest_after_space(&mut self, outer: MarginId) -> MarginId {
        self.margin(outer, Rule::Nest { is_padded: true })
    }

    fn carry_blocks(&mut self, margin: MarginId) {
        self.plan.margins[margin.0 as usize].carries_blocks = true;
    }

    /// For a part that began at `start`. Parts on lines of their own take their blocks with them.
    fn carry_blocks_if_broken(&mut self, margin: MarginId, start: Mark) {
        if self.plan.words[start.word].gap.breaks() {
            self.carry_blocks(margin);
        }
    }

    /// For a word at the top level, which may be the first of the file.
    fn outermost_space(&self) -> Space {
        Space::when(!self.plan.words.is_empty())
    }

    /// Notes that the next token is a `construct` that `jsonnetfmt` breaks, and how to write it instead.
    fn note_damage(&mut self, construct: &str, remedy: &str) {
        let Token { start, text, .. } = self.tokens[self.next];
        self.plan.damage.get_or_insert_with(|| Diagnostic {
            help: Some(remedy.to_owned()),
            ..Diagnostic::new(
                Span { start, end: start + text.len() as u32 },
                format!("the standard format turns {construct} into a syntax error"),
            )
        });
    }

    fn mark(&self) -> Mark {
        Mark { word: self.plan.words.len(), margin: self.plan.margins.len() }
    }
}
