//! Answers about a program that has run: where a value came from, and which fields nothing read.
//!
//! Each answer comes from a second evaluation, of code that was compiled to report to an observer. The
//! evaluation that the user sees is an ordinary one, so asking changes no value, error or trace.

mod origin;
mod ownership;
mod rerun;
mod spots;
mod unused;

pub use origin::{Explanation, Question, explain, places};
pub use rerun::Rerun;
pub use unused::unused_fields;
