//! Lowering operators, indexes and slices.

use jitsonnet_runtime::abi::{Entry, Span};
use jitsonnet_syntax::ast::{self, BinaryOp, Node, UnaryOp};

use super::{Lowering, convert};
use crate::ir::{Call, Expr, Kind};

impl<'a> Lowering<'a> {
    /// `super[name]` or `name in super`.
    #[inline(never)]
    fn of_super(&mut self, entry: Entry, keyword: Node<'a>, name: Node<'a>) -> Kind<'a> {
        let receiver = self.innermost_receiver();
        receiver.mentions_super = true;
        let (this, position) = (receiver.this, receiver.position);
        let variable =
            |variable| Expr { span: convert(keyword.span), kind: Kind::Variable(variable) };
        let name = self.expr(name);
        self.primitive(entry, [variable(this), variable(position), name])
    }

    #[inline(never)]
    pub(super) fn index(&mut self, target: Node<'a>, index: Node<'a>) -> Kind<'a> {
        if let ast::Kind::Super = target.kind {
            return self.of_super(Entry::SuperIndex, target, index);
        }
        let target = self.expr(target);
        if let ast::Kind::String(name) = index.kind {
            return Kind::Field(self.arena.alloc(target), name);
        }
        let index = self.expr(index);
        self.primitive(Entry::Index, [target, index])
    }

    #[inline(never)]
    pub(super) fn slice(
        &mut self,
        target: Node<'a>,
        parts: [Option<Node<'a>>; 3],
        span: Span,
    ) -> Kind<'a> {
        let [start, end, step] = parts;
        let operands =
            self.each(&[Some(target), start, end, step], |this, part| this.or_null(*part, span));
        Kind::Primitive(Entry::Slice, operands)
    }

    #[inline(never)]
    pub(super) fn unary(&mut self, operator: UnaryOp, operand: Node<'a>) -> Kind<'a> {
        let entry = match operator {
            UnaryOp::Plus => Entry::Positive,
            UnaryOp::Minus => Entry::Negate,
            UnaryOp::Not => Entry::Not,
            UnaryOp::Complement => Entry::Complement,
        };
        let operand = self.expr(operand);
        self.primitive(entry, [operand])
    }

    #[inline(never)]
    pub(super) fn binary(
        &mut self,
        operator: BinaryOp,
        left: Node<'a>,
        right: Node<'a>,
        span: Span,
    ) -> Kind<'a> {
        if operator == BinaryOp::In && matches!(right.kind, ast::Kind::Super) {
            return self.of_super(Entry::InSuper, right, left);
        }
        let (left, right) = (self.expr(left), self.expr(right));
        let constant = |boolean| Expr { span, kind: Kind::Boolean(boolean) };
        let entry = match operator {
            BinaryOp::And => {
                return Kind::If(self.arena.alloc([left, self.boolean(right), constant(false)]));
            }
            BinaryOp::Or => {
                return Kind::If(self.arena.alloc([left, constant(true), self.boolean(right)]));
            }
            BinaryOp::Percent if self.custom_std => return self.custom_percent(left, right, span),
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
            BinaryOp::In => return self.primitive(Entry::In, [right, left]),
            BinaryOp::Equal => Entry::Equal,
            BinaryOp::NotEqual => Entry::NotEqual,
            BinaryOp::BitAnd => Entry::BitAnd,
            BinaryOp::BitXor => Entry::BitXor,
            BinaryOp::BitOr => Entry::BitOr,
        };
        self.primitive(entry, [left, right])
    }

    /// Under `--std`, `%` is that library's `std.mod`, and so uses its `std.format`.
    #[inline(never)]
    fn custom_percent(&self, left: Expr<'a>, right: Expr<'a>, span: Span) -> Kind<'a> {
        let library =
            self.arena.alloc(Expr { span, kind: Kind::Primitive(Entry::Library, &mut []) });
        let function = Expr { span, kind: Kind::Field(library, "mod") };
        let arguments = self.arena.alloc([left, right]);
        Kind::Call(self.arena.alloc(Call { function, arguments, names: &[], tailstrict: false }))
    }

    /// The right side of `&&` or `||`, with a check that it is a boolean.
    fn boolean(&self, mut expr: Expr<'a>) -> Expr<'a> {
        self.check_boolean(&mut expr, 0);
        expr
    }

    /// The check goes into branches, where a `tailstrict` call can take it along and stay a tail call.
    fn check_boolean(&self, expr: &mut Expr<'a>, depth: u32) {
        const DEEPEST: u32 = 16;
        match &mut expr.kind {
            Kind::Boolean(_) => {}
            Kind::Primitive(entry, _) if entry.gives_boolean() => {}
            Kind::If([_, yes, no]) if depth < DEEPEST => {
                self.check_boolean(yes, depth + 1);
                self.check_boolean(no, depth + 1);
            }
            Kind::Let(_, body) if depth < DEEPEST => self.check_boolean(body, depth + 1),
            _ => expr.kind = self.primitive(Entry::Boolean, [expr.take()]),
        }
    }
}
