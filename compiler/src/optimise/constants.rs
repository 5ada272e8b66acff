//! Computes operators on constants. Only what cannot fail is folded; the runtime reports the rest.

use bumpalo::Bump;
use jitsonnet_runtime::abi::Entry;

use crate::ir::{Expr, Kind};

/// Longer literals are joined at run time, so that folding a chain of them stays linear.
const LONGEST_FOLDED_STRING: usize = 1024;

#[inline]
pub fn fold<'a>(expr: &mut Expr<'a>, arena: &'a Bump) {
    if let Kind::Primitive(entry, operands) = &expr.kind
        && let [first, ..] = &**operands
        && first.kind.is_constant()
        && let Some(result) = result(*entry, &first.kind, operands.get(1), arena)
    {
        expr.kind = result;
    }
}

fn result<'a>(
    entry: Entry,
    first: &Kind,
    second: Option<&Expr>,
    arena: &'a Bump,
) -> Option<Kind<'a>> {
    let number = match (entry, first, second.map(|second| &second.kind)) {
        (Entry::Boolean, Kind::Boolean(boolean), _) => return Some(Kind::Boolean(*boolean)),
        (Entry::Not, Kind::Boolean(boolean), _) => return Some(Kind::Boolean(!boolean)),
        (Entry::Equal | Entry::NotEqual, _, Some(second)) if second.is_constant() => {
            return Some(Kind::Boolean(are_equal(first, second) == (entry == Entry::Equal)));
        }
        (Entry::Negate, Kind::Number(number), _) => -number,
        (Entry::Add, Kind::Number(left), Some(Kind::Number(right))) => left + right,
        (Entry::Subtract, Kind::Number(left), Some(Kind::Number(right))) => left - right,
        (Entry::Multiply, Kind::Number(left), Some(Kind::Number(right))) => left * right,
        (Entry::Divide, Kind::Number(left), Some(Kind::Number(right))) => left / right,
        (Entry::Add, Kind::String(left), Some(Kind::String(right)))
            if left.len() + right.len() <= LONGEST_FOLDED_STRING =>
        {
            return Some(Kind::String(arena.alloc_str(&[*left, *right].concat())));
        }
        _ => return None,
    };
    number.is_finite().then_some(Kind::Number(number))
}

fn are_equal(left: &Kind, right: &Kind) -> bool {
    match (left, right) {
        (Kind::Null, Kind::Null) => true,
        (Kind::Boolean(left), Kind::Boolean(right)) => left == right,
        (Kind::Number(left), Kind::Number(right)) => left == right,
        (Kind::String(left), Kind::String(right)) => left == right,
        _ => false,
    }
}
