//! From a resolved syntax tree to the IR. This only removes sugar: it cannot fail, and improves nothing.

mod object;
mod operators;
mod scopes;

use bumpalo::Bump;
use jitsonnet_runtime::ImportKind;
use jitsonnet_runtime::abi::{Entry, Span};
use jitsonnet_syntax::ast::{self, Node};

use crate::ir::{self, Call, Expr, Item, Kind};
use crate::options::Options;
use crate::resolve::Resolution;
use object::Receiver;

fn convert(ast::Span { start, end }: ast::Span) -> Span {
    Span { start, end }
}

pub fn import_kind(kind: ast::ImportKind) -> ImportKind {
    match kind {
        ast::ImportKind::Code => ImportKind::Code,
        ast::ImportKind::Text => ImportKind::Text,
        ast::ImportKind::Bytes => ImportKind::Bytes,
    }
}

/// `resolution` is that of the tree, and has no errors.
pub fn lower<'a>(
    root: Node<'a>,
    resolution: &'a Resolution<'a>,
    arena: &'a Bump,
    options: Options,
) -> ir::File<'a> {
    let mut lowering = Lowering {
        resolution,
        arena,
        custom_std: options.custom_std,
        variables: resolution.variables.iter().map(|variable| variable.name.text).collect(),
        receivers: Vec::new(),
    };
    ir::File { body: lowering.expr(root), variables: lowering.variables }
}

struct Lowering<'a> {
    resolution: &'a Resolution<'a>,
    arena: &'a Bump,
    custom_std: bool,
    /// The names of the declared variables, and then two for each object.
    variables: Vec<&'a str>,
    /// One for each enclosing object, outermost first.
    receivers: Vec<Receiver>,
}

impl<'a> Lowering<'a> {
    #[inline]
    fn primitive<const COUNT: usize>(&self, entry: Entry, operands: [Expr<'a>; COUNT]) -> Kind<'a> {
        Kind::Primitive(entry, self.arena.alloc(operands))
    }

    #[inline]
    fn each<T, U>(
        &mut self,
        items: &[T],
        mut lower: impl FnMut(&mut Self, &T) -> U,
    ) -> &'a mut [U] {
        let arena = self.arena;
        arena.alloc_slice_fill_with(items.len(), |index| lower(self, &items[index]))
    }

    /// For stack traces, a function takes the name of the variable or field that it is the value of.
    #[inline]
    fn named(&mut self, node: Node<'a>, name: Option<&'a str>) -> Expr<'a> {
        match node.kind {
            ast::Kind::Function(parameters, body) => {
                Expr { span: convert(node.span), kind: self.function(parameters, body, name) }
            }
            _ => self.expr(node),
        }
    }

    fn or_null(&mut self, node: Option<Node<'a>>, span: Span) -> Expr<'a> {
        node.map_or(Expr { span, kind: Kind::Null }, |node| self.expr(node))
    }

    fn expr(&mut self, node: Node<'a>) -> Expr<'a> {
        let span = convert(node.span);
        let kind = match node.kind {
            ast::Kind::Null => Kind::Null,
            ast::Kind::Boolean(boolean) => Kind::Boolean(boolean),
            ast::Kind::Number(number) if number.is_finite() => Kind::Number(number),
            ast::Kind::Number(_) => {
                self.primitive(Entry::Raise, [Expr { span, kind: Kind::String("overflow") }])
            }
            ast::Kind::String(string) => Kind::String(string),
            ast::Kind::Variable(_, reference) => self.variable(reference),
            ast::Kind::SelfObject => self.innermost_receiver().mention_self(),
            ast::Kind::Dollar => self.receivers[0].mention_self(),
            ast::Kind::Super => unreachable!("`super` on its own is a static error"),
            ast::Kind::Array(elements) => {
                Kind::Array(self.each(elements, |this, element| this.expr(element)))
            }
            ast::Kind::ArrayComprehension(element, clauses) => {
                self.comprehension(clauses, |this| Item::Element(this.expr(element)))
            }
            ast::Kind::Object(members) => Kind::Object(self.object(node, members)),
            ast::Kind::ObjectComprehension(members, clauses) => {
                self.comprehension(clauses, |this| Item::Field(this.merged_field(node, members)))
            }
            ast::Kind::Index(target, index) => self.index(target, index),
            ast::Kind::Slice(target, parts) => self.slice(target, parts, span),
            ast::Kind::Call { function, arguments, tailstrict } => {
                self.call(function, arguments, tailstrict)
            }
            ast::Kind::Unary(operator, operand) => self.unary(operator, operand),
            ast::Kind::Binary(operator, left, right) => self.binary(operator, left, right, span),
            ast::Kind::If(condition, yes, no) => {
                let parts = [self.expr(condition), self.expr(yes), self.or_null(no, span)];
                Kind::If(self.arena.alloc(parts))
            }
            ast::Kind::Local(bindings, body) => self.locals(bindings, body),
            ast::Kind::Function(parameters, body) => self.function(parameters, body, None),
            ast::Kind::Assert(assertion, rest) => {
                self.assertion(&assertion, "Assertion failed", Some(rest))
            }
            ast::Kind::Error(message) => {
                let message = self.expr(message);
                self.primitive(Entry::Raise, [message])
            }
            ast::Kind::Import(kind, path) => Kind::Import(import_kind(kind), path),
        };
        Expr { span, kind }
    }

    #[inline(never)]
    fn call(
        &mut self,
        function: Node<'a>,
        given: &[ast::Argument<'a>],
        tailstrict: bool,
    ) -> Kind<'a> {
        let function = self.expr(function);
        let arguments = self.each(given, |this, argument| this.expr(argument.value));
        let named = &given[given.partition_point(|argument| argument.name.is_none())..];
        let names = self.each(named, |_, argument| argument.name.map_or("", |name| name.text));
        Kind::Call(self.arena.alloc(Call { function, arguments, names, tailstrict }))
    }

    #[inline(never)]
    fn assertion(
        &mut self,
        assertion: &ast::Assertion<'a>,
        default_message: &'static str,
        rest: Option<Node<'a>>,
    ) -> Kind<'a> {
        let span = convert(assertion.span);
        let condition = self.expr(assertion.condition);
        let message = match assertion.message {
            Some(message) => self.expr(message),
            None => Expr { span, kind: Kind::String(default_message) },
        };
        let failure = Expr { span, kind: self.primitive(Entry::Raise, [message]) };
        Kind::If(self.arena.alloc([condition, self.or_null(rest, span), failure]))
    }
}
