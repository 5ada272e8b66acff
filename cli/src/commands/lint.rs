//! `jitsonnet lint`.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, ValueHint};
use jitsonnet_driver::threads;
use jitsonnet_launcher::flags::{self, Natives, option, path, switch};
use jitsonnet_launcher::report::{self, FOUND, Finding, Format, Severity};
use jitsonnet_lint::{Input, Report, Settings};
use jitsonnet_runtime::Error;

use super::output::{print, tell};
use super::sources;

const AFTER_HELP: &str = "\
The exit status is 0 with no findings, 3 with some, and 1 if a file cannot be checked.
To silence a finding, put `// jitsonnet-ignore: RULE` at the end of its line, or on the line above.";

pub fn command() -> Command {
    let inputs = Arg::new("inputs").value_name("FILE").required(true).num_args(1..);
    let inputs = inputs.help("Files, folders to search for them, or - for standard input");
    let stdin_path = option("stdin-path", "FILE", "Check standard input as if it were this file");
    let std = option("std", "FILE", "Take std to have the fields of this file too, as run does");
    let natives = "Take a tool's own imports to exist [env: JITSONNET_NATIVES]";
    Command::new("lint")
        .about("Report what is certainly wrong with files, without evaluating them")
        .after_help(AFTER_HELP)
        .args([
            path(inputs, ValueHint::AnyPath),
            flags::jpath().help_heading(None),
            switch("with-imports", "Also report on every file that these import"),
            path(stdin_path, ValueHint::FilePath),
            path(std, ValueHint::FilePath),
            option("natives", "TOOL", natives).value_parser(["tanka", "kubecfg"]),
            flags::report_format(),
        ])
}

pub fn lint(matches: &ArgMatches) -> Result<ExitCode, Error> {
    let settings = Settings {
        search_paths: flags::search_paths(matches),
        custom_std: matches.get_one("std").cloned(),
        natives: Natives::chosen(matches)?,
        reports_imported: matches.get_flag("with-imports"),
    };
    let inputs = inputs(matches)?;
    let report = threads::in_parallel(|| jitsonnet_lint::lint(inputs, &settings))?;
    if Format::chosen() == Format::Json {
        let failures = report.failures.iter().map(|failure| Finding::of_error(failure, 0));
        let all = Vec::from_iter(failures.chain(report.findings.iter().cloned()));
        print(None, report::render(&all, &io::stdout()).as_bytes())?;
    } else {
        print(None, report::render(&report.findings, &io::stdout()).as_bytes())?;
        report.failures.iter().for_each(|failure| _ = super::fail(failure));
        tell(&summary(&report));
    }
    Ok(match (report.failures.is_empty(), report.findings.is_empty()) {
        (false, _) => ExitCode::FAILURE,
        (true, false) => ExitCode::from(FOUND),
        (true, true) => ExitCode::SUCCESS,
    })
}

fn inputs(matches: &ArgMatches) -> Result<Vec<Input>, Error> {
    let given = matches.get_many::<PathBuf>("inputs").into_iter().flatten();
    let (dashes, paths): (Vec<_>, Vec<_>) = given.partition(|path| *path == Path::new("-"));
    let stdin_path = matches.get_one::<PathBuf>("stdin-path").map(PathBuf::as_path);
    let mut inputs = Vec::new();
    if !dashes.is_empty() {
        inputs.push(Input::of_stream(io::stdin(), stdin_path)?);
    } else if stdin_path.is_some() {
        return Err(Error::io("--stdin-path needs `-` among the files"));
    }
    for path in paths {
        inputs.extend(sources::under(path)?.into_iter().map(Input::File));
    }
    Ok(inputs)
}

fn summary(Report { findings, failures, files_checked }: &Report) -> String {
    let count = |number: usize, noun: &str| {
        format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
    };
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    let mut line = match findings.len() {
        0 => "No findings".to_owned(),
        all => format!("{} and {}", count(errors, "error"), count(all - errors, "warning")),
    };
    line += &format!(" in {}", count(*files_checked, "file"));
    if !failures.is_empty() {
        line += &format!("; {} could not be checked", count(failures.len(), "file"));
    }
    line + "\n"
}
