//! The one walk over a file's tree, which makes its outline and notes how its locals are used.

mod conditions;
mod functions;
mod objects;

use jitsonnet_compiler::resolve::{Meaning, Resolution};
use jitsonnet_syntax::ast::{BinaryOp, Binding, Clause, ImportKind, Kind, Node, Tree};
use rustc_hash::FxHashSet;

use crate::faults::Faults;
use crate::locals::{Demand, Locals};
use crate::outline::{BranchId, Import, Outline, Read, Term, TermId, Uses};

/// No field of `std` has a name nearly this long.
const LONGEST_WORD: usize = 64;

struct Walker<'a, 'w, 't> {
    resolution: &'w Resolution<'a>,
    /// Where the resolver's errors start. Nothing more is said about those places.
    rejected: FxHashSet<u32>,
    /// What the functions of `std` evaluate is known only if they are ours.
    has_custom_std: bool,
    faults: &'w mut Faults<'t>,
    outline: Outline,
    uses: Uses,
    locals: Locals<'a>,
    branch: BranchId,
}

/// `resolution` must be complete, and the stack as deep as the one that made it.
pub fn walk<'a>(
    tree: &Tree<'a>,
    resolution: &Resolution<'a>,
    has_custom_std: bool,
    faults: &mut Faults,
) -> (Outline, Uses, Locals<'a>) {
    let mut walker = Walker {
        resolution,
        rejected: resolution.errors.iter().map(|error| error.span.start).collect(),
        has_custom_std,
        faults,
        outline: Outline::new(tree.declaration_count),
        uses: Uses::default(),
        locals: Locals::new(&resolution.variables),
        branch: None,
    };
    walker.outline.root = walker.lazy(tree.root);
    (walker.outline, walker.uses, walker.locals)
}

impl<'a> Walker<'a, '_, '_> {
    fn lazy(&mut self, node: Node<'a>) -> TermId {
        self.expression(node, Demand::Perhaps)
    }

    fn optional(&mut self, node: Option<Node<'a>>) {
        if let Some(node) = node {
            self.lazy(node);
        }
    }

    fn expression(&mut self, node: Node<'a>, demand: Demand) -> TermId {
        match node.kind {
            Kind::Variable(_, reference) => match self.resolution.meaning(reference) {
                Meaning::Declared(declaration) => {
                    self.locals.refer(declaration, node.span, demand);
                    return TermId::of_variable(declaration);
                }
                Meaning::Std => return TermId::STD,
                Meaning::Unknown => {}
            },
            Kind::Local(bindings, body) => {
                self.bind(bindings.iter());
                return self.expression(body, demand);
            }
            Kind::Assert(assertion, rest) => {
                self.expression(assertion.condition, demand);
                self.optional(assertion.message);
                return self.expression(rest, demand);
            }
            Kind::Import(kind, path) => {
                let position = self.outline.imports.len();
                self.outline.imports.push(Import { kind, path: path.into(), span: node.span });
                if kind == ImportKind::Code {
                    return self.outline.add(Term::Import(position));
                }
            }
            Kind::Index(object, key) => return self.index(object, key, demand),
            Kind::Binary(operator, left, right) => {
                return self.binary(operator, left, right, demand);
            }
            Kind::Function(parameters, body) => return self.function(parameters, body),
            Kind::Call { function, arguments, .. } => {
                return self.call(node, function, arguments, demand);
            }
            Kind::Object(members) => return self.object(members, demand),
            Kind::ObjectComprehension(members, clauses) => {
                self.clauses(clauses, demand);
                self.object(members, Demand::Perhaps);
            }
            Kind::ArrayComprehension(element, clauses) => {
                self.clauses(clauses, demand);
                self.lazy(element);
            }
            Kind::If(condition, yes, no) => self.conditional(condition, yes, no, demand),
            Kind::Array(elements) => elements.iter().for_each(|element| _ = self.lazy(element)),
            Kind::Slice(target, parts) => {
                self.expression(target, self.through_std(demand));
                parts.into_iter().for_each(|part| self.optional(part));
            }
            Kind::Unary(_, inner) | Kind::Error(inner) => _ = self.expression(inner, demand),
            Kind::String(text) => {
                if text.len() <= LONGEST_WORD && !self.uses.words.contains(text) {
                    self.uses.words.insert(text.into());
                }
            }
            Kind::Null | Kind::Boolean(_) | Kind::Number(_) => {}
            Kind::SelfObject | Kind::Dollar | Kind::Super => {}
        }
        TermId::UNKNOWN
    }

    /// The demand on an operand that a function of `std` evaluates.
    fn through_std(&self, demand: Demand) -> Demand {
        if self.has_custom_std { Demand::Perhaps } else { demand }
    }

    fn bind(&mut self, bindings: impl Iterator<Item = &'a Binding<'a>> + Clone) {
        for binding in bindings.clone() {
            let is_repeated = self.rejected.contains(&binding.variable.name.span.start);
            self.locals.declare(binding, is_repeated);
        }
        for &Binding { variable, value } in bindings {
            let start = self.locals.enter_value(variable.id);
            let term = self.expression(value, Demand::Always);
            self.locals.leave_value(variable.id, start);
            self.outline.terms[TermId::of_variable(variable.id).0 as usize] = Term::Same(term);
        }
    }

    fn clauses(&mut self, clauses: &[Clause<'a>], mut demand: Demand) {
        for &(Clause::For(_, node) | Clause::If(node)) in clauses {
            self.expression(node, demand);
            // The first array may be empty.
            demand = Demand::Perhaps;
        }
    }

    fn index(&mut self, object: Node<'a>, key: Node<'a>, demand: Demand) -> TermId {
        let object = self.expression(object, demand);
        let Kind::String(name) = key.kind else {
            self.expression(key, demand);
            return TermId::UNKNOWN;
        };
        if object == TermId::UNKNOWN {
            return object;
        }
        let (span, branch) = (key.span, self.branch);
        self.uses.reads.push(Read { object, name: name.into(), span, branch });
        self.outline.add(Term::Field(object, name.into()))
    }

    fn binary(
        &mut self,
        operator: BinaryOp,
        left: Node<'a>,
        right: Node<'a>,
        demand: Demand,
    ) -> TermId {
        let (on_left, on_right) = match operator {
            BinaryOp::And | BinaryOp::Or => (demand, Demand::Perhaps),
            BinaryOp::Percent => (self.through_std(demand), self.through_std(demand)),
            _ => (demand, demand),
        };
        let (left, right) = (self.expression(left, on_left), self.expression(right, on_right));
        match operator {
            BinaryOp::Add => return self.outline.sum(left, right),
            BinaryOp::In => self.inspect(right),
            _ => {}
        }
        TermId::UNKNOWN
    }

    fn inspect(&mut self, term: TermId) {
        self.uses.inspected.extend((term != TermId::UNKNOWN).then_some(term));
    }
}
