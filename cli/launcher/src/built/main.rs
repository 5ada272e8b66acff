//! The command line of a built executable.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgAction, Command, value_parser};
use jitsonnet_runtime::Error;
use jitsonnet_runtime::image::Image;

use super::loader::Built;
use super::{Fallback, verify};
use crate::execute::execute;
use crate::flags::{self, Options};
use crate::flame_graph::Draw;
use crate::process::report;
use crate::profile;

fn command<F: Fallback>(image: &Image, draw: Option<Draw>, shared: Vec<Arg>) -> Command {
    let source = image.entry_file().source().name;
    let mut about =
        format!("Prints the result of {source}, which jitsonnet compiled into this executable.");
    if !F::HAS_COMPILER {
        about += "\nIt carries no compiler, so the flags for Jsonnet code take only JSON.";
    }
    if draw.is_none() {
        about += "\nIts --profile writes folded stacks, but no flame graph.";
    }
    if !image.parameters().is_empty() {
        about += "\n\nTop-level parameters, to set with --tla-str or --tla-code:\n";
        about += image.parameters();
    }
    let verify = Arg::new("verify-sources")
        .long("verify-sources")
        .value_name("DIR")
        .action(ArgAction::Append)
        .value_parser(value_parser!(PathBuf));
    let verify =
        verify.help("Fail if the sources under DIR, the folder of the build, have changed since");
    Command::new("program").about(about).arg(verify).args(shared)
}

/// `fallback` is given the search paths, and whether the image has a custom `std`.
pub fn main<F: Fallback>(
    image: Image,
    draw: Option<Draw>,
    fallback: impl FnOnce(&[PathBuf], bool) -> F,
) -> ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    let define = |is_wanted: &dyn Fn(&Arg) -> bool| {
        command::<F>(&image, draw, flags::chosen_arguments(is_wanted))
    };
    let matches = match flags::parse_sparingly(define, &words) {
        Ok(matches) => matches,
        Err(status) => return status,
    };
    let mut source_folders: Vec<PathBuf> =
        matches.get_many("verify-sources").into_iter().flatten().cloned().collect();
    let verified = source_folders.last().map_or(Ok(()), |folder| verify::verify(&image, folder));
    let options = verified.and_then(|()| Options::from_matches(&matches)).and_then(|options| {
        options.profile.as_ref().map(|path| profile::drawing_for(path, draw)).transpose()?;
        Ok(options)
    });
    let options = match options {
        Ok(options) => options,
        Err(error) => return report(&error, Error::DEFAULT_MAX_TRACE),
    };
    let search_paths = &flags::search_paths(&matches);
    let fallback = &fallback(search_paths, image.has_custom_std());
    if source_folders.is_empty() {
        source_folders.push(PathBuf::new());
    }
    let outcome = execute(&Built { image, fallback, search_paths, source_folders }, &options, draw);
    if options.timings {
        _ = std::io::stderr().write_all(fallback.timings(&outcome).as_bytes());
    }
    outcome.status
}
