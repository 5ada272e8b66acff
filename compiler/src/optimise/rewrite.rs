//! Local simplifications of a node whose children are already simplified.

use bumpalo::Bump;
use jitsonnet_runtime::Builtin;
use jitsonnet_runtime::abi::Entry;
use jitsonnet_stdlib::{BUILTINS, SOURCE_FIELDS};

use crate::ir::{Call, Expr, Kind};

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
        Kind::Call(call) if !call.tailstrict => match call.function.kind {
            Kind::Builtin(position) => place_arguments(position, call, arena),
            _ => None,
        },
        _ => None,
    };
    simpler.unwrap_or(kind)
}

/// A call that gets its arguments wrong is left for the runtime to report.
fn place_arguments<'a>(position: u32, call: &Call<'a>, arena: &'a Bump) -> Option<Kind<'a>> {
    let builtin = BUILTINS[position as usize];
    let positional = call.arguments.len() - call.names.len();
    let mut placed = [None; Builtin::MOST_PARAMETERS];
    for (index, argument) in call.arguments.iter().enumerate() {
        let place = match index.checked_sub(positional) {
            None => index,
            Some(named) => builtin
                .parameters
                .iter()
                .position(|names| names.split('|').any(|name| name == call.names[named]))?,
        };
        if placed[..builtin.parameters.len()].get_mut(place)?.replace(*argument).is_some() {
            return None;
        }
    }
    let given = &placed[..=placed.iter().rposition(Option::is_some)?];
    let is_complete = placed[..builtin.required].iter().all(Option::is_some);
    is_complete.then(|| Kind::BuiltinCall(position, arena.alloc_slice_copy(given)))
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
