//! Optimisations. None may change a value, an error or the output of `std.trace`.
//!
//! [`rewrite`] simplifies each node as lowering builds it, so there is no separate pass to pay for.
//! [`heat`] tells the next stage where inline code is worth its compile time.

pub mod heat;
pub mod rewrite;
