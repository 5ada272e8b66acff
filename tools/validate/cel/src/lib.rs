//! The Common Expression Language, as Kubernetes' API server compiles and evaluates it.
//!
//! `compile` checks the tree of the `cel` crate's parser, and turns it into a `tree` with every name resolved.
//! `evaluate` walks that tree and calls the functions of `library`, which stand on `runtime`.

mod compile;
mod environment;
mod evaluate;
mod library;
mod runtime;
mod tree;
mod types;
mod value;

pub use compile::CompileError;
pub use environment::Environment;
pub use evaluate::{Evaluation, Memo};
pub use runtime::{COST_LIMIT, Failure};
pub use tree::Program;
pub use types::Type;
pub use value::{List, Map, Path, Step, Value, is_same_name};
