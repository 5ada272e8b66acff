//! From the syntax tree to the IR: static checks, name resolution and desugaring.

mod names;
mod object;

use bumpalo::Bump;
use jitsonnet_runtime::ImportKind;
use jitsonnet_runtime::abi::{Entry, Span};
use jitsonnet_syntax::ast::{self, BinaryOp, Node, UnaryOp};

use crate::ir::{self, Call, Clause, Comprehension, Expr, Function, Group, Item, Kind, VarId};
use crate::optimise::rewrite;
use names::Names;

/// Clauses in one comprehension. They nest as loops in one function, whose size must be bounded.
const MOST_CLAUSES: usize = 500;

/// What changes the code that a file compiles to.
#[derive(Clone, Copy)]
pub struct Options {
    pub optimise: bool,
    /// `--std` was given, so no function of `std` is known.
    pub custom_std: bool,
}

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
            ast::Kind::Variable(name) => self.variable(name, span)?,
            ast::Kind::SelfObject => {
                Kind::Variable(self.enclosing(node, "self", self.objects.last())?.0)
            }
            ast::Kind::Dollar => Kind::Variable(self.enclosing(node, "$", self.objects.first())?.0),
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

    fn variable(&mut self, name: &str, span: Span) -> Lowered<Kind<'a>> {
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

    fn enclosing(
        &self,
        node: Node,
        word: &str,
        object: Option<&(VarId, VarId)>,
    ) -> Lowered<(VarId, VarId)> {
        object.copied().map_or_else(
            || reject(node.span, format!("`{word}` can be used only inside an object")),
            Ok,
        )
    }

    /// `super[name]` or `name in super`.
    #[inline(never)]
    fn of_super(&mut self, entry: Entry, keyword: Node<'a>, name: Node<'a>) -> Lowered<Kind<'a>> {
        let (this, position) = self.enclosing(keyword, "super", self.objects.last())?;
        let variable =
            |variable| Expr { span: convert(keyword.span), kind: Kind::Variable(variable) };
        let name = self.expr(name)?;
        Ok(self.primitive(entry, &[variable(this), variable(position), name]))
    }

    #[inline(never)]
    fn index(&mut self, target: Node<'a>, index: Node<'a>) -> Lowered<Kind<'a>> {
        if let ast::Kind::Super = target.kind {
            return self.of_super(Entry::SuperIndex, target, index);
        }
        let (target, index) = (self.expr(target)?, self.expr(index)?);
        Ok(match index.kind {
            Kind::String(name) => Kind::Field(self.arena.alloc(target), name),
            _ => self.primitive(Entry::Index, &[target, index]),
        })
    }

    #[inline(never)]
    fn slice(
        &mut self,
        target: Node<'a>,
        parts: [Option<Node<'a>>; 3],
        span: Span,
    ) -> Lowered<Kind<'a>> {
        let [start, end, step] = parts;
        let operands =
            self.each(&[Some(target), start, end, step], |this, part| this.or_null(*part, span))?;
        Ok(Kind::Primitive(Entry::Slice, operands))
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
        let names = self
            .arena
            .alloc_slice_fill_iter(named.iter().map(|argument| argument.name.unwrap_or_default()));
        Ok(Kind::Call(self.arena.alloc(Call { function, arguments, names, tailstrict })))
    }

    #[inline(never)]
    fn unary(&mut self, operator: UnaryOp, operand: Node<'a>) -> Lowered<Kind<'a>> {
        let entry = match operator {
            UnaryOp::Plus => Entry::Positive,
            UnaryOp::Minus => Entry::Negate,
            UnaryOp::Not => Entry::Not,
            UnaryOp::Complement => Entry::Complement,
        };
        let operand = self.expr(operand)?;
        Ok(self.primitive(entry, &[operand]))
    }

    #[inline(never)]
    fn binary(
        &mut self,
        operator: BinaryOp,
        left: Node<'a>,
        right: Node<'a>,
        span: Span,
    ) -> Lowered<Kind<'a>> {
        if operator == BinaryOp::In && matches!(right.kind, ast::Kind::Super) {
            return self.of_super(Entry::InSuper, right, left);
        }
        let (left, right) = (self.expr(left)?, self.expr(right)?);
        let constant = |boolean| Expr { span, kind: Kind::Boolean(boolean) };
        let entry = match operator {
            BinaryOp::And => {
                return Ok(Kind::If(self.arena.alloc([
                    left,
                    self.boolean(right, 0),
                    constant(false),
                ])));
            }
            BinaryOp::Or => {
                return Ok(Kind::If(self.arena.alloc([
                    left,
                    constant(true),
                    self.boolean(right, 0),
                ])));
            }
            BinaryOp::Percent if self.options.custom_std => {
                return Ok(self.custom_percent(left, right, span));
            }
            BinaryOp::Percent => Entry::Percent,
            BinaryOp::Multiply => Entry::Multiply,
            BinaryOp::Divide => Entry::Divide,
            BinaryOp::Add => Entry::Add,
            BinaryOp::Subtract => Entry::Subtract,
            BinaryOp::ShiftLeft => Entry::ShiftLeft,
            BinaryOp::ShiftRight => Entry::ShiftRight,
            BinaryOp::Less => Entry::Less,
            BinaryOp::LessOrEqual => Entry::LessOrEqual,
            BinaryOp::Greater => Entry::Greater,
            BinaryOp::GreaterOrEqual => Entry::GreaterOrEqual,
            BinaryOp::In => Entry::In,
            BinaryOp::Equal => Entry::Equal,
            BinaryOp::NotEqual => Entry::NotEqual,
            BinaryOp::BitAnd => Entry::BitAnd,
            BinaryOp::BitXor => Entry::BitXor,
            BinaryOp::BitOr => Entry::BitOr,
        };
        Ok(self.primitive(entry, &[left, right]))
    }

    /// Under `--std`, `%` is that library's `std.mod`, and so uses its `std.format`.
    #[inline(never)]
    fn custom_percent(&mut self, left: Expr<'a>, right: Expr<'a>, span: Span) -> Kind<'a> {
        self.std_uses += 1;
        let library = self.arena.alloc(Expr { span, kind: Kind::Primitive(Entry::Library, &[]) });
        let function = Expr { span, kind: Kind::Field(library, "mod") };
        let arguments = self.arena.alloc([left, right]);
        Kind::Call(self.arena.alloc(Call { function, arguments, names: &[], tailstrict: false }))
    }

    /// Checks that `expr` is a boolean. The check moves into branches, where a `tailstrict` call can
    /// take it along and stay a tail call.
    fn boolean(&self, expr: Expr<'a>, depth: u32) -> Expr<'a> {
        const DEEPEST: u32 = 16;
        let kind = match expr.kind {
            Kind::Boolean(_) => expr.kind,
            Kind::Primitive(entry, _) if crate::sites::gives_boolean(entry) => expr.kind,
            Kind::If(&[condition, yes, no]) if depth < DEEPEST => Kind::If(self.arena.alloc([
                condition,
                self.boolean(yes, depth + 1),
                self.boolean(no, depth + 1),
            ])),
            Kind::Let(group, &body) if depth < DEEPEST => {
                Kind::Let(group, self.arena.alloc(self.boolean(body, depth + 1)))
            }
            _ => self.primitive(Entry::Boolean, &[expr]),
        };
        Expr { span: expr.span, kind }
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

    #[inline(never)]
    fn function(
        &mut self,
        parameters: &[ast::Parameter<'a>],
        body: Node<'a>,
        name: Option<&'a str>,
        own: Option<VarId>,
    ) -> Lowered<Kind<'a>> {
        let uses = |this: &Self| own.map(|own| this.names.uses(own));
        let (scope, uses_before) = (self.names.open_scope(), uses(self));
        let mut variables =
            self.names.declare_all(parameters.iter().map(|parameter| parameter.name));
        let parameters = self.each(parameters, |this, parameter| {
            let default = parameter.default.map(|default| this.expr(default)).transpose()?;
            Ok((variables.next().expect("each parameter was declared"), default))
        })?;
        let body = self.expr(body)?;
        self.names.close_scope(scope);
        let own_variable = own.filter(|_| uses(self) != uses_before);
        Ok(Kind::Function(self.arena.alloc(Function { name, own_variable, parameters, body })))
    }

    /// Lowers `bindings`, and then what `inside` lowers with them in scope.
    #[inline(never)]
    fn with_locals<T>(
        &mut self,
        bindings: &[ast::Binding<'a>],
        inside: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<(Group<'a>, T)> {
        let scope = self.names.open_scope();
        let variables = self.names.declare_all(bindings.iter().map(|binding| binding.name.text));
        let mut lowered = bumpalo::collections::Vec::with_capacity_in(bindings.len(), self.arena);
        let mut is_recursive = false;
        for (variable, binding) in variables.zip(bindings) {
            if self.names.is_shadowed(variable) {
                return reject(
                    binding.name.span,
                    format!("Duplicate local var: {}", binding.name.text),
                );
            }
            let value = self.named(binding.value, Some(binding.name.text), Some(variable))?;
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
    fn comprehension(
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
            ast::Clause::For(name, source) => {
                let source = this.expr(source)?;
                Ok(Clause::For(this.names.declare(name), source))
            }
        })?;
        let item = item(self)?;
        self.names.close_scope(scope);
        Ok(Kind::Comprehension(self.arena.alloc(Comprehension { clauses, item })))
    }
}
