//! The transcripts under `testdata/tools/xds`.

#[path = "../../../cli/tests/transcripts/replay.rs"]
mod replay;

use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata/tools");
    replay::all(env!("CARGO_BIN_EXE_jitsonnet-xds"), &root, |name| name.starts_with("xds"))
}
