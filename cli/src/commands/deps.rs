//! `jitsonnet deps`, and the depfile of `build`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};
use jitsonnet_driver::build::{self, Progress, Reach};
use jitsonnet_driver::workspace::{Configuration, Workspace};
use jitsonnet_launcher::flags;
use jitsonnet_runtime::Error;

pub fn command() -> Command {
    let output = Arg::new("output-file").short('o').long("output-file").value_name("FILE");
    Command::new("deps")
        .about("List every file that the given programs import, as jsonnet-deps does")
        .arg(
            Arg::new("inputs").value_name("FILE").required(true).num_args(1..).help("The programs"),
        )
        .arg(output.value_parser(value_parser!(PathBuf)).help("Write the list to this file"))
        .arg(flags::jpath())
}

pub fn deps(matches: &ArgMatches) -> Result<ExitCode, Error> {
    let workspace = Workspace::new(Configuration {
        search_paths: flags::search_paths(matches),
        ..Configuration::default()
    });
    let inputs = matches.get_many::<String>("inputs").into_iter().flatten();
    let inputs = inputs
        .map(|input| Ok(workspace.unit(workspace.open(input)?)))
        .collect::<Result<Vec<_>, Error>>()?;
    let mut reach = Reach::new(&workspace);
    build::in_parallel(|| {
        let progress = Progress::start();
        inputs.iter().for_each(|input| _ = reach.add(input, &progress));
    });
    match reach.faults().next() {
        Some((unit, Some(_), error)) => {
            return Err(Error {
                message: format!("{}: {}", unit.source.name, error.message),
                ..error.clone()
            });
        }
        Some((_, None, error)) => return Err(error.clone()),
        None => {}
    }

    let resolve = |path: &String| {
        let resolved = Path::new(path)
            .canonicalize()
            .map_err(|cause| Error::io(format!("cannot resolve {path}: {cause}")));
        resolved.map(PathBuf::into_os_string)
    };
    let mut files = reach
        .files
        .iter()
        .map(|file| resolve(&file.unit.source.path))
        .collect::<Result<BTreeSet<_>, _>>()?;
    for input in inputs {
        files.remove(&resolve(&input.source.path)?);
    }
    let lines: Vec<u8> =
        files.iter().flat_map(|file| [file.as_encoded_bytes(), b"\n"].concat()).collect();
    super::print(matches.get_one("output-file"), &lines)
}

/// A rule that both Make and Ninja read. Paths stay as they were given, so it is the same in any folder.
pub fn make_rule(target: &Path, mut sources: Vec<PathBuf>) -> Result<String, Error> {
    let escape = |path: &Path| match path.to_str().filter(|path| !path.contains(['\n', '\r', '\t']))
    {
        Some(path) => {
            Ok(path.replace('$', "$$").replace(' ', "\\ ").replace('#', "\\#").replace(':', "\\:"))
        }
        None => Err(Error::io(format!("a depfile cannot name {path:?}"))),
    };
    sources.sort();
    let sources = sources.iter().map(|source| escape(source)).collect::<Result<Vec<_>, _>>()?;
    // With a rule of its own, a source that is gone makes Make rebuild instead of stopping.
    let vanishing: String = sources.iter().map(|source| format!("{source}:\n")).collect();
    Ok(format!("{}: \\\n  {}\n{vanishing}", escape(target)?, sources.join(" \\\n  ")))
}
