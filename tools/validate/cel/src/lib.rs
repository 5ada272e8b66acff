//! The Common Expression Language, as Kubernetes' API server compiles and evaluates it.

mod value;

pub use value::{List, Map, Path, Step, Value};
