//! The command line of a built executable.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, Command, value_parser};
use jitsonnet_runtime::Error;

use super::loader::Built;
use super::{Fallback, Image, verify};
use crate::cli::{self, Options};

fn command(image: &Image) -> Command {
    let source = image.string(image.files()[0].name);
    let mut about =
        format!("Prints the result of {source}, which jitsonnet compiled into this executable.");
    if let parameters @ [_, ..] = image.part::<u8>(image.header.parameters) {
        about += "\n\nTop-level parameters, to set with --tla-str or --tla-code:\n";
        about += &String::from_utf8_lossy(parameters);
    }
    let verify = Arg::new("verify-sources")
        .long("verify-sources")
        .value_name("DIR")
        .value_parser(value_parser!(PathBuf));
    let verify =
        verify.help("Fail if the sources under DIR, the folder of the build, have changed since");
    Command::new("program").about(about).arg(verify).args(cli::arguments())
}

/// `fallback` is given the search paths, and whether the image has a custom `std`.
pub fn main<F: Fallback>(image: Image, fallback: impl FnOnce(&[PathBuf], bool) -> F) -> ExitCode {
    let matches = match cli::parse(command(&image), std::env::args_os()) {
        Ok(matches) => matches,
        Err(status) => return status,
    };
    let source_folder = matches.get_one::<PathBuf>("verify-sources");
    let verified = source_folder.map_or(Ok(()), |folder| verify::verify(&image, folder));
    let options = match verified.and_then(|()| Options::from_matches(&matches)) {
        Ok(options) => options,
        Err(error) => return cli::report(&error, Error::DEFAULT_MAX_TRACE),
    };
    let search_paths = &cli::search_paths(&matches);
    let fallback = &fallback(search_paths, image.header.has_custom_std != 0);
    let source_folder = source_folder.cloned().unwrap_or_default();
    let outcome = cli::execute(&Built { image, fallback, search_paths, source_folder }, &options);
    if options.timings {
        _ = std::io::stderr().write_all(fallback.timings(&outcome).as_bytes());
    }
    outcome.status
}
