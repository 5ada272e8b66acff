//! The `jitsonnet` command.

mod commands;
mod depfile;

jitsonnet_runtime::install_command_memory!();

fn main() -> std::process::ExitCode {
    commands::main()
}
