//! Lowering variables and what binds them: functions, locals and comprehensions.

use jitsonnet_runtime::abi::Entry;
use jitsonnet_syntax::ast::{self, DeclarationId, Node, ReferenceId};

use super::Lowering;
use crate::ir::{Clause, Comprehension, Function, Group, Item, Kind, VarId};
use crate::resolve::Meaning;

/// The IR's first variables are the tree's declarations.
fn variable_of(DeclarationId(id): DeclarationId) -> VarId {
    VarId(id)
}

impl<'a> Lowering<'a> {
    #[inline]
    pub(super) fn variable(&self, reference: ReferenceId) -> Kind<'a> {
        match self.resolution.meaning(reference) {
            Meaning::Declared(id) => Kind::Variable(variable_of(id)),
            Meaning::Std => Kind::Primitive(Entry::Std, &mut []),
            Meaning::Unknown => unreachable!("an unknown variable is a static error"),
        }
    }

    #[inline(never)]
    pub(super) fn function(
        &mut self,
        parameters: &[ast::Parameter<'a>],
        body: Node<'a>,
        name: Option<&'a str>,
    ) -> Kind<'a> {
        let parameters = self.each(parameters, |this, parameter| {
            (
                variable_of(parameter.variable.id),
                parameter.default.map(|default| this.expr(default)),
            )
        });
        let body = self.expr(body);
        Kind::Function(self.arena.alloc(Function { name, own_variable: None, parameters, body }))
    }

    #[inline(never)]
    pub(super) fn locals(&mut self, bindings: &[ast::Binding<'a>], body: Node<'a>) -> Kind<'a> {
        Kind::Let(self.arena.alloc(self.group(bindings)), self.arena.alloc(self.expr(body)))
    }

    pub(super) fn group(&mut self, bindings: &[ast::Binding<'a>]) -> Group<'a> {
        let mut is_recursive = false;
        let bindings = self.each(bindings, |this, &ast::Binding { variable, value }| {
            is_recursive |= this.resolution.variables[variable.id.0 as usize].is_used_early;
            (variable_of(variable.id), this.named(value, Some(variable.name.text)))
        });
        Group { bindings, is_recursive }
    }

    #[inline(never)]
    pub(super) fn comprehension(
        &mut self,
        clauses: &[ast::Clause<'a>],
        item: impl FnOnce(&mut Self) -> Item<'a>,
    ) -> Kind<'a> {
        let clauses = self.each(clauses, |this, clause| match *clause {
            ast::Clause::If(condition) => Clause::If(this.expr(condition)),
            ast::Clause::For(variable, source) => {
                Clause::For(variable_of(variable.id), this.expr(source))
            }
        });
        Kind::Comprehension(self.arena.alloc(Comprehension { clauses, item: item(self) }))
    }
}
