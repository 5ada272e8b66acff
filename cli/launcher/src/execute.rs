//! One run, from a compiled program to an exit status.

use std::io;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jitsonnet_runtime::{Error, Profile, Settings};

use crate::files::{self, Plan, Rendered};
use crate::flags::Options;
use crate::flame_graph::Draw;
use crate::process::report;
use crate::program::{Runnable, evaluate};
use crate::programs::Calls;
use crate::{imports, profile};

/// The exit status for drift, which CI must be able to tell from an error.
pub const DRIFT: u8 = 3;

pub struct Outcome {
    pub status: ExitCode,
    /// Includes making the text, since values are evaluated as they are written.
    pub evaluate: Duration,
    /// Writing or checking that text.
    pub output: Duration,
    /// What other programs answered.
    pub calls: Arc<Calls>,
}

/// Evaluates `program`, delivers its output and reports any error.
///
/// The output's memory is not freed, because the process is about to end.
pub fn execute(program: &dyn Runnable, options: &Options, draw: Option<Draw>) -> Outcome {
    let samples = Profile::default();
    let started = Instant::now();
    let (calls, profile) = (Arc::default(), options.profile.as_ref().map(|_| &samples));
    let settings = Settings { profile, ..options.settings(&calls, None) };
    let rendered = evaluate(program, &settings, |cx, value| options.layout.render(cx, value));
    let evaluated = Instant::now();
    let delivered = rendered
        .and_then(|rendered| deliver(program, &calls, options, &ManuallyDrop::new(rendered)));
    let (evaluate, output) = (evaluated - started, evaluated.elapsed());

    let mut status = delivered.unwrap_or_else(|error| report(&error, options.max_trace));
    if let Some(path) = &options.profile
        && let Err(error) =
            profile::write(&samples, evaluate, path, options.plan().create_dirs, draw)
    {
        status = report(&error, options.max_trace);
    }
    Outcome { status, evaluate, output, calls }
}

/// Writes or checks the output, as the flags ask.
pub fn deliver(
    program: &dyn Runnable,
    calls: &Calls,
    options: &Options,
    rendered: &Rendered,
) -> Result<ExitCode, Error> {
    let plan = options.plan();
    let (mut inputs, mut search_paths) = (Vec::new(), Vec::new());
    if plan.prune {
        (inputs, search_paths) = (program.inputs(&options.given_code()), program.search_paths());
        let places =
            options.given_files().flat_map(|path| imports::candidates("", path, &search_paths));
        inputs.extend(places.map(PathBuf::from).filter(|place| place.is_file()));
        inputs.extend(calls.inputs());
    }
    let plan = Plan { inputs: &inputs, search_paths: &search_paths, ..plan };
    match files::deliver(&plan, rendered, &mut files::StandardOutput, &mut io::stderr()) {
        Ok(files::Outcome::Done) => Ok(ExitCode::SUCCESS),
        Ok(files::Outcome::Drift) => Ok(DRIFT.into()),
        // A check prints only when there is drift.
        Err(error) if error.is_closed_pipe() && plan.check => Ok(DRIFT.into()),
        Err(error) if error.is_closed_pipe() => Ok(ExitCode::SUCCESS),
        Err(error) => Err(error.into()),
    }
}
