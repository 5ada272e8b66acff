//! What compiled Jsonnet runs on: values, objects, the collector, call stacks and output.
//!
//! The runtime knows nothing of the parser or of Cranelift. The compiler takes every layout and
//! entry point from [`abi`], and source code arrives through a [`Loader`].
//!
//! Handles such as [`Value`] point into one evaluation's heap. The lifetime `'v` stands for that
//! evaluation, so a handle can neither outlive it nor be used in another. The collector finds handles
//! on the native stack and in its own heap, but not in Rust's: keep them in a [`List`], never in a
//! `Vec`. In `stdlib`, clippy enforces that.

pub mod abi;
mod error;
mod eval;
mod evaluate;
mod heap;
pub mod image;
pub mod json;
pub mod limits;
pub mod number;
mod object;
pub mod ops;
pub mod platform;
pub mod text;
mod value;
pub mod word;

pub use error::{
    Error, ErrorKind, LineIndex, Place, Position, SourceText, TraceFrame, catch_panic,
    closest_name, line_starts,
};
pub use eval::{
    Bell, Builtin, Content, Eval, Frame, ImportKind, Loader, Native, Observer, Profile, Raised,
    Settings, Source, Spares, SpecialImport, Stopping, Variable,
};
pub use evaluate::evaluate;
pub use object::{Field, Fields, Object, ObjectBuilder, Selection, Visibility};
pub use value::{
    Array, DeferredName, Function, Lazy, List, LongPart, Peaks, Ranks, Str, Value, View,
};
