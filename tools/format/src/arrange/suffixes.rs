//! Indexes and slices.

use jitsonnet_syntax::ast::{Kind, Node};

use super::operators::Grip;
use super::{Arranged, Arranger};
use crate::literals::as_name;
use crate::plan::{MarginId, Space};
use crate::tokens::Token;

impl<'a> Arranger<'a> {
    pub(super) fn index(
        &mut self,
        target: Node<'a>,
        index: Node<'a>,
        space: Space,
        margin: MarginId,
    ) -> Arranged {
        self.operand(target, Grip::Tight, space, margin)?;
        let is_super = matches!(target.kind, Kind::Super);
        // A dot straight after digits would be read as a decimal point.
        let is_integer = self.tokens[self.next - 1].text.starts_with(|c: char| c.is_ascii_digit())
            && !self.tokens[self.next - 1].text.contains(['.', 'e', 'E']);
        if self.sees(".") {
            self.copy(if is_integer { Space::ONE } else { Space::NONE }, margin);
            let inside = self.nest(margin);
            match is_super {
                true => _ = self.copy(Space::NONE, inside),
                false => self.copy_unstyled(Space::NONE, inside),
            }
        } else if let Some(name) = self.name_in_brackets(index).filter(|_| !is_super && !is_integer)
        {
            let (bracket, string, _) = (self.take(), self.take(), self.take());
            self.put(Token { text: ".", ..bracket }, Space::NONE, margin);
            let inside = self.nest(margin);
            self.put(Token { text: name, ..string }, Space::NONE, inside).keeps_comment_marks =
                true;
        } else {
            self.copy(Space::NONE, margin);
            let inside = self.nest(margin);
            self.expression(index, Space::AFTER_COMMENT, inside)?;
            self.close(Space::NONE, inside, margin.block());
        }
        Ok(())
    }

    /// The name, if `['name']` comes next and can be `.name`. A comment before the `]` needs it to stay.
    fn name_in_brackets(&self, index: Node<'a>) -> Option<&'a str> {
        let value = self.string_in_brackets(index)?;
        if self.tokens[self.closer()].gap.has_comment() {
            return None;
        }
        as_name(self.tokens[self.next + 1].text, value, self.arena)
    }

    /// Its value, if `node` is a string that stands alone in the next brackets, and names are tidied.
    pub(super) fn string_in_brackets(&self, node: Node<'a>) -> Option<&'a str> {
        let Kind::String(value) = node.kind else { return None };
        (self.options.pretty_field_names && self.closer() == self.next + 2).then_some(value)
    }

    pub(super) fn slice(
        &mut self,
        target: Node<'a>,
        [start, end, step]: [Option<Node<'a>>; 3],
        space: Space,
        margin: MarginId,
    ) -> Arranged {
        self.operand(target, Grip::Tight, space, margin)?;
        self.copy(Space::NONE, margin);
        if let Some(start) = start {
            let inside = self.nest(margin);
            self.expression(start, Space::AFTER_COMMENT, inside)?;
        }
        let (inside, colons) = (self.nest(margin), self.take());
        let colon = self.put(Token { text: ":", ..colons }, Space::NONE, inside);
        if start.is_some() && end.is_none() && step.is_none() {
            (colon.stops, colon.counted_width) = (None, 0);
        }
        if let Some(end) = end {
            self.expression(end, Space::AFTER_COMMENT, inside)?;
        }
        if let Some(step) = step {
            let colon = if colons.text == "::" { Token::new(":") } else { self.take() };
            self.put(colon, Space::NONE, inside);
            self.expression(step, Space::AFTER_COMMENT, inside)?;
        } else if self.sees(":") {
            self.drop_token();
        }
        self.copy(Space::NONE, margin).stops = None;
        Ok(())
    }
}
