//! `jitsonnet deps`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};
use jitsonnet_driver::build::Reach;
use jitsonnet_driver::progress::Progress;
use jitsonnet_driver::threads;
use jitsonnet_driver::workspace::{Configuration, Workspace};
use jitsonnet_launcher::{flags, imports};
use jitsonnet_runtime::{Error, ImportKind};

use super::output::{print, protect_sources, tell};

pub fn command() -> Command {
    let output = Arg::new("output-file").short('o').long("output-file").value_name("FILE");
    Command::new("deps")
        .about("List every file that the given programs import, as jsonnet-deps does")
        .arg(
            Arg::new("inputs").value_name("FILE").required(true).num_args(1..).help("The programs"),
        )
        .arg(output.value_parser(value_parser!(PathBuf)).help("Write the list to this file"))
        .args([flags::jpath(), flags::report_format()])
}

pub fn deps(matches: &ArgMatches) -> Result<ExitCode, Error> {
    let workspace = Workspace::new(Configuration {
        search_paths: flags::search_paths(matches),
        refuses_idle_pipes: true,
        ..Configuration::default()
    });
    let inputs = matches.get_many::<String>("inputs").into_iter().flatten();
    let inputs = inputs
        .map(|input| Ok(workspace.unit(workspace.open(input)?)))
        .collect::<Result<Vec<_>, Error>>()?;
    let mut reach = Reach::new(&workspace);
    threads::in_parallel(|| {
        let progress = Progress::of_compiling();
        inputs.iter().for_each(|input| _ = reach.add(input, &progress));
    });
    let mut files = BTreeSet::new();
    for (unit, import, error) in reach.faults() {
        let Some(import) = import else { return Err(error) };
        let message = format!("{}: {}", unit.source.name, error.message);
        match imports::locate(&unit.source.path, import, &workspace.configuration.search_paths) {
            Some(place) if is_stream(&place) => {
                if unit.imports().contains(&(ImportKind::Code, import)) {
                    let place = place.display();
                    tell(&format!(
                        "warning: {place} is not a file on disk, so what it imports is not listed\n"
                    ));
                }
                files.insert(resolve(&place)?);
            }
            _ => return Err(Error { message, ..error }),
        }
    }
    for file in &reach.files {
        files.insert(resolve(file.unit.source.path.as_ref())?);
    }
    for input in inputs {
        files.remove(&resolve(input.source.path.as_ref())?);
    }
    let lines: Vec<u8> =
        files.iter().flat_map(|file| [file.as_encoded_bytes(), b"\n"].concat()).collect();
    let output = matches.get_one("output-file");
    protect_sources(output.into_iter(), &workspace.paths_read())?;
    print(output, &lines)
}

fn is_stream(path: &Path) -> bool {
    imports::names_a_stream(path) || imports::stream_kind(path).is_some()
}

/// A name such as `/dev/stdin` stays as it is, since it leads somewhere else in each process.
fn resolve(path: &Path) -> Result<OsString, Error> {
    let resolved = match imports::link_chain(path).find(|link| imports::names_a_stream(link)) {
        Some(stream) => Ok(stream),
        None => path.canonicalize(),
    };
    resolved
        .map(PathBuf::into_os_string)
        .map_err(|cause| Error::io(format!("cannot resolve {}: {cause}", path.display())))
}
