//! The part of the command line that evaluates a program and delivers its output.

mod arguments;
mod execute;
mod options;
mod process;
mod profile;
mod render;
#[cfg(test)]
mod tests;
mod variables;

pub use arguments::{arguments, jpath, parse, search_paths};
pub use execute::{Outcome, execute};
pub use options::Options;
pub use process::{prepare_process, report};
