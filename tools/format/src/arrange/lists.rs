//! What arrays and objects share: their brackets, their commas and the clauses of comprehensions.

use jitsonnet_syntax::ast::{Clause, Node};
use smallvec::SmallVec;

use super::{Arranged, Arranger};
use crate::plan::{Filter, MarginId, Role, Rule, Space};
use crate::tokens::Token;

/// Those of some tokens.
pub type Positions = SmallVec<[usize; 8]>;

pub struct List<'a> {
    /// The first token of each item.
    pub starts: Positions,
    pub clauses: &'a [Clause<'a>],
    pub is_padded: bool,
}

impl<'a> Arranger<'a> {
    pub(super) fn array(
        &mut self,
        elements: &[Node<'a>],
        clauses: &'a [Clause<'a>],
        space: Space,
        margin: MarginId,
    ) -> Arranged {
        let starts = elements.iter().map(|element| self.outer_position(element)).collect();
        let list = List { starts, clauses, is_padded: self.options.pad_arrays };
        self.list(list, space, margin, |this, number, space, inside| {
            let start = this.mark();
            this.expression(elements[number], space, inside)?;
            if number > 0 {
                this.carry_blocks_if_broken(inside, start);
            }
            Ok(())
        })
    }

    /// From bracket to bracket. Either every item, every clause and the closer start a line, or none does.
    pub(super) fn list(
        &mut self,
        List { starts, clauses, is_padded }: List<'a>,
        space: Space,
        margin: MarginId,
        mut item: impl FnMut(&mut Self, usize, Space, MarginId) -> Arranged,
    ) -> Arranged {
        let keywords: Positions = clauses.iter().map(|clause| self.keyword_of(clause)).collect();
        self.break_together(starts.iter().chain(&keywords).copied().chain([self.closer()]));
        self.copy(space, margin);
        let inside = self.margin(margin, Rule::Nest { is_padded });
        for number in 0..starts.len() {
            if number > 0 {
                self.copy(Space::NONE, inside);
            }
            item(self, number, Space::when(number > 0 || is_padded), inside)?;
        }
        match clauses.iter().rposition(|clause| matches!(clause, Clause::For(..))) {
            Some(last_for) if self.sees(",") => self.drop_in_favour_of(keywords[last_for]),
            None if !starts.is_empty() => self.last_comma(inside),
            _ => {}
        }
        self.clauses(clauses, inside)?;
        let space = Space { after_previous: !starts.is_empty(), before_word: is_padded };
        self.close(space, inside, margin.block());
        Ok(())
    }

    /// The last item has a comma if the closer is on a later line, and only then.
    fn last_comma(&mut self, margin: MarginId) {
        let breaks = |this: &Self, ahead: usize| this.tokens[this.next + ahead].gap.breaks();
        if self.sees(",") {
            if !breaks(self, 0) && breaks(self, 1) {
                self.copy(Space::NONE, margin);
                return;
            }
            self.drop_token();
        }
        if breaks(self, 0) {
            self.put(Token::new(","), Space::NONE, margin);
        }
    }

    fn keyword_of(&self, clause: &Clause) -> usize {
        match clause {
            Clause::For(variable, _) => self.position(variable.name.span) - 1,
            Clause::If(condition) => self.outer_position(condition) - 1,
        }
    }

    fn clauses(&mut self, clauses: &[Clause<'a>], margin: MarginId) -> Arranged {
        let mut array = self.mark()..self.mark();
        for clause in clauses {
            let keyword = self.mark();
            self.copy(Space::ONE, margin);
            match clause {
                Clause::For(_, source) => {
                    self.copy(Space::ONE, margin);
                    self.copy(Space::ONE, margin);
                    let (start, inside) = (self.mark(), self.nest(margin));
                    self.expression(source, Space::ONE, inside)?;
                    array = start..self.mark();
                }
                Clause::If(condition) => {
                    self.expression(condition, Space::ONE, margin)?;
                    let filter = Filter { array: array.clone(), after_condition: self.mark() };
                    self.plan.words[keyword.word].role = Role::Filter(self.arena.alloc(filter));
                }
            }
        }
        Ok(())
    }
}
