//! Reports which objects are made, which fields are evaluated, and which names are asked for.

use bumpalo::collections::{CollectIn, Vec as ArenaVec};
use jitsonnet_runtime::abi::Entry;
use jitsonnet_stdlib::BUILTINS;

use super::{Builder, Event, null, variable};
use crate::ir::{Comprehension, Expr, Group, Item, Kind};

pub fn report<'a>(expr: &mut Expr<'a>, builder: &mut Builder<'_, 'a>) {
    expr.kind.change_parts(&mut |part| report(part, builder));
    let span = expr.span;
    let (event, object, other) = match &mut expr.kind {
        Kind::Object(object)
        | Kind::Comprehension(Comprehension { item: Item::Field(object), .. }) => {
            builder.announce_fields(object);
            *expr = builder.report(Event::Made, span, [expr.take()]);
            return;
        }
        Kind::Primitive(Entry::In, [object, name]) => (Event::Asked, object, Some(name)),
        Kind::Primitive(Entry::InSuper, [this, _, name]) => (Event::AskedOfSuper, this, Some(name)),
        Kind::Primitive(Entry::Equal | Entry::NotEqual, [left, right])
            if !left.kind.is_constant() && !right.kind.is_constant() =>
        {
            (Event::Compared, left, Some(right))
        }
        Kind::BuiltinCall(builtin, arguments) => {
            match (BUILTINS[*builtin as usize].name, &mut **arguments) {
                ("objectHas" | "objectHasAll" | "objectHasEx", [Some(object), name, ..]) => {
                    (Event::Asked, object, name.as_mut())
                }
                ("mapWithKey", [_, Some(object)]) => (Event::Listed, object, None),
                (builtin, [Some(object), ..]) if let Some(event) = listing(builtin) => {
                    (event, object, None)
                }
                _ => return,
            }
        }
        _ => return,
    };
    // Both the report and the operation need the operands, which so become locals.
    let arena = builder.arena;
    let bind = |operand: &mut Expr<'a>| {
        let local = builder.new_variable("");
        (local, std::mem::replace(operand, variable(span, local)))
    };
    let bindings: ArenaVec<_> =
        [Some(object), other].into_iter().flatten().map(bind).collect_in(arena);
    let operands =
        [0, 1].map(|at| bindings.get(at).map_or(null(span), |(local, _)| variable(span, *local)));
    let asked = builder.provided(builder.report(event, span, operands), expr.take());
    let group = Group { bindings: bindings.into_bump_slice_mut(), is_recursive: false };
    expr.kind = Kind::Let(arena.alloc(group), arena.alloc(asked));
}

/// For a builtin whose result depends on the names of its argument, even if no field is read.
fn listing(builtin: &str) -> Option<Event> {
    match builtin {
        "length" | "objectFields" | "objectKeysValues" | "objectValues" => Some(Event::Listed),
        "objectFieldsAll" | "objectFieldsEx" | "objectKeysValuesAll" | "objectValuesAll" => {
            Some(Event::ListedWithHidden)
        }
        _ => None,
    }
}
