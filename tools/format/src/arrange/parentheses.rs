//! Parentheses around an expression. The tree has no node for them, and a run can be of any length.

use jitsonnet_syntax::ast::Node;
use smallvec::SmallVec;

use super::{Arranged, Arranger};
use crate::plan::{MarginId, Space};
use crate::tokens::Token;

impl<'a> Arranger<'a> {
    /// Of each two pairs that stand directly one inside the other, one is kept.
    pub(super) fn parenthesised(
        &mut self,
        node: Node<'a>,
        mut space: Space,
        mut margin: MarginId,
    ) -> Arranged {
        let end = self.position(node.span);
        for opener in self.next..end {
            self.break_together([opener + 1, self.tokens[opener].closer as usize].into_iter());
        }
        let mut kept = SmallVec::<[_; 2]>::new();
        while self.next < end {
            let is_doubled = self.next + 1 < end;
            if is_doubled {
                self.prepend(self.tokens[self.next + 1].gap, self.next);
            }
            self.copy(space, margin);
            self.next += usize::from(is_doubled);
            let inside = self.within_parentheses(margin);
            kept.push((is_doubled, inside, margin));
            (space, margin) = (Space::AFTER_COMMENT, inside);
        }
        self.bare(node, space, margin)?;
        for (is_doubled, inside, outside) in kept.into_iter().rev() {
            if is_doubled {
                self.drop_token();
            }
            self.close(Space::NONE, inside, outside.block());
        }
        Ok(())
    }

    pub(super) fn in_new_parentheses(
        &mut self,
        node: Node<'a>,
        space: Space,
        margin: MarginId,
    ) -> Arranged {
        self.put(Token::new("("), space, margin);
        let inside = self.within_parentheses(margin);
        self.bare(node, Space::AFTER_COMMENT, inside)?;
        self.put(Token::new(")"), Space::NONE, inside);
        Ok(())
    }

    fn within_parentheses(&mut self, margin: MarginId) -> MarginId {
        let inside = self.nest(margin);
        self.carry_blocks(inside);
        inside
    }
}
