//! From the syntax tree to the IR: static checks, name resolution and desugaring.

mod names;
mod object;
mod operators;
mod scopes;

use bumpalo::Bump;
use jitsonnet_runtime::ImportKind;
use jitsonnet_runtime::abi::{Entry, Span};
use jitsonnet_syntax::ast::{self, Node};

use crate::ir::{self, Call, Expr, Item, Kind, VarId};
use crate::optimise::rewrite;
use crate::options::Options;
use names::Names;

pub enum Rejection {
    Invalid { span: Span, message: String, help: Option<String> },
    TooDeep(Span),
}

type Lowered<T> = Result<T, Box<Rejection>>;

fn reject<T>(span: ast::Span, message: impl Into<String>) -> Lowered<T> {
    Err(Box::new(Rejection::Invalid { span: convert(span), message: message.into(), help: None }))
}

fn convert(ast::Span { start, end }: ast::Span) -> Span {
    Span { start, end }
}

/// The caller has enough stack for `deepest` levels of nesting.
pub fn lower<'a>(
    root: Node<'a>,
    text: &'a str,
    arena: &'a Bump,
    options: Options,
    deepest: usize,
) -> Lowered<ir::File<'a>> {
    let mut lowering = Lowering {
        text,
        arena,
        options,
        levels_left: deepest,
        names: Names::default(),
        objects: Vec::new(),
        imports: Vec::new(),
        std_uses: 0,
    };
    let body = lowering.expr(root)?;
    let Lowering { names, imports, std_uses, .. } = lowering;
    Ok(ir::File { body, variables: names.into_names(), imports, uses_library: std_uses != 0 })
}

struct Lowering<'a> {
    text: &'a str,
    arena: &'a Bump,
    options: Options,
    levels_left: usize,
    names: Names<'a>,
    /// `self` and the layer's position for each enclosing object, outermost first.
    objects: Vec<(VarId, VarId)>,
    imports: Vec<(ImportKind, &'a str)>,
    /// Mentions of `std` that were not bound to a builtin.
    std_uses: usize,
}

impl<'a> Lowering<'a> {
    fn build(&mut self, span: Span, mut kind: Kind<'a>) -> Expr<'a> {
        if self.options.optimise {
            let was_field = matches!(kind, Kind::Field(..));
            kind = rewrite::simplify(kind, self.arena, !self.options.custom_std);
            self.std_uses -= usize::from(was_field && !matches!(kind, Kind::Field(..)));
        }
        Expr { span, kind }
    }

    fn primitive(&self, entry: Entry, operands: &[Expr<'a>]) -> Kind<'a> {
        Kind::Primitive(entry, self.arena.alloc_slice_copy(operands))
    }

    fn each<T, U>(
        &mut self,
        items: &[T],
        mut lower: impl FnMut(&mut Self, &T) -> Lowered<U>,
    ) -> Lowered<&'a [U]> {
        let arena = self.arena;
        Ok(arena.alloc_slice_try_fill_iter(items.iter().map(|item| lower(self, item)))?)
    }

    fn expr(&mut self, node: Node<'a>) -> Lowered<Expr<'a>> {
        self.named(node, None, None)
    }

    /// A function takes the name of the variable or field that it is the value of.
    fn named(
        &mut self,
        node: Node<'a>,
        name: Option<&'a str>,
        own: Option<VarId>,
    ) -> Lowered<Expr<'a>> {
        let span = convert(node.span);
        self.levels_left =
            self.levels_left.checked_sub(1).ok_or_else(|| Box::new(Rejection::TooDeep(span)))?;
        let lowered = self.desugar(node, name, own);
        self.levels_left += 1;
        lowered
    }

    fn or_null(&mut self, node: Option<Node<'a>>, span: Span) -> Lowered<Expr<'a>> {
        node.map_or(Ok(Expr { span, kind: Kind::Null }), |node| self.expr(node))
    }

    fn desugar(
        &mut self,
        node: Node<'a>,
        name: Option<&'a str>,
        own: Option<VarId>,
    ) -> Lowered<Expr<'a>> {
        let span = convert(node.span);
        let kind = match node.kind {
            ast::Kind::Null => Kind::Null,
            ast::Kind::Boolean(boolean) => Kind::Boolean(boolean),
            ast::Kind::Number(number) if number.is_finite() => Kind::Number(number),
            ast::Kind::Number(_) => {
                self.primitive(Entry::Raise, &[Expr { span, kind: Kind::String("overflow") }])
            }
            ast::Kind::String(string) => Kind::String(string),
            ast::Kind::Variable(name, _) => self.variable(name, span)?,
            ast::Kind::SelfObject => {
                Kind::Variable(self.enclosing(node, "self", self.objects.last().copied())?.0)
            }
            ast::Kind::Dollar => {
                Kind::Variable(self.enclosing(node, "$", self.objects.first().copied())?.0)
            }
            ast::Kind::Super => {
                return reject(node.span, "`super` needs `.` or `[` after it, or `in` before it");
            }
            ast::Kind::Array(elements) => {
                Kind::Array(self.each(elements, |this, element| this.expr(element))?)
            }
            ast::Kind::ArrayComprehension(element, clauses) => {
                self.comprehension(node, clauses, |this| Ok(Item::Element(this.expr(element)?)))?
            }
            ast::Kind::Object(members) => Kind::Object(self.object(members)?),
            ast::Kind::ObjectComprehension(members, clauses) => {
                self.comprehension(node, clauses, |this| {
                    Ok(Item::Field(this.merged_field(node, members)?))
                })?
            }
            ast::Kind::Index(target, index) => self.index(target, index)?,
            ast::Kind::Slice(target, parts) => self.slice(target, parts, span)?,
            ast::Kind::Call { function, arguments, tailstrict } => {
                self.call(function, arguments, tailstrict)?
            }
            ast::Kind::Unary(operator, operand) => self.unary(operator, operand)?,
            ast::Kind::Binary(operator, left, right) => self.binary(operator, left, right, span)?,
            ast::Kind::If(condition, yes, no) => Kind::If(self.arena.alloc([
                self.expr(condition)?,
                self.expr(yes)?,
                self.or_null(no, span)?,
            ])),
            ast::Kind::Local(bindings, body) => {
                let (group, body) = self.with_locals(bindings, |this| this.expr(body))?;
                if group.bindings.is_empty() {
                    return Ok(body);
                }
                Kind::Let(self.arena.alloc(group), self.arena.alloc(body))
            }
            ast::Kind::Function(parameters, body) => self.function(parameters, body, name, own)?,
            ast::Kind::Assert(assertion, rest) => {
                self.assertion(assertion, "Assertion failed", Some(rest))?
            }
            ast::Kind::Error(message) => {
                let message = self.expr(message)?;
                self.primitive(Entry::Raise, &[message])
            }
            ast::Kind::Import(kind, path) => {
                let kind = match kind {
                    ast::ImportKind::Code => ImportKind::Code,
                    ast::ImportKind::Text => ImportKind::Text,
                    ast::ImportKind::Bytes => ImportKind::Bytes,
                };
                self.imports.push((kind, path));
                Kind::Import(kind, path)
            }
        };
        Ok(self.build(span, kind))
    }

    #[inline(never)]
    fn call(
        &mut self,
        function: Node<'a>,
        given: &[ast::Argument<'a>],
        tailstrict: bool,
    ) -> Lowered<Kind<'a>> {
        let function = self.expr(function)?;
        let arguments = self.each(given, |this, argument| this.expr(argument.value))?;
        let named = &given[given.partition_point(|argument| argument.name.is_none())..];
        let names = self.arena.alloc_slice_fill_iter(
            named.iter().map(|argument| argument.name.map_or("", |name| name.text)),
        );
        Ok(Kind::Call(self.arena.alloc(Call { function, arguments, names, tailstrict })))
    }

    #[inline(never)]
    fn assertion(
        &mut self,
        assertion: ast::Assertion<'a>,
        default_message: &'static str,
        rest: Option<Node<'a>>,
    ) -> Lowered<Kind<'a>> {
        let span = convert(assertion.span);
        let condition = self.expr(assertion.condition)?;
        let message = match assertion.message {
            Some(message) => self.expr(message)?,
            None => Expr { span, kind: Kind::String(default_message) },
        };
        let failure = Expr { span, kind: self.primitive(Entry::Raise, &[message]) };
        Ok(Kind::If(self.arena.alloc([condition, self.or_null(rest, span)?, failure])))
    }
}
