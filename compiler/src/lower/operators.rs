//! Lowering operators, indexes and slices.

use jitsonnet_runtime::abi::{Entry, Span};
use jitsonnet_syntax::ast::{self, BinaryOp, Node, UnaryOp};

use super::{Lowered, Lowering, convert};
use crate::ir::{Call, Expr, Kind};

impl<'a> Lowering<'a> {
    /// `super[name]` or `name in super`.
    #[inline(never)]
    fn of_super(&mut self, entry: Entry, keyword: Node<'a>, name: Node<'a>) -> Lowered<Kind<'a>> {
        let (this, position) = self.enclosing(keyword, "super", self.objects.last().copied())?;
        self.names.count_use(position);
        let variable =
            |variable| Expr { span: convert(keyword.span), kind: Kind::Variable(variable) };
        let name = self.expr(name)?;
        Ok(self.primitive(entry, &[variable(this), variable(position), name]))
    }

    #[inline(never)]
    pub(super) fn index(&mut self, target: Node<'a>, index: Node<'a>) -> Lowered<Kind<'a>> {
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
    pub(super) fn slice(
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
    pub(super) fn unary(&mut self, operator: UnaryOp, operand: Node<'a>) -> Lowered<Kind<'a>> {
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
    pub(super) fn binary(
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
            // go-jsonnet evaluates the object first.
            BinaryOp::In => return Ok(self.primitive(Entry::In, &[right, left])),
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
            Kind::Primitive(entry, _) if entry.gives_boolean() => expr.kind,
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
}
