//! Any expression, and in particular literals and those that start with a keyword.

use jitsonnet_syntax::ast::{Assertion, Binding, Expr, Kind, Node, Span};
use smallvec::SmallVec;

use super::operators::Grip;
use super::{Arranged, Arranger, TooDeep};
use crate::literals::{TextBlock, requoted};
use crate::plan::{MarginId, Role, Space};
use crate::tokens::Token;

impl<'a> Arranger<'a> {
    pub(super) fn expression(
        &mut self,
        node: Node<'a>,
        space: Space,
        margin: MarginId,
    ) -> Arranged {
        self.operand(node, Grip::Loose, space, margin)
    }

    /// Every recursion goes through here.
    pub(super) fn operand(
        &mut self,
        node: Node<'a>,
        grip: Grip,
        space: Space,
        margin: MarginId,
    ) -> Arranged {
        self.levels_left = self.levels_left.checked_sub(1).ok_or(TooDeep(node.span))?;
        if self.tokens[self.next].start < node.span.start {
            self.parenthesised(node, space, margin)?;
        } else if grip == Grip::Tight && self.gains_plus(node) {
            self.in_new_parentheses(node, space, margin)?;
        } else {
            self.bare(node, space, margin)?;
        }
        self.levels_left += 1;
        Ok(())
    }

    /// An expression without the parentheses around it.
    pub(super) fn bare(&mut self, node: Node<'a>, space: Space, margin: MarginId) -> Arranged {
        match node.kind {
            Kind::Null
            | Kind::Boolean(_)
            | Kind::SelfObject
            | Kind::Dollar
            | Kind::Super
            | Kind::Variable(..) => _ = self.copy(space, margin),
            Kind::Number(_) => self.number(space, margin),
            Kind::String(value) => self.string(value, space, margin),
            Kind::Array(elements) => self.array(elements, &[], space, margin)?,
            Kind::ArrayComprehension(element, clauses) => {
                self.array(&[element], clauses, space, margin)?;
            }
            Kind::Object(members) => self.object(members, &[], space, margin)?,
            Kind::ObjectComprehension(members, clauses) => {
                self.object(members, clauses, space, margin)?;
            }
            Kind::Index(target, index) => self.index(target, index, space, margin)?,
            Kind::Slice(target, parts) => self.slice(target, parts, space, margin)?,
            Kind::Call { function, arguments, tailstrict } => {
                self.call(function, arguments, space, margin)?;
                if tailstrict {
                    self.resume(margin);
                }
            }
            Kind::Unary(_, operand) => self.unary(operand, space, margin)?,
            Kind::Binary(operator, left, right) => {
                self.binary(operator, left, right, space, margin)?
            }
            Kind::If(condition, then, otherwise) => {
                self.copy(space, margin);
                self.after_keyword(condition, margin)?;
                for branch in [then].into_iter().chain(otherwise) {
                    self.resume(margin);
                    self.after_keyword(branch, margin)?;
                }
            }
            Kind::Local(bindings, body) => {
                self.local(bindings, space, margin)?;
                self.expression(body, Space::ONE, margin)?;
            }
            Kind::Function(parameters, body) => {
                self.copy(space, margin);
                self.parameters(parameters, margin)?;
                self.after_keyword(body, margin)?;
            }
            Kind::Assert(assertion, body) => {
                self.copy(space, margin);
                let inside = self.nest_after_space(margin);
                self.assertion(&assertion, inside, inside)?;
                self.copy(Space::NONE, inside);
                self.expression(body, Space::ONE, margin)?;
            }
            Kind::Error(message) => {
                self.copy(space, margin);
                self.after_keyword(message, margin)?;
            }
            Kind::Import(_, path) => {
                self.copy(space, margin);
                self.after_keyword(self.path_node(path), margin)?;
            }
        }
        Ok(())
    }

    fn after_keyword(&mut self, node: Node<'a>, margin: MarginId) -> Arranged {
        let inside = self.nest_after_space(margin);
        self.expression(node, Space::ONE, inside)
    }

    /// The tree has no node for the path of an import, which may be in parentheses.
    fn path_node(&self, path: &'a str) -> Node<'a> {
        let opened = self.tokens[self.next..].iter().take_while(|token| token.text == "(").count();
        let Token { start, text, .. } = self.tokens[self.next + opened];
        let span = Span { start, end: start + text.len() as u32 };
        self.arena.alloc(Expr { span, kind: Kind::String(path) })
    }

    fn number(&mut self, space: Space, margin: MarginId) {
        let mut token = self.take();
        if token.text.contains('_') {
            token.text = self.arena.alloc_str(&token.text.replace('_', ""));
        }
        self.put(token, space, margin);
    }

    pub(super) fn string(&mut self, value: &'a str, space: Space, margin: MarginId) {
        let is_block = self.tokens[self.next].text.starts_with('|');
        if is_block && !value.is_empty() && value.bytes().all(|byte| byte == b'\n') {
            self.note_damage("a text block of empty lines", r"write it in quotes, as in '\n'");
        }
        let token = self.take();
        if is_block {
            let block = self.arena.alloc(TextBlock::new(token.text, value));
            self.put(Token { text: "|||", ..token }, space, margin).role =
                Role::TextBlock(block, margin.block());
        } else if token.text.starts_with('@') {
            // Anything else is counted in bytes.
            self.put(token, space, margin).counted_width = token.text.chars().count() as u32;
        } else {
            let text = requoted(token.text, value, self.options.string_style, self.arena);
            self.put(Token { text, ..token }, space, margin);
        }
    }

    /// What follows the keyword.
    pub(super) fn assertion(
        &mut self,
        assertion: &Assertion<'a>,
        condition_margin: MarginId,
        message_margin: MarginId,
    ) -> Arranged {
        self.expression(assertion.condition, Space::ONE, condition_margin)?;
        let Some(message) = assertion.message else { return Ok(()) };
        self.copy(Space::ONE, message_margin);
        self.expression(message, Space::ONE, message_margin)
    }

    /// From the keyword to the `;`.
    fn local(&mut self, bindings: &[Binding<'a>], space: Space, margin: MarginId) -> Arranged {
        let names: SmallVec<[usize; 4]> =
            bindings.iter().map(|binding| self.position(binding.variable.name.span)).collect();
        if names.iter().any(|&name| self.tokens[name].gap.breaks()) {
            names[1..].iter().for_each(|&name| self.break_before(name));
        }
        self.copy(space, margin);
        self.bindings(bindings, margin)
    }

    /// Each with the `,` or `;` after it.
    pub(super) fn bindings(&mut self, bindings: &[Binding<'a>], margin: MarginId) -> Arranged {
        let inside = self.nest_after_space(margin);
        for binding in bindings {
            self.copy(Space::ONE, inside);
            let value = self.signature(binding.value, inside)?;
            self.copy(Space::ONE, inside);
            let value_margin = self.nest_after_space(inside);
            self.expression(value, Space::ONE, value_margin)?;
            self.close(Space::NONE, value_margin, margin.block());
        }
        Ok(())
    }
}
