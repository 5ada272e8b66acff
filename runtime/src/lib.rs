//! What compiled Jsonnet runs on: values, objects, the collector, call stacks and output.
//!
//! The runtime knows nothing of the parser or of Cranelift. The compiler takes every layout and
//! entry point from [`abi`], and source code arrives through a [`Loader`].
//!
//! Handles such as [`Value`] point into one evaluation's heap, and the collector finds them on the
//! native stack. Two rules follow, which the types do not enforce: keep handles out of Rust's own
//! heap (use [`List`], not `Vec`), and never let one outlive [`evaluate`].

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

pub use error::{Error, ErrorKind, Place, Position, TraceFrame, catch_panic, closest_name};
pub use eval::{
    Builtin, Content, Eval, Frame, ImportKind, Loader, Native, NativeCall, Profile, Raised,
    Settings, Source, SpecialImport, Stopping, Variable,
};
pub use evaluate::evaluate;
pub use object::{Field, Fields, Object, ObjectBuilder, Selection, Visibility};
pub use value::{Array, Deferred, Function, Lazy, List, Str, Value, View};
