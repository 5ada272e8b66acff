//! Lowering variables and what binds them: functions, locals and comprehensions.

use jitsonnet_runtime::abi::{Entry, Span};
use jitsonnet_syntax::ast::{self, Node};

use super::{Lowered, Lowering, Rejection, reject};
use crate::ir::{Clause, Comprehension, Function, Group, Item, Kind, VarId};
use crate::optimise::rewrite;

/// Clauses in one comprehension. They nest as loops in one function, whose size must be bounded.
const MOST_CLAUSES: usize = 500;

impl<'a> Lowering<'a> {
    pub(super) fn variable(&mut self, name: &str, span: Span) -> Lowered<Kind<'a>> {
        let found = self
            .names
            .resolve(name)
            .or((name == "std").then_some(Kind::Primitive(Entry::Std, &[])));
        let Some(kind) = found else {
            let help = jitsonnet_runtime::closest_name(name, self.names.in_scope().chain(["std"]));
            return Err(Box::new(Rejection::Invalid {
                span,
                message: format!("Unknown variable: {name}"),
                help,
            }));
        };
        self.std_uses += usize::from(matches!(kind, Kind::Primitive(Entry::Std, _)));
        Ok(kind)
    }

    pub(super) fn enclosing(
        &mut self,
        node: Node,
        word: &str,
        object: Option<(VarId, VarId)>,
    ) -> Lowered<(VarId, VarId)> {
        let Some(object) = object else {
            return reject(node.span, format!("`{word}` can be used only inside an object"));
        };
        self.names.count_use(object.0);
        Ok(object)
    }

    #[inline(never)]
    pub(super) fn function(
        &mut self,
        parameters: &[ast::Parameter<'a>],
        body: Node<'a>,
        name: Option<&'a str>,
        own: Option<VarId>,
    ) -> Lowered<Kind<'a>> {
        let uses = |this: &Self| own.map(|own| this.names.uses(own));
        let (scope, uses_before) = (self.names.open_scope(), uses(self));
        let mut variables =
            self.names.declare_all(parameters.iter().map(|parameter| parameter.variable.name.text));
        let parameters = self.each(parameters, |this, parameter| {
            let default = parameter.default.map(|default| this.expr(default)).transpose()?;
            Ok((variables.next().expect("each parameter was declared"), default))
        })?;
        let body = self.expr(body)?;
        self.names.close_scope(scope);
        let own_variable = own.filter(|_| uses(self) != uses_before);
        let function = Function { name, own_variable, parameters, body };
        Ok(Kind::Function(self.arena.alloc(function)))
    }

    /// Lowers `bindings`, and then what `inside` lowers with them in scope.
    #[inline(never)]
    pub(super) fn with_locals<T>(
        &mut self,
        bindings: &[ast::Binding<'a>],
        inside: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<(Group<'a>, T)> {
        let scope = self.names.open_scope();
        let variables =
            self.names.declare_all(bindings.iter().map(|binding| binding.variable.name.text));
        let mut lowered = bumpalo::collections::Vec::with_capacity_in(bindings.len(), self.arena);
        let mut is_recursive = false;
        for (variable, binding) in variables.zip(bindings) {
            if self.names.is_shadowed(variable) {
                return reject(
                    binding.variable.name.span,
                    format!("Duplicate local var: {}", binding.variable.name.text),
                );
            }
            let value =
                self.named(binding.value, Some(binding.variable.name.text), Some(variable))?;
            if self.names.uses(variable) != 0 {
                is_recursive = true;
            } else if self.options.optimise && rewrite::is_free_to_copy(&value.kind) {
                self.names.replace(variable, value.kind);
            }
            lowered.push((variable, value));
        }
        let result = inside(self)?;
        self.names.close_scope(scope);
        lowered.retain(|&(variable, _)| !self.options.optimise || self.names.uses(variable) != 0);
        Ok((Group { bindings: lowered.into_bump_slice(), is_recursive }, result))
    }

    #[inline(never)]
    pub(super) fn comprehension(
        &mut self,
        node: Node<'a>,
        clauses: &[ast::Clause<'a>],
        item: impl FnOnce(&mut Self) -> Lowered<Item<'a>>,
    ) -> Lowered<Kind<'a>> {
        if clauses.len() > MOST_CLAUSES {
            return reject(
                node.span,
                format!("a comprehension may have at most {MOST_CLAUSES} clauses"),
            );
        }
        let scope = self.names.open_scope();
        let clauses = self.each(clauses, |this, clause| match *clause {
            ast::Clause::If(condition) => Ok(Clause::If(this.expr(condition)?)),
            ast::Clause::For(variable, source) => {
                let source = this.expr(source)?;
                Ok(Clause::For(this.names.declare(variable.name.text), source))
            }
        })?;
        let item = item(self)?;
        self.names.close_scope(scope);
        Ok(Kind::Comprehension(self.arena.alloc(Comprehension { clauses, item })))
    }
}
