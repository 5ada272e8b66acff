//! The `jitsonnet` command.

mod commands;
mod depfile;

use jitsonnet_runtime::platform::CommandAllocator;

#[global_allocator]
static ALLOCATOR: CommandAllocator = CommandAllocator;

fn main() -> std::process::ExitCode {
    commands::main()
}
