//! Function literals and calls.

use jitsonnet_compiler::resolve::Meaning;
use jitsonnet_stdlib::BUILTINS;
use jitsonnet_syntax::ast::{Argument, Kind, Node, Parameter, Span};

use super::Walker;
use crate::faults::{Rule, shown};
use crate::locals::Demand;
use crate::outline::{Call, Signature, Term, TermId};

impl<'a> Walker<'a, '_, '_> {
    pub(super) fn function(&mut self, parameters: &[Parameter<'a>], body: Node<'a>) -> TermId {
        let mut signature = Box::<Signature>::default();
        for &Parameter { variable, default } in parameters {
            let name = variable.name;
            // The compiler lets this pass, as go-jsonnet does, though the language forbids it.
            if signature.positions.contains_key(name.text) {
                self.faults.add(Rule::StaticError, name.span, || {
                    let message = format!("there are two parameters named {}", shown(name.text));
                    (message, "rename one of them, since the later hides the earlier".to_owned())
                });
            }
            signature.push(name.text, default.is_none());
            if let Some(default) = default {
                let start = self.locals.enter_value(variable.id);
                self.expression(default, Demand::Always);
                self.locals.leave_value(variable.id, start);
            }
        }
        let result = self.lazy(body);
        self.outline.add(Term::Function { signature, result })
    }

    pub(super) fn call(
        &mut self,
        call: Node<'a>,
        function: Node<'a>,
        arguments: &[Argument<'a>],
        demand: Demand,
    ) -> TermId {
        let callee = self.expression(function, demand);
        let builtin = self.std_function(function).and_then(jitsonnet_stdlib::find);
        let builtin = builtin.map(|position| BUILTINS[position]);
        let (mut positional, mut named) = (Vec::new(), Vec::new());
        for (position, argument) in arguments.iter().enumerate() {
            let is_evaluated = argument.name.is_none()
                && builtin.is_some_and(|builtin| {
                    position < builtin.parameters.len() && builtin.lazy & (1 << position) == 0
                });
            let demand = if is_evaluated { self.through_std(demand) } else { Demand::Perhaps };
            let value = self.expression(argument.value, demand);
            self.inspect(value);
            match argument.name {
                Some(name) => named.push((name.text.into(), name.span)),
                None => positional.push(argument.value.span),
            }
        }
        if callee == TermId::UNKNOWN {
            return callee;
        }
        let (name, start) = name_of(function);
        let (span, branch) = (Span { start, ..call.span }, self.branch);
        self.uses.calls.push(Call { callee, name, span, positional, named, branch });
        self.outline.add(Term::ResultOf(callee))
    }

    /// The name in `std.name`, if `std` is the library there.
    pub(super) fn std_function(&self, function: Node<'a>) -> Option<&'a str> {
        let Kind::Index(object, key) = function.kind else { return None };
        let (Kind::Variable(_, reference), Kind::String(name)) = (&object.kind, &key.kind) else {
            return None;
        };
        (self.resolution.meaning(*reference) == Meaning::Std).then_some(name)
    }
}

/// What a call names its function, and where that starts. Of a long chain, it is the last field.
fn name_of(function: Node) -> (Option<String>, u32) {
    match function.kind {
        Kind::Variable(name, _) => (Some(name.to_owned()), function.span.start),
        Kind::Index(object, key) => match (&object.kind, &key.kind) {
            (Kind::Variable(object, _), Kind::String(name)) => {
                (Some(format!("{object}.{name}")), function.span.start)
            }
            (_, Kind::String(name)) => (Some((*name).to_owned()), key.span.start),
            _ => (None, function.span.start),
        },
        _ => (None, function.span.start),
    }
}
