//! What `jitsonnet build --small` adds a program to: the runtime, without the compiler.

use std::process::ExitCode;

use jitsonnet_driver::build::MARK;
use jitsonnet_launcher::{built, process};
use jitsonnet_runtime::Error;

jitsonnet_runtime::install_command_memory!();

fn main() -> ExitCode {
    process::prepare_process();
    let image = built::attached().unwrap_or_else(|| {
        // The mark is also how the compiler knows this file for its own.
        let mark = std::hint::black_box(MARK);
        Err(Error::io(format!(
            "this is the runtime that `jitsonnet build --small` copies, and holds no program ({mark})"
        )))
    });
    match image {
        Ok(image) => built::main_without_compiler(image, None),
        Err(error) => process::report(&error, 0),
    }
}
