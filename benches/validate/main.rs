//! `cargo bench --bench validate`: policies against the `cel` crate, one large object, and JSON Lines.

mod large_object;
mod lines;
mod ours;
mod peer;
mod policies;
mod suite;
mod timing;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Arg, ArgAction, Command, value_parser};

use crate::suite::Suite;

jitsonnet_runtime::install_command_memory!();

fn main() -> Result<()> {
    let suite = Arg::new("suite")
        .long("suite")
        .value_name("DIR")
        .help("Also measure the policies of DIR/cluster.json over DIR/objects.jsonl")
        .action(ArgAction::Append)
        .value_parser(value_parser!(PathBuf));
    // Cargo passes this to every benchmark.
    let bench = Arg::new("bench").long("bench").action(ArgAction::SetTrue).hide(true);
    let matches = Command::new("validate")
        .bin_name("cargo bench --bench validate --")
        .about("Times jitsonnet validate")
        .args([suite, bench])
        .get_matches();

    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let own = Suite::render_own(scratch.path())?;
    // This comes first, because a child's peak memory starts from its parent's.
    lines::measure(&own, scratch.path())?;
    large_object::measure(scratch.path())?;
    let others = matches.get_many::<PathBuf>("suite").into_iter().flatten();
    policies::measure([own].into_iter().chain(others.map(|folder| Suite::in_folder(folder))))
}
