//! `jitsonnet-xds`: serves a Jsonnet program to Envoy.
//!
//! A [`program`] is compiled at each edit and evaluated for each [`node`]. [`encode`] turns the result into
//! [`resource`]s, a [`rollout`] decides what one proxy is sent and when, and [`serve`] speaks gRPC.

mod check;
mod encode;
mod flags;
mod log;
mod metrics;
mod node;
mod program;
mod protobuf;
mod resource;
mod rollout;
mod serve;

use std::process::ExitCode;
use std::sync::Arc;

use clap::ArgMatches;
use jitsonnet_launcher::process::{prepare_process, report};
use jitsonnet_runtime::Error;

/// The commands' own allocator never gives memory back, and suits only a process that ends soon.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(target_env = "musl")]
jitsonnet_runtime::complete_musl!();

fn main() -> ExitCode {
    prepare_process();
    let matches = match jitsonnet_launcher::flags::parse(flags::command(), std::env::args_os()) {
        Ok(matches) => matches,
        Err(status) => return status,
    };
    let max_trace = *matches.get_one("max-trace").unwrap_or(&Error::DEFAULT_MAX_TRACE);
    let errors = run(&matches).err().unwrap_or_default();
    errors.iter().fold(ExitCode::SUCCESS, |_, error| report(error, max_trace))
}

fn run(matches: &ArgMatches) -> Result<(), Vec<Error>> {
    let workers = program::start_clock().map_err(|error| vec![error])?;
    let program = Arc::new(flags::program(matches).map_err(|error| vec![error])?);
    if matches.get_flag("check") {
        check::check(&program)
    } else if matches.get_flag("print") {
        check::print(&program)
    } else {
        serve::run(program, workers, flags::settings(matches).map_err(|error| vec![error])?)
    }
}
