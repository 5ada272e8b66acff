//! `jitsonnet fmt`, which is also what a link named `jsonnetfmt` runs.

mod input;
mod style;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use clap::{Arg, ArgMatches, Command, ValueHint, value_parser};
use jitsonnet_driver::threads;
use jitsonnet_format::{Formatted, Options, format};
use jitsonnet_launcher::files::Contents;
use jitsonnet_launcher::flags::{self, option, switch};
use jitsonnet_launcher::imports::folder_of;
use jitsonnet_launcher::report::{Finding, Format, Severity, render};
use jitsonnet_runtime::{Error, Place};
use jitsonnet_syntax::SourceFile;
use rayon::prelude::*;

use super::output::{print, tell, write_files};
use input::Input;

/// The status of `jsonnetfmt --test` for a file that is not formatted.
const UNFORMATTED: u8 = 2;

pub fn command() -> Command {
    let inputs = Arg::new("inputs")
        .value_name("FILE")
        .required(true)
        .num_args(1..)
        .value_parser(value_parser!(OsString))
        .value_hint(ValueHint::AnyPath)
        .help(
            "A file, or - for standard input; with -i or --test, any number of files and folders",
        );
    let output = option("output-file", "FILE", "Write to FILE instead of standard output");
    super::with_version(Command::new("fmt"))
        .about("Format Jsonnet source, as jsonnetfmt does")
        .args([
            inputs,
            switch("exec", "Treat FILE as code").short('e'),
            switch("in-place", "Rewrite the files that are not formatted").short('i'),
            switch("test", "Write nothing; exit 2 if a file is not formatted"),
            flags::path(output, ValueHint::FilePath).short('o'),
            switch("create-output-dirs", "Ignored, since -o always creates its folders").short('c'),
            flags::report_format(),
        ])
        .args(style::arguments())
}

pub fn fmt(matches: &ArgMatches) -> Result<ExitCode, Error> {
    let options = style::options(matches);
    let words = matches.get_many::<OsString>("inputs").into_iter().flatten();
    let given: Vec<_> = words.map(|word| Input::new(word, matches.get_flag("exec"))).collect();
    let is_single = matches!(&given[..], [only] if only.folder().is_none());
    let is_in_place = matches.get_flag("in-place");
    if !is_in_place && !matches.get_flag("test") {
        if !is_single {
            let message = "only one file can be printed; give -i or --test for several or a folder";
            return Err(Error::io(message));
        }
        return print_one(&given[0], &options, matches.get_one("output-file"));
    }
    let mut inputs = Vec::new();
    for input in given {
        inputs.extend(input.expanded()?);
    }
    Ok(match is_in_place {
        true => conclude(rewrite(&inputs, &options), Vec::new()),
        false => test(&inputs, &options, is_single),
    })
}

fn print_one(input: &Input, options: &Options, file: Option<&PathBuf>) -> Result<ExitCode, Error> {
    let formatted = format(&input.read()?, options)?;
    let Some(path) = file else {
        if let Some(damage) = &formatted.damage {
            let (rule, severity) = ("unformattable", Severity::Warning);
            let finding = Finding { rule, severity, ..Finding::of_error(damage, 0) };
            tell(&render(&[finding], &io::stderr()));
        }
        return print(None, formatted.text.as_bytes());
    };
    let (text, folder) = (undamaged(formatted)?, folder_of(path));
    fs::create_dir_all(folder).map_err(|cause| {
        Error::io(format!("cannot create the folder {}: {cause}", folder.display()))
    })?;
    print(file, text.as_bytes())
}

/// The text, if it is fit to be written to a file.
fn undamaged(Formatted { text, damage }: Formatted) -> Result<String, Error> {
    damage.map_or(Ok(text), Err)
}

/// Does `work` for each input, on every core, and keeps their order.
fn for_each<'a, T: Send>(
    inputs: &'a [Input],
    work: impl Fn(&'a Input) -> Result<Option<T>, Error> + Send + Sync,
) -> Vec<Result<T, Error>> {
    let work = |input| work(input).transpose();
    match inputs {
        [only] => Vec::from_iter(work(only)),
        _ => threads::with_threads(threads::usual_count().min(inputs.len()), || {
            inputs.par_iter().filter_map(work).collect()
        }),
    }
}

/// A file that fails is left as it is, and does not stop the others.
fn rewrite(inputs: &[Input], options: &Options) -> Vec<Error> {
    let changes = for_each(inputs, |input| {
        let (path, source) = (input.place()?, input.read()?);
        let text = undamaged(format(&source, options)?)?;
        Ok((text.as_bytes() != source.bytes()).then_some((path, text)))
    });
    // Writing postpones signals for the whole process, so it is left to one thread.
    let write = |(path, text): (&Path, String)| {
        write_files(&[(path, Contents { parts: &[text.as_bytes()], executable: false })])
    };
    changes.into_iter().filter_map(|change| change.and_then(write).err()).collect()
}

fn test(inputs: &[Input], options: &Options, is_single: bool) -> ExitCode {
    let outcomes = for_each(inputs, |input| {
        let source = input.read()?;
        Ok(first_difference(&source, &format(&source, options)?.text))
    });
    let (mut errors, mut findings) = (Vec::new(), Vec::new());
    for outcome in outcomes {
        match outcome {
            Ok(place) => {
                // For one file the status says it all, and `jsonnetfmt` is silent too.
                if !is_single && Format::chosen() == Format::Text {
                    tell(&format!("{}:{}: not formatted\n", place.file, place.start.line));
                }
                findings.push(unformatted(place));
            }
            Err(error) => errors.push(error),
        }
    }
    conclude(errors, findings)
}

/// The first line of the source that formatting changes.
fn first_difference(source: &SourceFile, formatted: &str) -> Option<Place> {
    let (old, new) = (source.bytes(), formatted.as_bytes());
    if old == new {
        return None;
    }
    // With a byte-order mark nothing is shared, so this is an offset in the text too.
    let shared = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let text = source.text().as_bytes();
    let start = text[..shared].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let length = text[start..].iter().take_while(|byte| !matches!(byte, b'\r' | b'\n')).count();
    Some(Place::new(&source.name, text, start as u32..(start + length) as u32))
}

fn unformatted(place: Place) -> Finding {
    let message = "this file is not formatted, and this is the first line that differs".to_owned();
    let help = Some("format it with `jitsonnet fmt -i`".to_owned());
    Finding { help, ..Finding::at(place, "unformatted", Severity::Error, message) }
}

/// Reports what text has not shown yet. The other formats get everything at once, to make one array.
fn conclude(errors: Vec<Error>, findings: Vec<Finding>) -> ExitCode {
    let status = match (&errors[..], &findings[..]) {
        ([], []) => ExitCode::SUCCESS,
        ([], _) => ExitCode::from(UNFORMATTED),
        _ => ExitCode::FAILURE,
    };
    if Format::chosen() == Format::Text {
        errors.iter().for_each(|error| _ = super::fail(error));
    } else {
        let errors = errors.iter().map(|error| Finding::of_error(error, 0));
        tell(&render(&Vec::from_iter(errors.chain(findings)), &io::stderr()));
    }
    status
}
