//! The flags. Each one's id is its long name.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::builder::ValueParser;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};

use super::given::Given;
use super::variables;
use crate::process::report;
use crate::report::Format;
use crate::value_path::ValuePath;

const EVALUATION_HEADING: &str = "Evaluation";

pub fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
}

/// As with `jsonnet`, the next word is the value whatever it looks like.
pub fn option(name: &'static str, value_name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value_name).help(help).allow_hyphen_values(true)
}

/// Makes the value a `PathBuf`.
pub fn path(argument: Arg, hint: ValueHint) -> Arg {
    argument.value_parser(ValueParser::path_buf()).value_hint(hint)
}

/// Every flag that [`Options`](super::Options) reads, and `-J`.
///
/// `-V` is taken, so a command with a version must replace clap's flag for it.
pub fn arguments() -> Vec<Arg> {
    chosen_arguments(|_| true)
}

/// Those of [`arguments`] that a command with other flags of its own can use.
pub fn chosen_arguments(is_wanted: impl Fn(&Arg) -> bool) -> Vec<Arg> {
    let mut chosen = Vec::new();
    let mut offer = |heading: &'static str, argument: Arg| {
        if is_wanted(&argument) {
            chosen.push(argument.help_heading(heading));
        }
    };
    for flag in variables::EXTERNAL.iter().chain(&variables::TOP_LEVEL) {
        let argument = option(flag.name, flag.kind.value_name(), flag.help)
            .short(flag.short)
            .action(ArgAction::Append)
            .value_parser(ValueParser::os_string());
        offer("Variables", argument);
    }
    for (heading, group) in
        [("Output", OUTPUT), (EVALUATION_HEADING, EVALUATION), ("Diagnostics", DIAGNOSTICS)]
    {
        group.iter().for_each(|define| offer(heading, define()));
    }
    chosen
}

/// An `Arg` is large, so a group is made one at a time, and not as an array on the stack.
type Group = &'static [fn() -> Arg];

const OUTPUT: Group = &[
    || {
        let help = "Write to FILE instead of standard output";
        path(option("output-file", "FILE", help), ValueHint::FilePath).short('o')
    },
    || {
        let help = "Write each field of the result to a file in DIR, and list them";
        path(option("multi", "DIR", help), ValueHint::DirPath).short('m')
    },
    || switch("create-output-dirs", "Create missing folders for -o and -m").short('c'),
    || {
        option("format", "FORMAT", "Output format, JSON by default")
            .short('f')
            .value_parser(["json", "yaml"])
    },
    || {
        let help = "Evaluate and write only this part of the result, such as spec.ports[0]";
        option("select", "PATH", help).value_parser(ValuePath::parse)
    },
    || switch("string", "Expect a string, and write it as plain text").short('S'),
    || switch("yaml-stream", "Expect an array, and write a stream of `---` documents").short('y'),
    || {
        switch(
            "flatten",
            "Write the Kubernetes objects in the result as a stream, or with -m a file each",
        )
    },
    || option("name-format", "TEMPLATE", "The Go template that names the files of --flatten"),
    || switch("no-trailing-newline", "Add no newline after the output"),
    || switch("preserve-order", "Write fields in source order instead of sorting them"),
    || switch("check", "Write nothing; print a diff and exit 3 if the files on disk differ"),
    || switch("show-secrets", "Let the diff of --check show the values of Kubernetes Secrets"),
    || switch("prune", "Remove JSON and YAML files under -m that are no longer produced"),
    || switch("allow-outside-dir", "Let field names lead anywhere outside the -m folder"),
];

const EVALUATION: Group = &[
    jpath,
    || {
        option("natives", "TOOL", "Provide a tool's std.native functions [env: JITSONNET_NATIVES]")
            .value_parser(["tanka", "kubecfg"])
    },
    || {
        let help = "Let Tanka's natives run helm and kustomize [env: JITSONNET_ALLOW_PROGRAMS=1]";
        switch("allow-programs", help)
    },
    || {
        option("max-stack", "N", "Allow N nested stack frames").short('s').value_parser(
            |text: &str| {
                text.parse::<u64>()
                    .ok()
                    .filter(|&frames| frames != 0)
                    .ok_or("expected a whole number of at least 1")
            },
        )
    },
    || {
        option("max-memory", "SIZE", "Fail if the heap outgrows SIZE, such as 512M or 2G")
            .value_parser(size)
    },
    || {
        option("timeout", "DURATION", "Fail if evaluating takes longer than DURATION, such as 30s")
            .value_parser(duration)
    },
];

const DIAGNOSTICS: Group = &[
    report_format,
    || {
        option("max-trace", "N", "Crop stack traces to N frames; 0 shows them all")
            .short('t')
            .value_parser(value_parser!(usize))
    },
    || {
        let help = "Write a profile: a flame graph for .svg, else folded stacks";
        path(option("profile", "FILE", help), ValueHint::FilePath)
    },
    || switch("timings", "Print where the time went on standard error"),
    // These tune the C++ implementation's collector, and scripts written for it pass them.
    || option("gc-min-objects", "N", "Ignored").hide(true),
    || option("gc-growth-trigger", "N", "Ignored").hide(true),
];

/// `-J`, which [`arguments`] includes.
pub fn jpath() -> Arg {
    let help = "Search DIR for imports; the last given wins, then JSONNET_PATH in order";
    path(option("jpath", "DIR", help), ValueHint::DirPath)
        .short('J')
        .action(ArgAction::Append)
        .help_heading(EVALUATION_HEADING)
}

/// `--report`, which [`arguments`] includes. It takes effect when the command line is parsed.
pub fn report_format() -> Arg {
    let help =
        "Write errors and findings as text, JSON or GitHub annotations [env: JITSONNET_REPORT]";
    option("report", "FORMAT", help).value_parser(Format::NAMES)
}

/// The folders of `-J` and `JSONNET_PATH`, highest priority first.
pub fn search_paths(matches: &ArgMatches) -> Vec<PathBuf> {
    let given = Given(matches).all::<PathBuf>("jpath").rev().cloned();
    let inherited = std::env::var_os("JSONNET_PATH").filter(|list| !list.is_empty());
    given.chain(inherited.iter().flat_map(std::env::split_paths)).collect()
}

/// Bytes, or powers of 1,024 as `K`, `M` and `G`, which may be spelt `MB`, `Mi` or `MiB`.
fn size(text: &str) -> Result<usize, &'static str> {
    const EXPECTED: &str =
        "expected a whole number above zero, with K, M or G after it if not bytes";
    let (digits, unit) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let unit = unit.to_ascii_lowercase();
    let scale: usize = match unit.strip_suffix('b').unwrap_or(&unit) {
        "" => 1,
        "k" | "ki" => 1 << 10,
        "m" | "mi" => 1 << 20,
        "g" | "gi" => 1 << 30,
        _ => return Err(EXPECTED),
    };
    let count = digits.parse::<usize>().ok().filter(|&count| count > 0).ok_or(EXPECTED)?;
    count.checked_mul(scale).ok_or("too large")
}

/// Seconds, unless `ms`, `s`, `m` or `h` follows the number.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let scale = match &text[number.len()..] {
        "ms" => Some(0.001),
        "" | "s" => Some(1.0),
        "m" => Some(60.0),
        "h" => Some(3600.0),
        _ => None,
    };
    let seconds = number.parse::<f64>().ok().zip(scale).map(|(count, scale)| count * scale);
    (seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()))
        .filter(|duration| !duration.is_zero())
        .ok_or("expected a number above zero, with ms, s, m or h after it, such as 30s")
}

/// As with `jsonnet`, any flag may be repeated. Unless it collects its values, the last one wins.
pub fn try_parse(
    command: Command,
    args: impl IntoIterator<Item = OsString>,
) -> Result<ArgMatches, clap::Error> {
    command.args_override_self(true).try_get_matches_from(args)
}

/// An `Err` is the status to exit with, once help, the version or a usage error has been printed.
pub fn parse(
    command: Command,
    args: impl IntoIterator<Item = OsString>,
) -> Result<ArgMatches, ExitCode> {
    let parsed = try_parse(command, args).map_err(|error| match error.print() {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            report(&jitsonnet_runtime::Error::io(format!("cannot write the help: {cause}")), 0)
        }
        _ if error.use_stderr() => ExitCode::FAILURE,
        _ => ExitCode::SUCCESS,
    });
    parsed.and_then(choose_report_format)
}

fn choose_report_format(matches: ArgMatches) -> Result<ArgMatches, ExitCode> {
    let name = Given(&matches).one::<String>("report").map(String::as_str);
    Format::choose(name).map_err(|error| report(&error, 0))?;
    Ok(matches)
}

/// As [`parse`], for the command that `define` makes with the optional flags that it is told to have.
///
/// Setting up thirty flags is a tenth of a short run, so the first try has only those that some word
/// could be. Help and errors come from a second try, with all of them.
pub fn parse_sparingly(
    define: impl Fn(&dyn Fn(&Arg) -> bool) -> Command,
    words: &[OsString],
) -> Result<ArgMatches, ExitCode> {
    let is_mentioned = |argument: &Arg| {
        words.iter().any(|word| match word.as_encoded_bytes() {
            [b'-', b'-', long @ ..] => long.starts_with(argument.get_id().as_str().as_bytes()),
            [b'-', shorts @ ..] => {
                argument.get_short().is_some_and(|short| shorts.contains(&(short as u8)))
            }
            _ => false,
        })
    };
    try_parse(define(&is_mentioned), words.to_vec())
        .map_or_else(|_| parse(define(&|_| true), words.to_vec()), choose_report_format)
}
