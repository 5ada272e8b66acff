//! `jitsonnet._native`, the extension module behind the Python package.
//!
//! An evaluation never calls Python. When it needs a callback, or has run for a while, it suspends
//! itself and returns a request to the loop in `jitsonnet/_requests.py`. So callbacks and signal
//! handlers run on the caller's own stack, with no Rust frame under them. CPython needs that: it
//! measures the machine stack, and at exit it ends a daemon thread by unwinding it.

mod classes;
mod evaluation;
mod fork;
mod program;
mod tape;
mod task;
mod ticker;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::classes::{Evaluation, Program};
    #[pymodule_export]
    use crate::tape::ResultReader;
    #[pymodule_export]
    use crate::ticker::end_idle_ticker;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_: &Bound<PyModule>) -> PyResult<()> {
        Ok(crate::fork::install_handlers()?)
    }
}
