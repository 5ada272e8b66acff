//! The flags that say how to evaluate a program and where its output goes.

mod arguments;
mod options;
mod variables;

pub use arguments::{arguments, jpath, parse, search_paths};
pub use options::Options;
