//! Treats a computed field name that turned out to be a string as if it had been written so.

use jitsonnet_runtime::abi::Entry;
use rustc_hash::FxHashSet;

use crate::ir::{Expr, Kind, Object};

/// `object[name]` becomes a read of that field.
#[inline]
pub fn fix_index(expr: &mut Expr) {
    if let Kind::Primitive(Entry::Index, operands) = &mut expr.kind
        && let Some(name) = operands[1].kind.as_string()
    {
        expr.kind = Kind::Field(&mut std::mem::take(operands)[0], name);
    }
}

/// The literal gets its table of names from the compiler. One that repeats a name is left to fail.
#[inline]
pub fn fix_fields(object: &mut Object) {
    if object.has_computed_names {
        let (mut names, mut seen) =
            (object.fields.iter().map(|field| field.name.kind.as_string()), FxHashSet::default());
        object.has_computed_names =
            names.clone().any(|name| name.is_none()) || names.any(|name| !seen.insert(name));
    }
}
