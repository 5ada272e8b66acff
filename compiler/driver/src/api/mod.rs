//! The Rust API. It is a compatibility promise, so it is kept small, and no type of another crate of
//! ours appears in its documented part.

mod callback;
mod compiler;
mod error;
mod evaluation;

pub use compiler::{Compiler, Program};
pub use error::{Error, Frame};
pub use evaluation::Evaluation;

pub use crate::importer::{Imported, Importer};
