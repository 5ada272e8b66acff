//! `jitsonnet render`, and `jitsonnet merge` for the shards of it or of an export.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, ValueHint};
use jitsonnet_launcher::flags::{self, MULTI_SWITCH, Options, option, path, switch};
use jitsonnet_repository::{PlainFiles, exit_status, read_path_list};
use jitsonnet_runtime::Error;

use super::{compiling, many};

/// The flags of `run` that make sense only for one program, or that mean something else here.
const NOT_SHARED: [&str; 7] = [
    "output-file",
    "multi",
    "create-output-dirs",
    "allow-outside-dir",
    "prune",
    "profile",
    "timings",
];

pub fn command() -> Command {
    let paths =
        many::paths_argument("FILE", "The entry files, or folders to find .jsonnet files in");
    let base = "Lay the outputs out as the entry files lie in DIR, by default the working folder";
    let listed = "Also render the entry files listed in FILE; - reads standard input";
    let multi = switch(MULTI_SWITCH, "Write each field of a result to a file of that name");
    let output = [
        path(option("base", "DIR", base), ValueHint::DirPath),
        option("extension", "TEXT", "End each output's name with this, and not json, yaml or txt")
            .conflicts_with(MULTI_SWITCH),
        multi.long("multi").short('m'),
        switch("prune", "Remove JSON and YAML files under OUT that are no longer produced"),
    ];
    Command::new("render")
        .about("Evaluate many entry files at once, each to its own output")
        .args([
            many::folder_argument(),
            paths.required(false).required_unless_present("files-from"),
        ])
        .arg(path(option("files-from", "FILE", listed), ValueHint::FilePath))
        .args(many::arguments())
        .args(output.map(|argument| argument.help_heading("Output")))
        .args(flags::chosen_arguments(|argument| !NOT_SHARED.contains(&argument.get_id().as_str())))
        .args(compiling::arguments())
}

pub fn render(matches: &ArgMatches) -> Result<ExitCode, Error> {
    let is_partial = many::follows_edits(matches) || matches.contains_id("shard");
    if is_partial && matches.get_flag("prune") && matches.get_flag(MULTI_SWITCH) {
        return Err(Error::io(
            "--prune with -m has to render every entry file to know its outputs, so it cannot be \
             used with --changed, --shard or --watch",
        ));
    }
    let list = |name| matches.get_one::<PathBuf>(name);
    if list("changed").is_some_and(|changed| changed == "-" && list("files-from") == Some(changed))
    {
        return Err(Error::io("only one of --changed and --files-from can read standard input"));
    }
    let mut options = Options::from_matches(matches)?;
    options.overridden_files = compiling::overridden_libraries(matches);
    let (mut paths, mut files_from) =
        (many::paths(matches), list("files-from").map(PathBuf::as_path));
    // A file is read again for each round of --watch, which a pipe cannot be.
    if let Some(stream) = files_from.take_if(|list| *list == "-" || !list.is_file()) {
        paths.extend(read_path_list(stream)?);
    }
    let project = PlainFiles {
        paths,
        list: files_from,
        base: matches.get_one("base").cloned().unwrap_or_default(),
        extension: matches.get_one("extension").cloned(),
        search_paths: flags::search_paths(matches),
        layout: &options.layout,
    };
    many::run(matches, &project, &options)
}

pub fn merge_command() -> Command {
    let is_shared =
        |argument: &Arg| matches!(argument.get_id().as_str(), "check" | "show-secrets" | "report");
    Command::new("merge")
        .about("Join the folders that export or render wrote with --shard")
        .args([many::folder_argument(), many::paths_argument("DIR", "The folders of the shards")])
        .args(flags::chosen_arguments(is_shared))
}

pub fn merge(matches: &ArgMatches) -> Result<ExitCode, Error> {
    let options = Options::from_matches(matches)?;
    jitsonnet_tanka::merge(many::folder(matches), &many::paths(matches), options.plan())
        .map(exit_status)
}
