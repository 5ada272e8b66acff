//! The transcripts under `testdata/tools`, but for those of `jitsonnet-xds`, which its own package runs.

mod replay;

use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/tools");
    replay::all(env!("CARGO_BIN_EXE_jitsonnet"), &root, |name| !name.starts_with("xds"))
}
