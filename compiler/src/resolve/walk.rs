//! The walk over the tree, and what brings names into scope: functions, locals and comprehensions.

use jitsonnet_runtime::closest_name;
use jitsonnet_syntax::Diagnostic;
use jitsonnet_syntax::ast::{
    Assertion, BinaryOp, Binding, Clause, Declaration, Kind, Node, Parameter, ReferenceId, Span,
    Tree,
};
use jitsonnet_syntax::nesting::too_deep;

use super::names::Names;
use super::{Import, Meaning, Resolution, Variable};

/// Clauses in one comprehension. They nest as loops in one function, whose size must be bounded.
const MOST_CLAUSES: usize = 500;

/// Only this many errors get a suggestion, since each one means a search of every name in scope.
const MOST_SUGGESTIONS: usize = 100;

/// Which errors are sought.
#[derive(Clone, Copy)]
pub struct Search {
    pub most_errors: usize,
    /// Whether a name or a `self` that means nothing where it stands is one.
    pub checks_scope: bool,
}

/// The caller has enough stack for `deepest` levels of nesting.
pub fn resolve<'a>(tree: &Tree<'a>, deepest: usize, search: Search) -> Resolution<'a> {
    let mut resolver = Resolver {
        text: tree.text,
        names: Names::default(),
        enclosing_objects: 0,
        depth: 0,
        deepest,
        search: Search { most_errors: search.most_errors.max(1), ..search },
        resolution: Resolution {
            errors: Vec::new(),
            is_too_deep: false,
            imports: Vec::new(),
            variables: vec![Variable::default(); tree.declaration_count],
            meanings: vec![Meaning::Unknown; tree.reference_count],
            objects_with_repeats: Default::default(),
        },
    };
    resolver.expr(tree.root);
    resolver.resolution
}

pub struct Resolver<'a> {
    pub text: &'a str,
    pub enclosing_objects: usize,
    pub resolution: Resolution<'a>,
    names: Names<'a>,
    depth: usize,
    /// Zero once the walk has stopped, so that one test at each node serves for both.
    deepest: usize,
    search: Search,
}

impl<'a> Resolver<'a> {
    #[cold]
    pub fn reject(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::new(span, message));
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if self.deepest != 0 {
            self.resolution.errors.push(diagnostic);
        }
        if self.resolution.errors.len() == self.search.most_errors {
            self.deepest = 0;
        }
    }

    #[cold]
    fn stop_at(&mut self, node: Node) {
        if self.deepest != 0 {
            self.report(too_deep(node.span, self.deepest));
            (self.resolution.is_too_deep, self.deepest) = (true, 0);
        }
    }

    /// Half of all nodes are leaves, which are not worth a call of the large function.
    #[inline(always)]
    pub fn expr(&mut self, node: Node<'a>) {
        match node.kind {
            _ if self.depth >= self.deepest => self.stop_at(node),
            Kind::Null | Kind::Boolean(_) | Kind::Number(_) | Kind::String(_) => {}
            Kind::Variable(name, reference) => self.variable(name, reference, node.span),
            _ => self.compound(node),
        }
    }

    fn compound(&mut self, node: Node<'a>) {
        self.depth += 1;
        match node.kind {
            Kind::Null
            | Kind::Boolean(_)
            | Kind::Number(_)
            | Kind::String(_)
            | Kind::Variable(..) => {
                unreachable!("a leaf is not compound")
            }
            Kind::SelfObject => self.need_object(node, "self"),
            Kind::Dollar => self.need_object(node, "$"),
            Kind::Super => {
                self.reject(node.span, "`super` needs `.` or `[` after it, or `in` before it")
            }
            Kind::Index(keyword, name) | Kind::Binary(BinaryOp::In, name, keyword)
                if matches!(keyword.kind, Kind::Super) =>
            {
                self.need_object(keyword, "super");
                self.expr(name);
            }
            Kind::Index(first, second) | Kind::Binary(_, first, second) => {
                self.expr(first);
                self.expr(second);
            }
            Kind::Unary(_, inner) | Kind::Error(inner) => self.expr(inner),
            Kind::Array(elements) => {
                for element in elements {
                    self.expr(element);
                }
            }
            Kind::ArrayComprehension(element, clauses) => {
                self.comprehension(node, clauses, |this| this.expr(element))
            }
            Kind::Object(members) => self.object(node, members),
            Kind::ObjectComprehension(members, clauses) => {
                self.comprehension(node, clauses, |this| {
                    this.check_comprehension(node, members);
                    this.object(node, members);
                })
            }
            Kind::Slice(target, parts) => {
                self.expr(target);
                parts.into_iter().for_each(|part| self.optional(part));
            }
            Kind::Call { function, arguments, .. } => {
                self.expr(function);
                for argument in arguments {
                    self.expr(argument.value);
                }
            }
            Kind::If(condition, yes, no) => {
                self.expr(condition);
                self.expr(yes);
                self.optional(no);
            }
            Kind::Local(bindings, body) => {
                self.with_locals(bindings.iter(), |this| this.expr(body))
            }
            Kind::Function(parameters, body) => self.function(parameters, body),
            Kind::Assert(assertion, rest) => {
                self.assertion(&assertion);
                self.expr(rest);
            }
            Kind::Import(kind, path) => {
                self.resolution.imports.push(Import { kind, path, span: node.span })
            }
        }
        self.depth -= 1;
    }

    #[inline]
    fn optional(&mut self, node: Option<Node<'a>>) {
        if let Some(node) = node {
            self.expr(node);
        }
    }

    pub fn assertion(&mut self, assertion: &Assertion<'a>) {
        self.expr(assertion.condition);
        self.optional(assertion.message);
    }

    fn need_object(&mut self, keyword: Node, word: &str) {
        if self.enclosing_objects == 0 && self.search.checks_scope {
            self.reject(keyword.span, format!("`{word}` can be used only inside an object"));
        }
    }

    fn variable(&mut self, name: &str, ReferenceId(reference): ReferenceId, span: Span) {
        self.resolution.meanings[reference as usize] = match self.names.find(name) {
            Some(id) => {
                self.resolution.variables[id.0 as usize].uses += 1;
                Meaning::Declared(id)
            }
            None if name == "std" => Meaning::Std,
            None if !self.search.checks_scope => return,
            None => return self.reject_unknown(name, span),
        };
    }

    #[cold]
    fn reject_unknown(&mut self, name: &str, span: Span) {
        let is_early = self.resolution.errors.len() < MOST_SUGGESTIONS;
        let search = || closest_name(name, self.names.in_scope().chain(["std"]));
        let help = is_early.then(search).flatten();
        self.report(Diagnostic {
            help,
            ..Diagnostic::new(span, format!("Unknown variable: {name}"))
        });
    }

    fn declare(&mut self, &Declaration { name, id }: &Declaration<'a>) {
        self.resolution.variables[id.0 as usize].name = name;
        self.names.declare(name.text, id);
    }

    #[inline(never)]
    fn function(&mut self, parameters: &[Parameter<'a>], body: Node<'a>) {
        let outside = self.names.count();
        for parameter in parameters {
            self.declare(parameter.variable);
        }
        for parameter in parameters {
            self.optional(parameter.default);
        }
        self.expr(body);
        self.names.truncate(outside);
    }

    /// Resolves `bindings`, and then what `inside` resolves with them in scope.
    #[inline(never)]
    pub fn with_locals(
        &mut self,
        bindings: impl Iterator<Item = &'a Binding<'a>> + Clone,
        inside: impl FnOnce(&mut Self),
    ) {
        let outside = self.names.count();
        for binding in bindings.clone() {
            self.declare(binding.variable);
        }
        for (index, binding) in bindings.enumerate() {
            let Declaration { name, id } = *binding.variable;
            if self.names.find_at(outside + index) != Some(id) {
                self.reject(name.span, format!("Duplicate local var: {}", name.text));
            }
            self.expr(binding.value);
            let variable = &mut self.resolution.variables[id.0 as usize];
            variable.is_used_early = variable.uses != 0;
        }
        inside(self);
        self.names.truncate(outside);
    }

    #[inline(never)]
    fn comprehension(&mut self, node: Node, clauses: &[Clause<'a>], item: impl FnOnce(&mut Self)) {
        if clauses.len() > MOST_CLAUSES {
            self.reject(
                node.span,
                format!("a comprehension may have at most {MOST_CLAUSES} clauses"),
            );
        }
        let outside = self.names.count();
        for clause in clauses {
            match *clause {
                Clause::If(condition) => self.expr(condition),
                Clause::For(variable, source) => {
                    self.expr(source);
                    self.declare(variable);
                }
            }
        }
        item(self);
        self.names.truncate(outside);
    }
}
