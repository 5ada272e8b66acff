//! `jitsonnet run`, which takes the command line of `jsonnet`.

use std::ffi::OsString;
use std::io::Read;
use std::path::Path;
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};
use jitsonnet_driver::threads;
use jitsonnet_driver::workspace::{Library, Rooted, Workspace};
use jitsonnet_explain::Rerun;
use jitsonnet_launcher::execute::{deliver, execute};
use jitsonnet_launcher::flags::{self, Options};
use jitsonnet_launcher::{flame_graph, process, report};
use jitsonnet_repository::watch::{self, Watch};
use jitsonnet_repository::{Evaluator, REFUSED};
use jitsonnet_runtime::Error;
use jitsonnet_syntax::SourceFile;
use jitsonnet_validate::{Reader, Validator};

use super::{compiling, validate};

pub fn command() -> Command {
    command_with(&|_| true)
}

/// Of the flags that built executables have too, and those that validate, it has the wanted ones.
pub fn command_with(is_wanted: &dyn Fn(&Arg) -> bool) -> Command {
    let unused = "Then list the fields in your own files that nothing read or printed";
    let unused =
        flags::switch("unused", unused).conflicts_with("watch").help_heading("Diagnostics");
    super::with_version(Command::new("run"))
        .about("Evaluate a program in this process, as the jsonnet command does")
        .args(input_arguments())
        .arg(flags::switch("watch", "Keep running, and evaluate again after each edit"))
        .args(flags::chosen_arguments(is_wanted))
        .arg(unused)
        .args(validate::arguments().filter(is_wanted))
        .args(compiling::arguments())
}

/// The arguments that [`entry`] reads.
pub fn input_arguments() -> [Arg; 2] {
    let input =
        Arg::new("input").value_name("FILE").required(true).value_parser(value_parser!(OsString));
    [
        input.help("The program: a file, - for standard input, or code with -e"),
        flags::switch("exec", "Treat FILE as code").short('e'),
    ]
}

pub fn entry(matches: &ArgMatches, workspace: &Workspace) -> Result<usize, Error> {
    let input = matches.get_one::<OsString>("input").expect("the argument is required");
    if matches.get_flag("exec") {
        return Ok(
            workspace.add(SourceFile::snippet("<cmdline>", input.as_encoded_bytes().to_vec()))
        );
    }
    if input == "-" {
        let mut code = Vec::new();
        std::io::stdin()
            .read_to_end(&mut code)
            .map_err(|cause| Error::io(format!("cannot read standard input: {cause}")))?;
        let mut source = SourceFile::snippet("<stdin>", code);
        source.is_stream = true;
        return Ok(workspace.add(source));
    }
    workspace.open(
        input
            .to_str()
            .ok_or_else(|| Error::io(format!("the path {} is not UTF-8", input.display())))?,
    )
}

pub fn run(matches: &ArgMatches) -> Result<ExitCode, Error> {
    let mut options = Options::from_matches(matches)?;
    options.overridden_files = compiling::overridden_libraries(matches);
    validate::refuse_two_dashes(
        matches,
        matches.get_one::<OsString>("input").map(Path::new).into_iter(),
    )?;
    let validator = validate::validator(matches, &options)?;
    if matches.get_flag("watch") {
        return run_and_watch(matches, &options, validator.as_ref());
    }
    if let Some(validator) = &validator {
        return run_validated(matches, &options, validator);
    }
    let lists_unused = matches.get_flag("unused");
    if lists_unused && options.layout.selected.is_some() {
        return Err(Error::io(
            "cannot use --unused with --select, which leaves most fields unread",
        ));
    }
    let program =
        Rooted::open(compiling::configuration(matches), |workspace| entry(matches, workspace))?;
    let workspace = &program.workspace;
    let before = workspace.timings.total();
    let outcome = execute(&program, &options, Some(flame_graph::draw));
    workspace.finish();
    if options.timings {
        super::output::tell(&workspace.timings.after_evaluation(
            outcome.evaluate,
            outcome.output,
            before,
        ));
    }
    if lists_unused && outcome.status != ExitCode::FAILURE {
        let rerun = Rerun::of(&program, &options, &outcome.calls);
        let findings = jitsonnet_explain::unused_fields(&rerun)?;
        super::output::tell(&report::render(&findings, &std::io::stderr()));
    }
    // The process is about to end, which frees it faster.
    std::mem::forget(program);
    Ok(outcome.status)
}

fn run_validated(
    matches: &ArgMatches,
    options: &Options,
    validator: &Validator,
) -> Result<ExitCode, Error> {
    if options.timings || options.profile.is_some() || matches.get_flag("unused") {
        return Err(Error::io("cannot validate with --profile, --timings or --unused"));
    }
    let program =
        Rooted::open(compiling::configuration(matches), |workspace| entry(matches, workspace))?;
    let evaluator = Evaluator::new(&program.workspace, options, None);
    let status = render_and_deliver(&program, &evaluator, Some(validator));
    program.workspace.finish();
    Ok(status.unwrap_or_else(|error| process::report(&error, options.max_trace)))
}

/// What is validated and what is written come from one evaluation.
fn render_and_deliver(
    program: &Rooted,
    evaluator: &Evaluator,
    validator: Option<&Validator>,
) -> Result<ExitCode, Error> {
    let (options, layout) = (evaluator.options, &evaluator.options.layout);
    let rendered = if let Some(validator) = validator {
        let (sources, rendered) = Reader { evaluator, selected: layout.selected.as_ref() }
            .evaluate_also(program.entry(), |cx, value| {
                layout.render_into(cx, value, String::new)
            })?;
        if !threads::in_parallel(|| validator.passes(vec![validator.judge(&sources)])) {
            return Ok(report::FOUND.into());
        }
        rendered
    } else {
        let search_paths = &program.workspace.configuration.search_paths;
        evaluator.evaluate_unit(program.entry(), search_paths, None, |cx, value| {
            layout.render_into(cx, value, String::new)
        })?
    };
    deliver(program, &evaluator.calls, options, &rendered)
}

fn run_and_watch(
    matches: &ArgMatches,
    options: &Options,
    validator: Option<&Validator>,
) -> Result<ExitCode, Error> {
    let input = matches.get_one::<OsString>("input").expect("the argument is required");
    let file = (!matches.get_flag("exec")).then_some(input);
    if file.is_some_and(|file| file == "-") {
        return Err(Error::io("--watch needs a file, since standard input can be read only once"));
    }
    if options.timings || options.profile.is_some() || options.plan().check {
        return Err(Error::io("cannot use --watch with --check, --profile or --timings"));
    }
    let configuration = compiling::configuration(matches);
    let work = |watch: &Watch| {
        let observe = watch.observer("the program");
        file.inspect(|file| observe(file.as_ref()));
        if let Library::Custom(library) = &configuration.library {
            observe(library.as_ref());
        }
        let program = Rooted::open(configuration.clone(), |workspace| entry(matches, workspace))?;
        let evaluator = Evaluator::new(&program.workspace, options, Some(watch.stop()));
        match render_and_deliver(&program, &evaluator.observed_by(Some(observe)), validator)? {
            ExitCode::SUCCESS => Ok(Some("the program".to_owned())),
            _ => Err(Error::io(REFUSED)),
        }
    };
    match watch::repeat(&work, options.max_trace)? {}
}
