//! Binds `std.name` to its builtin, and the arguments of a call of one to their parameters.

use bumpalo::Bump;
use jitsonnet_runtime::Builtin;
use jitsonnet_runtime::abi::Entry;
use jitsonnet_stdlib::{BUILTINS, SOURCE_FIELDS};

use crate::ir::{Call, Expr, Kind};

/// This is right only while `std` is ours: under `--std`, any of its fields may be replaced.
#[inline]
pub fn bind(expr: &mut Expr) {
    if let Kind::Field(Expr { kind: Kind::Primitive(Entry::Std, _), .. }, name) = expr.kind
        && let Some(bound) = std_field(name)
    {
        expr.kind = bound;
    }
}

fn std_field<'a>(name: &str) -> Option<Kind<'a>> {
    match name {
        "thisFile" => Some(Kind::Primitive(Entry::ThisFile, &mut [])),
        _ if SOURCE_FIELDS.contains(&name) => None,
        _ => jitsonnet_stdlib::find(name).map(|position| Kind::Builtin(position as u32)),
    }
}

/// A call that gets its arguments wrong is left for the runtime to report.
#[inline]
pub fn place_arguments<'a>(expr: &mut Expr<'a>, arena: &'a Bump) {
    if let Kind::Call(call) = &mut expr.kind
        && let Kind::Builtin(position) = call.function.kind
        && !call.tailstrict
        && let Some(sources) = argument_for_each_parameter(BUILTINS[position as usize], call)
        && let Some(last) = sources.iter().rposition(Option::is_some)
    {
        let placed = arena.alloc_slice_fill_with(last + 1, |parameter| {
            sources[parameter].map(|argument| call.arguments[argument].take())
        });
        expr.kind = Kind::BuiltinCall(position, placed);
    }
}

fn argument_for_each_parameter(
    builtin: &Builtin,
    call: &Call,
) -> Option<[Option<usize>; Builtin::MOST_PARAMETERS]> {
    let positional = call.arguments.len() - call.names.len();
    let mut sources = [None; Builtin::MOST_PARAMETERS];
    for argument in 0..call.arguments.len() {
        let parameter = match argument.checked_sub(positional) {
            None => argument,
            Some(named) => builtin
                .parameters
                .iter()
                .position(|names| names.split('|').any(|name| name == call.names[named]))?,
        };
        if sources[..builtin.parameters.len()].get_mut(parameter)?.replace(argument).is_some() {
            return None;
        }
    }
    sources[..builtin.required].iter().all(Option::is_some).then_some(sources)
}
