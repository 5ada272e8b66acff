//! The `jitsonnet` command.

mod commands;
mod depfile;

fn main() -> std::process::ExitCode {
    commands::main()
}
