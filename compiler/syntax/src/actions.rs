//! What the grammar's rules do, where that is more than one line.

use bumpalo::Bump;

use crate::SyntaxError;
use crate::ast::{Argument, BinaryOp, Clause, Expr, ImportKind, Kind, Node, Span};

#[derive(Clone, Copy)]
pub struct Builder<'a> {
    pub arena: &'a Bump,
}

/// An operand with its extent, which unlike the node's includes any parentheses.
#[derive(Clone, Copy)]
pub struct Operand<'a>(pub u32, pub Node<'a>, pub u32);

/// Operands that wait for their right side, loosest operator last.
///
/// Precedence is settled here because a grammar rule for each level would cost every operand a dozen
/// reductions.
pub struct Pending<'a> {
    left: Operand<'a>,
    operator: BinaryOp,
    outer: Option<&'a Pending<'a>>,
}

impl<'a> Builder<'a> {
    #[inline]
    pub fn node(self, start: u32, kind: Kind<'a>, end: u32) -> Node<'a> {
        self.arena.alloc(Expr { span: Span { start, end }, kind })
    }

    /// Applies the pending operators that bind at least as tightly as `precedence`.
    fn reduce(
        self,
        mut pending: Option<&'a Pending<'a>>,
        mut right: Operand<'a>,
        precedence: u8,
    ) -> (Option<&'a Pending<'a>>, Operand<'a>) {
        while let Some(&Pending { left, operator, outer }) = pending
            && operator.precedence() >= precedence
        {
            let node = self.node(left.0, Kind::Binary(operator, left.1, right.1), right.2);
            (pending, right) = (outer, Operand(left.0, node, right.2));
        }
        (pending, right)
    }

    pub fn push_operator(
        self,
        pending: Option<&'a Pending<'a>>,
        operand: Operand<'a>,
        operator: BinaryOp,
    ) -> &'a Pending<'a> {
        let (outer, left) = self.reduce(pending, operand, operator.precedence());
        self.arena.alloc(Pending { left, operator, outer })
    }

    pub fn finish_operators(self, pending: &'a Pending<'a>, last: Operand<'a>) -> Node<'a> {
        self.reduce(Some(pending), last, 0).1.1
    }
}

pub fn import<'a>(kind: ImportKind, path: Node<'a>) -> Result<Kind<'a>, SyntaxError> {
    match path.kind {
        Kind::String(path) => Ok(Kind::Import(kind, path)),
        _ => Err(SyntaxError::new(
            path.span,
            "an import needs a string literal: it cannot be computed",
        )),
    }
}

pub fn comprehension<'a>(
    elements: &[Node<'a>],
    clauses: &'a [Clause<'a>],
) -> Result<Kind<'a>, SyntaxError> {
    match elements.get(1) {
        Some(extra) => {
            Err(SyntaxError::new(extra.span, "an array comprehension can have only one element"))
        }
        None => Ok(Kind::ArrayComprehension(elements[0], clauses)),
    }
}

pub fn check_argument_order(arguments: &[Argument]) -> Result<(), SyntaxError> {
    match arguments
        .array_windows()
        .find(|[first, second]| first.name.is_some() && second.name.is_none())
    {
        Some([_, late]) => Err(SyntaxError::new(
            late.value.span,
            "a positional argument cannot follow a named one",
        )),
        None => Ok(()),
    }
}
