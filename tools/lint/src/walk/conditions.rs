//! `if`, and the tests by which a program adapts itself to the `std` that it finds.

use jitsonnet_compiler::resolve::Meaning;
use jitsonnet_syntax::ast::{Argument, BinaryOp, Kind, Node, UnaryOp};

use super::Walker;
use crate::locals::Demand;
use crate::outline::{Branch, TermId};

impl<'a> Walker<'a, '_, '_> {
    pub(super) fn conditional(
        &mut self,
        condition: Node<'a>,
        yes: Node<'a>,
        no: Option<Node<'a>>,
        demand: Demand,
    ) {
        self.expression(condition, demand);
        let first = self.locals.needs_so_far();
        self.branch(yes, self.field_test(condition), demand);
        let second = self.locals.needs_so_far();
        if let Some(no) = no {
            let test = match condition.kind {
                Kind::Unary(UnaryOp::Not, opposite) => self.field_test(opposite),
                _ => None,
            };
            self.branch(no, test, demand);
        }
        self.locals.keep_common_needs(first, second);
    }

    fn branch(&mut self, body: Node<'a>, test: Option<(TermId, &str)>, demand: Demand) {
        let outer = self.branch;
        if let Some((object, name)) = test {
            self.branch = Some(self.uses.branches.len());
            self.uses.branches.push(Branch { object, name: name.into(), outer });
        }
        self.expression(body, demand);
        self.branch = outer;
    }

    /// The variable and the field that it must have for `condition` to be true.
    fn field_test(&self, mut condition: Node<'a>) -> Option<(TermId, &'a str)> {
        while let Kind::Binary(BinaryOp::And, first, _) = condition.kind {
            condition = first;
        }
        let (object, name) = match condition.kind {
            Kind::Binary(BinaryOp::In, name, object) => (object, name),
            Kind::Call {
                function,
                arguments: [Argument { name: None, value: object }, name, ..],
                ..
            } if self.std_function(function)?.starts_with("objectHas") => (*object, name.value),
            _ => return None,
        };
        let (Kind::Variable(_, reference), Kind::String(name)) = (&object.kind, &name.kind) else {
            return None;
        };
        match self.resolution.meaning(*reference) {
            Meaning::Std => Some((TermId::STD, name)),
            Meaning::Declared(declaration) => Some((TermId::of_variable(declaration), name)),
            Meaning::Unknown => None,
        }
    }
}
