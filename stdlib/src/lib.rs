//! Jsonnet's standard library, with go-jsonnet's results, laziness and parameter names.
//!
//! Each topic's module opens with its table of builtins, which are ordinary functions whose types
//! say how their arguments are treated (see `declare.rs`). Some accept odd arguments, such as a
//! string for an array, because go-jsonnet does and programs come to rely on it.

mod arrays;
mod declare;
mod encoding;
mod general;
mod keyed;
mod manifest;
mod mapping;
mod math;
mod merge_sort;
pub mod natives;
mod objects;
mod parsing;
mod plain;
mod rank;
mod sets;
mod sorting;
mod splice;
mod strings;
#[cfg(test)]
#[allow(clippy::disallowed_types, clippy::disallowed_macros, clippy::disallowed_methods)]
mod tests;
pub mod yaml;

use jitsonnet_runtime::Builtin;

/// An object of hidden fields, which `std` has on top of the builtins.
pub const SOURCE: &str = include_str!("../std.jsonnet");

/// The fields of [`SOURCE`].
pub const SOURCE_FIELDS: &[&str] = &[
    "__array_greater",
    "__array_greater_or_equal",
    "__array_less",
    "__array_less_or_equal",
    "__compare",
    "__compare_array",
    "deg2rad",
    "pi",
    "rad2deg",
    "resolvePath",
];

const TOPICS: &[&[&Builtin]] = &[
    arrays::BUILTINS,
    encoding::BUILTINS,
    general::BUILTINS,
    manifest::BUILTINS,
    mapping::BUILTINS,
    math::BUILTINS,
    objects::BUILTINS,
    parsing::BUILTINS,
    sets::BUILTINS,
    sorting::BUILTINS,
    strings::BUILTINS,
];

/// Every native function of `std`, in order of name.
pub static BUILTINS: &[&Builtin] = &declare::sorted::<{ declare::count(TOPICS) }>(TOPICS);

/// The position of a function in [`BUILTINS`].
pub fn find(name: &str) -> Option<usize> {
    BUILTINS.binary_search_by(|builtin| builtin.name.cmp(name)).ok()
}
