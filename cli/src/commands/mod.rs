//! The `jitsonnet` command. A built executable is this same program with an image attached.

mod build;
mod compiling;
mod deps;
mod explain;
mod fmt;
mod housekeeping;
mod lint;
mod many;
mod misspelt;
mod output;
mod render;
mod run;
mod sources;
mod tanka;
mod validate;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command};
use jitsonnet_driver::workspace::{Configuration, Library, Workspace};
use jitsonnet_launcher::{built, flags, flame_graph, process};
use jitsonnet_runtime::Error;

const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), " (Jsonnet 0.22.0)");

const EXAMPLES: &str = "\
Examples:
  jitsonnet run -J vendor main.jsonnet          Print the JSON, as jsonnet does
  jitsonnet -e '[x * x for x in [1, 2, 3]]'     With no command, run is assumed
  jitsonnet run -c -m manifests -f yaml --prune main.jsonnet
                                                Write a YAML file for each key
  jitsonnet build -J vendor main.jsonnet        Write the executable ./main
  ./main --tla-str env=prod                     Run it, with no sources needed
  jitsonnet export -r manifests environments    Replace tk export
  jitsonnet render --prune generated dashboards Write an output for each entry file
  jitsonnet validate --policy cluster main.jsonnet
                                                Report what a cluster would refuse
  jitsonnet fmt -i .                            Format every source file, as jsonnetfmt does
  jitsonnet lint -J vendor .                    Find mistakes without evaluating
  jitsonnet explain main.jsonnet spec.replicas  Show where a value came from

Environment:
  JSONNET_PATH          Folders to look for imports in, after those of -J
  JITSONNET_NATIVES     The default for --natives
  JITSONNET_ALLOW_PROGRAMS
                        1 stands for --allow-programs
  JITSONNET_REPORT      The default for --report
  JITSONNET_CACHE_DIR   The compile cache; by default, jitsonnet in the user's cache folder
  JITSONNET_CACHE_MB    The most that the cache may hold; 512 by default
  JITSONNET_RUNTIMES    The folder of the runtimes for build --small
  NO_COLOR              Print errors without colour";

type Definition = fn() -> Command;
type Action = fn(&ArgMatches) -> Result<ExitCode, Error>;

/// A run can be over in two milliseconds, so only the command that is used gets built.
const COMMANDS: [(&str, Definition, Action); 14] = [
    ("run", run::command, run::run),
    ("build", build::command, build::build),
    ("export", tanka::export_command, tanka::export),
    ("show", tanka::show_command, tanka::show),
    ("render", render::command, render::render),
    ("merge", render::merge_command, render::merge),
    ("validate", validate::command, validate::validate),
    ("explain", explain::command, explain::explain),
    ("fmt", fmt::command, fmt::fmt),
    ("deps", deps::command, deps::deps),
    ("lint", lint::command, lint::lint),
    ("cache", housekeeping::cache_command, housekeeping::cache),
    ("completions", housekeeping::completions_command, housekeeping::completions),
    ("man", housekeeping::man_command, housekeeping::man),
];

/// `-V` belongs to `--ext-str`.
fn with_version(command: Command) -> Command {
    let flag = Arg::new("version")
        .short('v')
        .long("version")
        .action(ArgAction::Version)
        .help("Print the version");
    command.display_name("jitsonnet").version(VERSION).disable_version_flag(true).arg(flag)
}

fn whole_command() -> Command {
    with_version(Command::new("jitsonnet"))
        .about("Compiles Jsonnet to native code, and prints the same bytes as go-jsonnet")
        .after_help(EXAMPLES)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(COMMANDS.map(|(_, command, _)| command()))
}

fn fail(error: &Error) -> ExitCode {
    process::report(error, Error::DEFAULT_MAX_TRACE)
}

pub fn main() -> ExitCode {
    process::prepare_process();
    match built::attached() {
        None => dispatch(std::env::args_os().collect()),
        Some(Err(error)) => fail(&error),
        Some(Ok(image)) => {
            built::main(image, Some(flame_graph::draw), |search_paths, has_custom_std| {
                let library = if has_custom_std { Library::CustomInImage } else { Library::Ours };
                Workspace::new(Configuration {
                    search_paths: search_paths.to_vec(),
                    library,
                    ..Configuration::default()
                })
            })
        }
    }
}

/// Whether a command's name is meant as a program's: the file is there, and no other is named.
///
/// An empty file is no program. It may be the one that the shell made for `jitsonnet man > man`.
fn runs_file(name: &str, arguments: &[OsString]) -> bool {
    Path::new(name).metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
        && flags::try_parse(run::command(), arguments.to_vec()).is_ok()
}

fn dispatch(arguments: Vec<OsString>) -> ExitCode {
    let link = arguments.first().and_then(|path| Path::new(path).file_name()).unwrap_or_default();
    let first = arguments.get(1).map_or("", |first| first.to_str().unwrap_or("a file"));
    let is_help = matches!(first, "" | "help" | "-h" | "--help");
    let names = COMMANDS.map(|(name, ..)| name);
    let run = |name: &'static str, words| {
        let define = |is_wanted: &dyn Fn(&Arg) -> bool| run::command_with(is_wanted).bin_name(name);
        perform(run::run, flags::parse_sparingly(define, words))
    };
    let (command, action, skipped): (_, Action, _) =
        match COMMANDS.iter().find(|(name, ..)| *name == first) {
            _ if link == "jsonnet" => return run("jsonnet", &arguments),
            _ if link == "jsonnetfmt" => (fmt::command().bin_name("jsonnetfmt"), fmt::fmt, 0),
            Some(("run", ..)) if !runs_file(first, &arguments) => {
                return run("jitsonnet run", &arguments[1..]);
            }
            Some((name, command, action)) if !runs_file(name, &arguments) => {
                (command().bin_name(format!("jitsonnet {name}")), *action, 1)
            }
            None if is_help && !runs_file(first, &arguments) => {
                match misspelt::help_topic(&arguments, &names) {
                    Some(error) => return fail(&error),
                    None => (whole_command(), |_| Ok(ExitCode::FAILURE), 0),
                }
            }
            _ => match misspelt::command(first, &arguments, &names) {
                Some(error) => return fail(&error),
                None => return run("jitsonnet", &arguments),
            },
        };
    perform(action, flags::parse(command, arguments.into_iter().skip(skipped)))
}

fn perform(action: Action, parsed: Result<ArgMatches, ExitCode>) -> ExitCode {
    match parsed {
        Ok(matches) => action(&matches).unwrap_or_else(|error| fail(&error)),
        Err(status) => status,
    }
}
