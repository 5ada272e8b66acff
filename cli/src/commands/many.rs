//! What `export` and `render` share: the flags that choose among entry files, and the run itself.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgMatches, ValueHint, value_parser};
use jitsonnet_driver::threads;
use jitsonnet_launcher::flags::{Options, option, path, switch};
use jitsonnet_repository::{Project, Run, Shard, read_path_list};
use jitsonnet_runtime::{Error, json};

use super::{compiling, output};

/// Each thread reserves address space for a stack and a heap.
const MOST_THREADS: usize = 256;

pub fn folder_argument() -> Arg {
    let folder = Arg::new("folder").value_name("OUT").required(true).help("The output folder");
    path(folder, ValueHint::DirPath)
}

pub fn paths_argument(value_name: &'static str, help: &'static str) -> Arg {
    let paths = Arg::new("paths").value_name(value_name).required(true).num_args(1..).help(help);
    path(paths, ValueHint::AnyPath)
}

pub fn folder(matches: &ArgMatches) -> &Path {
    matches.get_one::<PathBuf>("folder").expect("the argument is required")
}

pub fn paths(matches: &ArgMatches) -> Vec<PathBuf> {
    matches.get_many("paths").into_iter().flatten().cloned().collect()
}

pub fn arguments() -> [Arg; 5] {
    let changed = "Take only the entry files that the paths listed in FILE can affect; - reads standard input";
    [
        path(option("changed", "FILE", changed), ValueHint::FilePath),
        option("shard", "I/N", "Take only the Ith of N shares of the entry files")
            .value_parser(value_parser!(Shard)),
        switch("list", "Print the entry files that would be rendered, and stop"),
        switch("watch", "Keep running, and render again what an edit affects")
            .conflicts_with_all(["changed", "list", "check"]),
        option("parallel", "N", "Render N at a time; by default, one for each core")
            .short('p')
            .value_parser(value_parser!(i64)),
    ]
    .map(|argument| argument.help_heading("Many entry files"))
}

/// Whether the output is brought up to date with edits, and not made anew.
pub fn follows_edits(matches: &ArgMatches) -> bool {
    matches.contains_id("changed") || matches.get_flag("watch")
}

pub fn run(
    matches: &ArgMatches,
    project: &dyn Project,
    options: &Options,
) -> Result<ExitCode, Error> {
    let asked = matches.get_one::<i64>("parallel").and_then(|&count| count.try_into().ok());
    let run = Run {
        project,
        folder: folder(matches),
        configuration: compiling::configuration(matches),
        options,
        threads: asked
            .filter(|&count| count > 0)
            .unwrap_or_else(threads::usual_count)
            .min(MOST_THREADS),
        shard: matches.get_one("shard").copied(),
        changed: matches
            .get_one::<PathBuf>("changed")
            .map(|list| read_path_list(list))
            .transpose()?,
    };
    if matches.get_flag("list") {
        output::print(None, run.list()?.into_iter().map(line).collect::<String>().as_bytes())
    } else if matches.get_flag("watch") {
        run.watch()
    } else {
        run.once()
    }
}

/// A path that would not survive as a line is put in quotes, as Git does.
fn line(path: String) -> String {
    let is_plain = !path.starts_with('"') && !path.contains(['\n', '\r', '\t']);
    (if is_plain { path } else { json::quoted(&path) }) + "\n"
}
