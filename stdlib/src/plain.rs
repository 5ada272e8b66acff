//! The one growable container outside the evaluation's heap that code with handles may use.
//!
//! The collector cannot see into Rust's heap, so a value that is kept only there would be freed.
//! `clippy.toml` therefore forbids the standard containers in this crate, except in modules that never
//! meet a value. Values go in a [`List`](jitsonnet_runtime::List), and other data in a [`PlainVec`].
#![allow(clippy::disallowed_types)]

/// A `Vec` that cannot hold a handle, because every handle has its evaluation's lifetime.
pub type PlainVec<T> = <T as Plain>::Vec;

pub trait Plain {
    type Vec;
}

impl<T: 'static> Plain for T {
    type Vec = Vec<T>;
}
