//! Objects, their members, and the shortest way to write a field's name.

use std::cell::LazyCell;

use jitsonnet_syntax::ast::{Clause, Field, FieldName, Kind, Member, Node};
use rustc_hash::FxHashMap;

use super::lists::List;
use super::{Arranged, Arranger};
use crate::literals::as_name;
use crate::plan::{MarginId, Space};
use crate::tokens::Token;

impl<'a> Arranger<'a> {
    pub(super) fn object(
        &mut self,
        members: &[&Member<'a>],
        clauses: &'a [Clause<'a>],
        space: Space,
        margin: MarginId,
    ) -> Arranged {
        let starts = members.iter().map(|member| self.start_of(member)).collect();
        let list = List { starts, clauses, is_padded: self.options.pad_objects };
        // A repeated name in brackets or in another spelling fails only if the object is used. In the
        // same spelling, the file would not compile.
        let counts = LazyCell::new(|| name_counts(members));
        let can_be_fixed = |name: &str| counts[name] == 1;
        self.list(list, space, margin, |this, number, space, inside| match members[number] {
            Member::Local(binding) => {
                this.copy(space, inside);
                this.copy(Space::ONE, inside);
                this.definition(binding.value, Space::ONE, inside)
            }
            Member::Assert(assertion) => {
                this.copy(space, inside);
                let message_margin = this.nest_after_space(inside);
                this.assertion(assertion, inside, message_margin)
            }
            Member::Field(field) => {
                if let FieldName::Computed(name) = field.name
                    && !clauses.is_empty()
                    && this.string_in_brackets(name).is_some()
                {
                    let remedy = "put the name in parentheses, as in [('name')]";
                    this.note_damage("the fixed name of a comprehension's field", remedy);
                }
                this.field_name(field, can_be_fixed, space, inside)?;
                this.definition(field.value, Space::NONE, inside)
            }
        })
    }

    fn start_of(&self, member: &Member) -> usize {
        match member {
            Member::Local(binding) => self.position(binding.variable.name.span) - 1,
            Member::Assert(assertion) => self.position(assertion.span),
            Member::Field(field) => match field.name {
                FieldName::Fixed(name) => self.position(name.span),
                FieldName::Computed(name) => self.outer_position(name) - 1,
            },
        }
    }

    /// What follows a member's name. `space` goes before the `=` or the colons.
    fn definition(&mut self, value: Node<'a>, space: Space, margin: MarginId) -> Arranged {
        let value = self.signature(value, margin)?;
        self.copy(space, margin);
        let inside = self.nest(margin);
        self.expression(value, Space::ONE, inside)
    }

    fn field_name(
        &mut self,
        field: &Field<'a>,
        can_be_fixed: impl Fn(&str) -> bool,
        space: Space,
        margin: MarginId,
    ) -> Arranged {
        let spelling = self.tokens[self.next].text;
        match field.name {
            FieldName::Fixed(name) if spelling.starts_with('|') && !can_be_fixed(name.text) => {
                self.string(name.text, space, margin);
            }
            FieldName::Fixed(name) if spelling.contains('\\') && !can_be_fixed(name.text) => {
                self.copy(space, margin);
            }
            FieldName::Fixed(name) => self.fixed_name(name.text, space, margin),
            FieldName::Computed(node) => match self.string_in_brackets(node) {
                Some(name) if can_be_fixed(name) => {
                    self.drop_token();
                    self.fixed_name(name, space, margin);
                    self.drop_token();
                }
                _ => {
                    self.copy(space, margin);
                    self.expression(node, Space::AFTER_COMMENT, margin)?;
                    self.copy(Space::NONE, margin);
                }
            },
        }
        Ok(())
    }

    fn fixed_name(&mut self, name: &'a str, space: Space, margin: MarginId) {
        let spelling = self.tokens[self.next].text;
        if !spelling.starts_with(['"', '\'', '@', '|']) {
            self.copy(space, margin);
        } else if self.options.pretty_field_names
            && let Some(text) = as_name(spelling, name, self.arena)
        {
            let token = self.take();
            self.put(Token { text, ..token }, space, margin);
        } else {
            self.string(name, space, margin);
        }
    }
}

/// How often each name is written out, with brackets or without.
fn name_counts<'a>(members: &[&Member<'a>]) -> FxHashMap<&'a str, usize> {
    let mut counts = FxHashMap::default();
    for field in members.iter().filter_map(|member| member.as_field()) {
        let name = match field.name {
            FieldName::Fixed(name) => name.text,
            FieldName::Computed(node) => match node.kind {
                Kind::String(name) => name,
                _ => continue,
            },
        };
        *counts.entry(name).or_default() += 1;
    }
    counts
}
