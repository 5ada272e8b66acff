//! The compiler proper: from one source file to a module, from a shape to machine code, and from those
//! to an object file. It knows no flag, file or cache. `docs/compiler.md` describes each stage.

// The pipeline, in order.
pub mod resolve;

mod ir;
mod lower;

mod optimise;

mod observe;

mod sites;

mod codegen;

pub mod target;

// What runs it.
mod listing;
mod module;
mod options;
mod pipeline;
pub mod timings;

pub use listing::{Listing, listing};
pub use module::{Code, EncodedShape, MappedCode, Module, ShapeKey, Summary, compile};
pub use observe::{Event, Observed};
pub use options::Options;
pub use pipeline::LARGEST_SOURCE;

/// The version of the code generator, on which machine code depends.
pub const BACKEND_VERSION: &str = cranelift_codegen::VERSION;
