//! `jitsonnet export` and `jitsonnet show`, which take the command lines of Tanka's.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};
use jitsonnet_driver::workspace::Workspace;
use jitsonnet_launcher::flags::{self, Options, option};
use jitsonnet_launcher::kubernetes::FileNames;
use jitsonnet_launcher::report::FOUND;
use jitsonnet_repository::Evaluator;
use jitsonnet_runtime::Error;
use jitsonnet_tanka::{DEFAULT_FORMAT, Export, Folder, Selector, Strategy, Targets, Vetting};

use super::{compiling, many, output, validate};

const NOT_REDIRECTED: &str = "\
As in Tanka, show prints only to a terminal unless it is told otherwise. Use export to write files,
or pass --dangerous-allow-redirect, or set TANKA_DANGEROUS_ALLOW_REDIRECT=true.
";

/// Tanka's switches may have a value, as in `--recursive=false`.
fn switch(name: &'static str, help: &'static str) -> Arg {
    let switch = Arg::new(name).long(name).help(help).value_name("BOOL").num_args(0..=1);
    (switch.require_equals(true).default_value("false").default_missing_value("true"))
        .value_parser(BoolishValueParser::new())
        .hide_default_value(true)
        .hide_possible_values(true)
}

fn ignored(name: &'static str) -> Arg {
    option(name, "VALUE", "Ignored").hide(true)
}

/// `also` names the flags of `run` that the command has besides the usual ones.
fn with_shared_arguments(command: Command, also: &[&str]) -> Command {
    let is_shared = |argument: &Arg| {
        let name = argument.get_id().as_str();
        ["ext-", "tla-", "max-", "timeout", "report"]
            .iter()
            .chain(also)
            .any(|start| name.starts_with(start))
    };
    command
        .arg(option("name", "TEXT", "Choose an inline environment by its name"))
        .arg(
            option(
                "target",
                "REGEX",
                "Keep the objects whose kind/name matches, or with ! does not",
            )
            .short('t')
            .action(ArgAction::Append),
        )
        .args(["jsonnet-implementation", "log-level"].map(ignored))
        .args(flags::chosen_arguments(is_shared))
        .mut_arg("max-trace", |argument| argument.short(None))
        // Zero asks Tanka for its default.
        .mut_arg("max-stack", |argument| argument.value_parser(value_parser!(u64)))
        .args(validate::arguments())
        .args(compiling::arguments())
}

fn text<'a>(matches: &'a ArgMatches, name: &str) -> &'a str {
    matches.get_one::<String>(name).map_or("", String::as_str)
}

fn shared_settings(matches: &ArgMatches) -> Result<(Options, Targets), Error> {
    let mut options = Options::from_matches(matches)?;
    options.overridden_files = compiling::overridden_libraries(matches);
    options.follow_tanka();
    Ok((options, Targets::new(matches.get_many("target").into_iter().flatten())?))
}

pub fn export_command() -> Command {
    let paths = "The environment, or with --recursive the folders to find environments in";
    let strategy =
        "How to export into a folder that is not empty: fail-on-conflicts or replace-envs";
    let deleted = "Remove what this entry file exported, by its path from the project's root";
    let command =
        Command::new("export").about("Write a file for each object, as tk export does").args([
            many::folder_argument(),
            many::paths_argument("PATH", paths),
            switch("recursive", "Export every environment under each PATH").short('r'),
            option(
                "selector",
                "LABELS",
                "Keep the environments whose labels match, as kubectl does",
            )
            .short('l')
            .value_parser(value_parser!(Selector)),
            // `format` is the id of JSON or YAML.
            option("file-names", "TEMPLATE", "The Go template that names the files")
                .long("format")
                .default_value(DEFAULT_FORMAT),
            option("extension", "TEXT", "The extension of the files").default_value("yaml"),
            option("merge-strategy", "STRATEGY", strategy)
                .value_parser(["fail-on-conflicts", "replace-envs", ""])
                .hide_possible_values(true),
            switch("merge", "The old form of --merge-strategy fail-on-conflicts").hide(true),
            option("merge-deleted-envs", "FILE", deleted).action(ArgAction::Append),
            switch("skip-manifest", "Write no manifest.json"),
            ignored("cache-path").short('c'),
            ignored("cache-envs").short('e'),
            ignored("mem-ballast-size-bytes"),
        ]);
    with_shared_arguments(command, &["check", "show-secrets"]).args(many::arguments())
}

fn folder(matches: &ArgMatches) -> Result<Folder<'_>, Error> {
    let (follows_edits, is_checked) = (many::follows_edits(matches), matches.get_flag("check"));
    let updates = follows_edits && !is_checked && !matches.get_flag("list");
    let strategy = match (text(matches, "merge-strategy"), matches.get_flag("merge")) {
        ("", false) if !updates => Strategy::Whole,
        ("" | "replace-envs", false) => Strategy::ReplaceEnvironments,
        ("", true) | (_, false) => Strategy::FailOnConflicts,
        (_, true) => return Err(Error::io("cannot use --merge with --merge-strategy")),
    };
    let skips_manifest = matches.get_flag("skip-manifest");
    if updates && (skips_manifest || strategy == Strategy::FailOnConflicts) {
        return Err(Error::io(
            "--changed and --watch replace the files that manifest.json lists, so they cannot be \
             used with --skip-manifest or fail-on-conflicts",
        ));
    }
    let deleted = matches.get_many("merge-deleted-envs").into_iter().flatten();
    let (path, deleted) = (many::folder(matches), deleted.map(String::as_str).collect());
    Ok(Folder { path, strategy, deleted, follows_edits, skips_manifest, is_checked })
}

pub fn export(matches: &ArgMatches) -> Result<ExitCode, Error> {
    let (options, targets) = shared_settings(matches)?;
    let file_names =
        FileNames::new(text(matches, "file-names"), &["env"], text(matches, "extension"));
    let validator = validate::validator(matches, &options)?;
    let export = Export {
        paths: many::paths(matches),
        is_recursive: matches.get_flag("recursive"),
        name: text(matches, "name"),
        selector: matches.get_one("selector").cloned().unwrap_or_default(),
        targets,
        file_names: file_names.map_err(|fault| Error::io(format!("--format: {fault}")))?,
        folder: folder(matches)?,
        vetting: Vetting::new(validator.as_ref()),
    };
    many::run(matches, &export, &options)
}

pub fn show_command() -> Command {
    let path = Arg::new("path").value_name("PATH").required(true).help("The environment");
    let command = Command::new("show")
        .about("Print the objects of an environment, as tk show does")
        .arg(flags::path(path, ValueHint::AnyPath))
        .arg(switch("dangerous-allow-redirect", "Print to a file or a pipe too"));
    with_shared_arguments(command, &[])
}

pub fn show(matches: &ArgMatches) -> Result<ExitCode, Error> {
    let may_redirect = matches.get_flag("dangerous-allow-redirect")
        || std::env::var_os("TANKA_DANGEROUS_ALLOW_REDIRECT").is_some_and(|value| value == "true");
    if !may_redirect && !io::stdout().is_terminal() {
        output::tell(NOT_REDIRECTED);
        return Ok(ExitCode::SUCCESS);
    }
    let (options, targets) = shared_settings(matches)?;
    let workspace = Workspace::new(compiling::configuration(matches));
    let path = matches.get_one::<PathBuf>("path").expect("the argument is required");
    let evaluator = Evaluator::new(&workspace, &options, None);
    let validator = validate::validator(matches, &options)?;
    let vetting = Vetting::new(validator.as_ref());
    match jitsonnet_tanka::show(path, text(matches, "name"), &targets, &evaluator, &vetting) {
        Ok(_) if !vetting.passes() => Ok(FOUND.into()),
        Ok(stream) => output::print(None, stream.as_bytes()),
        Err(error) => Ok(jitsonnet_launcher::process::report(&error, options.max_trace)),
    }
}
