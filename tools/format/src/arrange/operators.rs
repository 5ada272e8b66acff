//! Unary and binary operators, and the `+` that can be left out before an object.

use jitsonnet_syntax::ast::{BinaryOp, Kind, Node};

use super::{Arranged, Arranger};
use crate::plan::{MarginId, Rule, Space};
use crate::tokens::Token;

/// How an operand is held by what is around it.
#[derive(Clone, Copy, PartialEq)]
pub enum Grip {
    Loose,
    /// A sum would need parentheses here.
    Tight,
}

impl<'a> Arranger<'a> {
    pub(super) fn unary(&mut self, operand: Node<'a>, space: Space, margin: MarginId) -> Arranged {
        self.copy(space, margin);
        let (inside, start) = (self.nest(margin), self.mark());
        self.operand(operand, Grip::Tight, Space::AFTER_COMMENT, inside)?;
        let first = &mut self.plan.words[start.word];
        first.counted_space.after_previous = first.text == "$";
        Ok(())
    }

    pub(super) fn binary(
        &mut self,
        operator: BinaryOp,
        left: Node<'a>,
        right: Node<'a>,
        space: Space,
        margin: MarginId,
    ) -> Arranged {
        use BinaryOp::*;
        if operator == In && matches!(right.kind, Kind::Super) && self.follows(right, "in") {
            return self.in_super(left, space, margin);
        }
        let (left_grip, right_grip) = match operator {
            Multiply | Divide | Percent => (Grip::Tight, Grip::Tight),
            Add | Subtract => (Grip::Loose, Grip::Tight),
            _ => (Grip::Loose, Grip::Loose),
        };
        let is_left_bare = self.tokens[self.next].start == left.span.start;
        let inside = self.margin(margin, Rule::Follow);
        self.operand(left, left_grip, space, inside)?;
        if self.options.implicit_plus {
            if self.sees("+")
                && is_left_bare
                && is_reference(left)
                && matches!(right.kind, Kind::Object(_))
                && self.follows(right, "+")
            {
                self.drop_token();
            }
            if self.sees("{") {
                return self.expression(right, Space::ONE, inside);
            }
        }
        let sign = if self.sees("{") { Token::new("+") } else { self.take() };
        if self.put(sign, Space::ONE, inside).gap.breaks() {
            self.carry_blocks(inside);
        }
        let start = self.mark();
        self.operand(right, right_grip, Space::ONE, inside)?;
        self.carry_blocks_if_broken(inside, start);
        Ok(())
    }

    fn in_super(&mut self, name: Node<'a>, space: Space, margin: MarginId) -> Arranged {
        let start = self.mark();
        self.expression(name, space, margin)?;
        // `jsonnetfmt` writes a space here even after a bracket.
        self.plan.words[start.word].space = Space::ONE;
        self.copy_unstyled(Space::ONE, margin);
        self.copy_unstyled(Space::ONE, margin);
        Ok(())
    }

    /// Whether `node` is written `a { }`, and is to become `a + { }`.
    pub(super) fn gains_plus(&self, node: Node) -> bool {
        !self.options.implicit_plus
            && matches!(node.kind, Kind::Binary(BinaryOp::Add, _, right)
                if !self.follows(right, "+") && !self.follows(right, "("))
    }

    /// Whether `text` is the token just before `node`.
    fn follows(&self, node: Node, text: &str) -> bool {
        self.tokens[self.position(node.span) - 1].text == text
    }
}

fn is_reference(node: Node) -> bool {
    match node.kind {
        Kind::Variable(..) => true,
        Kind::Index(target, _) => !matches!(target.kind, Kind::Super),
        _ => false,
    }
}
