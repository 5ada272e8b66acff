//! The Rust API for evaluating a compiled program.
//!
//! This is a compatibility promise, so no type of the runtime appears in its documented part.

mod callback;
mod error;
mod evaluation;

use std::path::PathBuf;

use jitsonnet_runtime::{Content, Loader};

pub use error::{Error, Frame};
pub use evaluation::Evaluation;

/// A program that is ready to evaluate.
#[doc(hidden)]
pub trait Code: Sync {
    /// Calls `run` once, with a loader that lives for one evaluation and the entry file.
    fn load(&self, run: &mut dyn FnMut(&dyn Loader, Content));

    /// Every file that the program has read or could read.
    fn inputs(&self) -> Vec<PathBuf>;

    fn search_paths(&self) -> Vec<PathBuf>;
}
