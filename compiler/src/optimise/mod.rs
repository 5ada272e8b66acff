//! Optimisations. None may change a value, an error or the output of `std.trace`.
//!
//! [`rewrite`] simplifies each node as lowering builds it, so there is no separate pass to pay for.

pub mod rewrite;
