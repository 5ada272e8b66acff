//! Local simplifications of a node whose children are already simplified.

use bumpalo::Bump;
use jitsonnet_runtime::abi::Entry;
use jitsonnet_stdlib::{BUILTINS, SOURCE_FIELDS};

use crate::ir::{Expr, Kind};

/// Longer literals are joined at run time, so that folding a chain of them stays linear.
const LONGEST_FOLDED_STRING: usize = 1024;

/// Whether a variable bound to this can be replaced by it everywhere.
pub fn is_free_to_copy(kind: &Kind) -> bool {
    kind.is_constant()
        || matches!(kind, Kind::Variable(_) | Kind::Builtin(_) | Kind::Primitive(Entry::Std, _))
}

/// `own_std` says that `std` is ours, so that its functions can be bound now.
pub fn simplify<'a>(kind: Kind<'a>, arena: &'a Bump, own_std: bool) -> Kind<'a> {
    let simpler = match kind {
        Kind::Primitive(entry, operands) => fold(entry, operands, arena),
        Kind::Field(Expr { kind: Kind::Primitive(Entry::Std, _), .. }, name) if own_std => {
            std_field(name)
        }
        Kind::Call(call) if call.names.is_empty() && !call.tailstrict => match call.function.kind {
            Kind::Builtin(position) => {
                let builtin = BUILTINS[position as usize];
                let accepted = builtin.required.max(1)..=builtin.parameters.len();
                accepted
                    .contains(&call.arguments.len())
                    .then_some(Kind::BuiltinCall(position, call.arguments))
            }
            _ => None,
        },
        Kind::Call(call) if !call.tailstrict => match call.function.kind {
            Kind::Builtin(position) if are_in_order(position, call.arguments.len(), call.names) => {
                Some(Kind::BuiltinCall(position, call.arguments))
            }
            _ => None,
        },
        _ => None,
    };
    simpler.unwrap_or(kind)
}

/// Whether the named arguments stand where their parameters do, and none is missing.
fn are_in_order(builtin: u32, count: usize, names: &[&str]) -> bool {
    let builtin = BUILTINS[builtin as usize];
    let parameters = builtin.parameters.get(count - names.len()..count);
    count >= builtin.required && parameters.is_some_and(|parameters| parameters == names)
}

fn std_field<'a>(name: &str) -> Option<Kind<'a>> {
    match name {
        "thisFile" => Some(Kind::Primitive(Entry::ThisFile, &[])),
        _ if SOURCE_FIELDS.contains(&name) => None,
        _ => jitsonnet_stdlib::find(name).map(|position| Kind::Builtin(position as u32)),
    }
}

/// Only what cannot fail is folded. The rest is left for the runtime to report.
fn fold<'a>(entry: Entry, operands: &[Expr<'a>], arena: &'a Bump) -> Option<Kind<'a>> {
    let number = match (entry, operands.first()?.kind, operands.get(1).map(|operand| operand.kind))
    {
        (Entry::Negate, Kind::Number(number), _) => -number,
        (Entry::Add, Kind::Number(left), Some(Kind::Number(right))) => left + right,
        (Entry::Subtract, Kind::Number(left), Some(Kind::Number(right))) => left - right,
        (Entry::Multiply, Kind::Number(left), Some(Kind::Number(right))) => left * right,
        (Entry::Divide, Kind::Number(left), Some(Kind::Number(right))) => left / right,
        (Entry::Add, Kind::String(left), Some(Kind::String(right)))
            if left.len() + right.len() <= LONGEST_FOLDED_STRING =>
        {
            return Some(Kind::String(arena.alloc_str(&[left, right].concat())));
        }
        _ => return None,
    };
    number.is_finite().then_some(Kind::Number(number))
}
