//! What the fuzz targets share. To run one, from the root of the repository:
//!
//! ```sh
//! mkdir -p compiler/fuzz/corpus/json
//! cargo fuzz run --fuzz-dir compiler/fuzz --sanitizer none json \
//!     compiler/fuzz/corpus/json testdata -- -max_total_time=90
//! ```
//!
//! New inputs are saved in the first folder, so `testdata` must come second.

use jitsonnet::{Compiler, Error, Evaluation, Imported, Importer, Program};

/// Answers every import from a function, so that no input reaches the file system.
pub struct Files<F>(pub F);

impl<F: Fn(&str) -> Vec<u8> + Send + Sync> Importer for Files<F> {
    fn import(&self, _from: &str, path: &str) -> Result<Imported, String> {
        Ok(Imported::new(path, self.0(path)))
    }
}

pub fn driver(code: &str) -> Program {
    Compiler::new().snippet("driver", code).unwrap()
}

/// An input that asks for too much must get an error before it meets the fuzzer's own limits.
pub fn limited(program: &Program) -> Evaluation<'_> {
    program.evaluation().max_memory(32 << 20).max_stack(2_000)
}

/// Renders an error too, since that slices the source.
pub fn rendered<T>(result: Result<T, Error>) -> Result<T, String> {
    result.map_err(|error| {
        assert!(!error.message().is_empty());
        error.to_string()
    })
}
