//! `jitsonnet run`, which takes the command line of `jsonnet`.

use std::ffi::OsString;
use std::io::Read;
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};
use jitsonnet_driver::workspace::{Library, Rooted, Workspace};
use jitsonnet_explain::Rerun;
use jitsonnet_launcher::execute::{deliver, execute};
use jitsonnet_launcher::flags::{self, Options};
use jitsonnet_launcher::{flame_graph, report};
use jitsonnet_repository::Evaluator;
use jitsonnet_repository::watch::{self, Watch};
use jitsonnet_runtime::Error;
use jitsonnet_syntax::SourceFile;

use super::compiling;

pub fn command() -> Command {
    command_with(flags::arguments())
}

/// `shared` holds the flags that built executables have too.
pub fn command_with(shared: Vec<Arg>) -> Command {
    let unused = "Then list the fields in your own files that nothing read or printed";
    let unused =
        flags::switch("unused", unused).conflicts_with("watch").help_heading("Diagnostics");
    super::with_version(Command::new("run"))
        .about("Evaluate a program in this process, as the jsonnet command does")
        .args(input_arguments())
        .arg(flags::switch("watch", "Keep running, and evaluate again after each edit"))
        .args(shared)
        .arg(unused)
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
    if matches.get_flag("watch") {
        return run_and_watch(matches, &options);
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

fn run_and_watch(matches: &ArgMatches, options: &Options) -> Result<ExitCode, Error> {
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
        let rendered = evaluator.observed_by(Some(observe)).evaluate_unit(
            program.entry(),
            &configuration.search_paths,
            None,
            |cx, value| options.layout.render_into(cx, value, String::new),
        )?;
        deliver(&program, &evaluator.calls, options, &rendered)
            .map(|_| Some("the program".to_owned()))
    };
    match watch::repeat(&work, options.max_trace)? {}
}
