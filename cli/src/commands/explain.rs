//! `jitsonnet explain`.

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Arg, ArgMatches, Command};
use jitsonnet_driver::workspace::Rooted;
use jitsonnet_explain::Rerun;
use jitsonnet_launcher::flags::{self, Options};
use jitsonnet_launcher::value_path::ValuePath;
use jitsonnet_launcher::{process, program, report};
use jitsonnet_runtime::{Error, Frame, Value, json};

use super::{compiling, output, run};

/// Of a longer value, only the start is shown.
const MOST_LINES: usize = 20;
const WIDEST_LINE: usize = 200;

pub fn command() -> Command {
    let is_shared = |argument: &Arg| {
        let starts =
            ["ext-", "tla-", "max-", "jpath", "natives", "allow-programs", "timeout", "report"];
        starts.iter().any(|start| argument.get_id().as_str().starts_with(start))
    };
    let path = Arg::new("path").value_name("PATH").required(true).value_parser(ValuePath::parse);
    Command::new("explain")
        .about("Show a part of the result, the layers that define it, and the line to edit")
        .args(run::input_arguments())
        .arg(path.help("The part, such as spec.containers[0].image or data[\"app.yaml\"]"))
        .args(flags::chosen_arguments(is_shared))
        .args(compiling::arguments())
}

pub fn explain(matches: &ArgMatches) -> Result<ExitCode, Error> {
    let options = &Options::from_matches(matches)?;
    let path = matches.get_one::<ValuePath>("path").expect("the argument is required");
    let find_entry = |workspace: &_| run::entry(matches, workspace);
    let (program, calls) =
        (&Rooted::open(compiling::configuration(matches), find_entry)?, &Arc::default());
    let answer = || {
        let value = program::evaluate(program, &options.settings(calls, None), |cx, result| {
            Ok(preview(cx, path.select(cx, result)?))
        })?;
        let explanation = jitsonnet_explain::explain(&Rerun::of(program, options, calls), path)?;
        let text = explanation.text(io::stdout().is_terminal() && report::wants_colour());
        output::print(None, format!("{path} is {value}\n{text}").as_bytes())
    };
    Ok(answer().unwrap_or_else(|error| process::report(&error, options.max_trace)))
}

/// A hidden object often holds functions, or fields that others must supply, and still has a story.
fn preview<'v>(cx: &Frame<'v>, value: Value<'v>) -> String {
    let mut text = String::new();
    if value.as_function().is_some() {
        return value.described().to_owned();
    }
    if json::write_document(cx, value, &mut text).is_err() {
        let cause = cx.take_error().message;
        return format!("{} that cannot be printed: {}", value.described(), json::quoted(&cause));
    }
    let cut = |line: &str| match line.char_indices().nth(WIDEST_LINE) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.to_owned(),
    };
    let shown = text.lines().take(MOST_LINES).map(cut).collect::<Vec<_>>().join("\n");
    if shown == text { shown } else { shown + "\n... (`run --select` prints all of it)" }
}
