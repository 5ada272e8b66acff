//! Sharing work between calls of a library that is written in Jsonnet, as `--std` gives.
//!
//! A local that depends on no argument is computed once for each `std` object, and a function of one
//! string remembers its recent results. Only `std.trace` could tell, so this is done only in a library
//! that neither mentions it nor loads other code.

use bumpalo::Bump;
use jitsonnet_runtime::abi::Entry;

use crate::ir::{Expr, Function, Kind};

/// A function with less source than this costs less to run than to look up.
const SMALLEST_REMEMBERED: usize = 120;

/// Lowering also checks that the library has no import.
pub fn is_free_of_effects(library: &str) -> bool {
    !["trace", "extVar"].iter().any(|word| library.contains(word))
}

/// `function`, which uses nothing of an enclosing call, made to remember its results if that is
/// likely to pay. `source` is its text.
pub fn remembering<'a>(function: Function<'a>, source: &str, arena: &'a Bump) -> Function<'a> {
    // A body whose result is noted is not in tail position.
    if function.parameters.len() != 1
        || source.len() < SMALLEST_REMEMBERED
        || source.contains("tailstrict")
    {
        return function;
    }
    let primitive =
        |entry, operands| Expr { span: function.body.span, kind: Kind::Primitive(entry, operands) };
    let parts = [
        primitive(Entry::HasEarlierResult, &[]),
        primitive(Entry::EarlierResult, &[]),
        primitive(Entry::NoteResult, std::slice::from_ref(arena.alloc(function.body))),
    ];
    Function {
        body: Expr { span: function.body.span, kind: Kind::If(arena.alloc(parts)) },
        ..function
    }
}
