//! What the grammar's rules do, where that is more than one line.

use std::cell::Cell;

use bumpalo::Bump;

use crate::Diagnostic;
use crate::ast::{
    Argument, BinaryOp, Clause, Declaration, DeclarationId, Expr, ImportKind, Kind, Name, Node,
    ReferenceId, Span, Tree,
};

pub struct Builder<'a> {
    pub arena: &'a Bump,
    declarations: Cell<u32>,
    references: Cell<u32>,
}

/// One side of a binary operator, with its extent, which unlike the node's includes any parentheses.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    pub start: u32,
    pub node: Node<'a>,
    pub end: u32,
}

/// Terms that wait for their right side, loosest operator last.
///
/// Precedence is settled here because a grammar rule for each level would cost every operand a dozen
/// reductions.
pub struct Pending<'a> {
    left: Term<'a>,
    operator: BinaryOp,
    outer: Option<&'a Pending<'a>>,
}

impl<'a> Builder<'a> {
    pub fn new(arena: &'a Bump) -> Builder<'a> {
        Builder { arena, declarations: Cell::new(0), references: Cell::new(0) }
    }

    pub fn tree(&self, text: &'a str, root: Node<'a>) -> Tree<'a> {
        Tree {
            text,
            root,
            declaration_count: self.declarations.get() as usize,
            reference_count: self.references.get() as usize,
        }
    }

    #[inline]
    pub fn declaration(&self, name: Name<'a>) -> &'a Declaration<'a> {
        let id = DeclarationId(self.declarations.replace(self.declarations.get() + 1));
        self.arena.alloc(Declaration { name, id })
    }

    #[inline]
    pub fn variable(&self, name: &'a str) -> Kind<'a> {
        Kind::Variable(name, ReferenceId(self.references.replace(self.references.get() + 1)))
    }

    #[inline]
    pub fn node(&self, start: u32, kind: Kind<'a>, end: u32) -> Node<'a> {
        self.arena.alloc(Expr { span: Span { start, end }, kind })
    }

    /// Applies the pending operators that bind at least as tightly as `precedence`.
    fn reduce(
        &self,
        mut pending: Option<&'a Pending<'a>>,
        mut right: Term<'a>,
        precedence: u8,
    ) -> (Option<&'a Pending<'a>>, Term<'a>) {
        while let Some(&Pending { left, operator, outer }) = pending
            && operator.precedence() >= precedence
        {
            let node =
                self.node(left.start, Kind::Binary(operator, left.node, right.node), right.end);
            (pending, right) = (outer, Term { start: left.start, node, end: right.end });
        }
        (pending, right)
    }

    pub fn push_operator(
        &self,
        pending: Option<&'a Pending<'a>>,
        term: Term<'a>,
        operator: BinaryOp,
    ) -> &'a Pending<'a> {
        let (outer, left) = self.reduce(pending, term, operator.precedence());
        self.arena.alloc(Pending { left, operator, outer })
    }

    pub fn finish_operators(&self, pending: &'a Pending<'a>, last: Term<'a>) -> Node<'a> {
        let (_, whole) = self.reduce(Some(pending), last, 0);
        whole.node
    }
}

fn refuse(span: Span, message: &str) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(span, message))
}

pub fn import<'a>(kind: ImportKind, path: Node<'a>) -> Result<Kind<'a>, Box<Diagnostic>> {
    match path.kind {
        Kind::String(path) => Ok(Kind::Import(kind, path)),
        _ => Err(refuse(path.span, "an import needs a string literal: it cannot be computed")),
    }
}

pub fn comprehension<'a>(
    elements: &[Node<'a>],
    clauses: &'a [Clause<'a>],
) -> Result<Kind<'a>, Box<Diagnostic>> {
    match elements.get(1) {
        Some(extra) => Err(refuse(extra.span, "an array comprehension can have only one element")),
        None => Ok(Kind::ArrayComprehension(elements[0], clauses)),
    }
}

pub fn check_argument_order(arguments: &[Argument]) -> Result<(), Box<Diagnostic>> {
    match arguments
        .array_windows()
        .find(|[first, second]| first.name.is_some() && second.name.is_none())
    {
        Some([_, late]) => {
            Err(refuse(late.value.span, "a positional argument cannot follow a named one"))
        }
        None => Ok(()),
    }
}
