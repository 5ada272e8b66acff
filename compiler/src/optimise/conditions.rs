//! Keeps only the branch that a constant condition takes.

use crate::ir::{Expr, Kind};

#[inline]
pub fn choose_branch(expr: &mut Expr) {
    if let Kind::If([Expr { kind: Kind::Boolean(holds), .. }, yes, no]) = &mut expr.kind {
        *expr = if *holds { yes.take() } else { no.take() };
    }
}
