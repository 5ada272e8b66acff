//! The command line.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use crate::contender::Contender;
use crate::group::Group;

pub struct Options {
    pub groups: Vec<Group>,
    pub workloads: Vec<PathBuf>,
    pub std: Option<PathBuf>,
    pub static_release: Option<PathBuf>,
    pub skipped: Vec<Contender>,
    pub runs: u32,
    pub budget: Duration,
    pub timeout: Duration,
    pub install_peers: bool,
    pub output: PathBuf,
    names: Vec<String>,
}

impl Options {
    pub fn parse(default_output: &Path) -> Self {
        let matches = command().get_matches();
        let number = |id| *matches.get_one::<u32>(id).expect("it has a default");
        let groups: Vec<String> = all(&matches, "group");
        let skipped: Vec<String> = all(&matches, "skip");
        Self {
            groups: Group::ALL
                .into_iter()
                .filter(|group| groups.is_empty() || groups.iter().any(|name| name == group.name()))
                .collect(),
            workloads: all(&matches, "workloads"),
            std: all(&matches, "std").pop(),
            static_release: all(&matches, "static").pop(),
            skipped: Contender::ALL
                .into_iter()
                .filter(|contender| skipped.iter().any(|name| name == contender.name()))
                .collect(),
            runs: number("runs"),
            budget: Duration::from_secs(number("budget").into()),
            timeout: Duration::from_secs(number("timeout").into()),
            install_peers: matches.get_flag("install-peers"),
            output: all(&matches, "output").pop().unwrap_or_else(|| default_output.into()),
            names: all(&matches, "name"),
        }
    }

    pub fn selects(&self, case: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|name| case.contains(name))
    }
}

fn all<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, id: &str) -> Vec<T> {
    matches.get_many(id).into_iter().flatten().cloned().collect()
}

fn command() -> Command {
    let option = |name, value, help| Arg::new(name).long(name).value_name(value).help(help);
    let list = |arg: Arg| arg.action(ArgAction::Append).value_delimiter(',');
    let number = |arg: Arg, default: &'static str| {
        arg.value_parser(value_parser!(u32).range(1..)).default_value(default)
    };
    let flag = |name| Arg::new(name).long(name).action(ArgAction::SetTrue);
    Command::new("compare")
        .bin_name("cargo bench --bench compare --")
        .about("Times jitsonnet and other Jsonnet implementations as whole processes")
        .after_help("Heavy work is the groups workloads, kubernetes, repository, large-data and custom-std.")
        .args_override_self(true)
        .args([
            Arg::new("name")
                .value_name("NAME")
                .action(ArgAction::Append)
                .help("Measure only cases whose name contains one of these"),
            list(option("group", "GROUP", "Measure only these groups"))
                .value_parser(PossibleValuesParser::new(Group::ALL.map(Group::name))),
            list(option(
                "skip",
                "COLUMN",
                "Do not time these (a peer may still supply an expected output)",
            ))
            .value_parser(PossibleValuesParser::new(Contender::ALL.map(Contender::name))),
            option("workloads", "DIR", "Add each subfolder that has a file `args`")
                .action(ArgAction::Append)
                .value_parser(value_parser!(PathBuf)),
            option("std", "FILE", "The std.jsonnet of google/jsonnet, for the group custom-std")
                .value_parser(|path: &str| Path::new(path).canonicalize()),
            option("static", "FILE", "The jitsonnet of an unpacked release archive, to time beside this one")
                .value_parser(|path: &str| Path::new(path).canonicalize()),
            number(option("runs", "N", "Timed runs of each command; ten times as many for one-line"), "11"),
            number(
                option(
                    "budget",
                    "SECONDS",
                    "Make only as many runs of a command as fit in this time; heavy work gets three times it, and go-jsonnet half",
                ),
                "2",
            ),
            number(
                option(
                    "timeout",
                    "SECONDS",
                    "Stop a peer's run after this time; heavy work gets 20 times it, or three for go-jsonnet if the output is known",
                ),
                "3",
            ),
            option(
                "output",
                "DIR",
                "Where results.json and chart.svg go [default: target/compare]",
            )
            .value_parser(value_parser!(PathBuf)),
            flag("install-peers").help("Install missing peers in target/peers, with cargo and pip"),
            // Cargo passes this to every benchmark.
            flag("bench").hide(true),
        ])
}
