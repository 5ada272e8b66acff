//! The implementation under test. No other module names the `jitsonnet` crate.

use std::sync::Mutex;
use std::{fmt, panic};

use jitsonnet::Compiler;

use crate::outcome::Outcome;

/// Programs can read this through `std.thisFile`, so go-jsonnet is given the same.
pub const FILE_NAME: &str = "generated.jsonnet";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Unoptimised,
    Optimised,
    /// Optimised, with a collection at every allocation.
    CollectAlways,
}

#[derive(PartialEq)]
pub struct Run {
    pub outcome: Outcome,
    traces: Vec<String>,
}

pub fn run(source: &str, mode: Mode) -> Run {
    let traces = Mutex::new(Vec::new());
    let outcome = panic::catch_unwind(|| evaluate(source, mode, &traces)).unwrap_or_else(|cause| {
        let formatted = cause.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(cause.downcast_ref::<&str>().copied());
        Outcome::Crashed(message.unwrap_or("panic").to_owned())
    });
    let traces = traces.into_inner().unwrap_or_default();
    Run { outcome, traces }
}

fn evaluate(source: &str, mode: Mode, traces: &Mutex<Vec<String>>) -> Outcome {
    let compiled = Compiler::new().optimise(mode != Mode::Unoptimised).snippet(FILE_NAME, source);
    let program = match compiled {
        Ok(program) => program,
        Err(error) => return Outcome::Rejected(error.message().to_owned()),
    };
    let printed = program
        .evaluation()
        .collect_always(mode == Mode::CollectAlways)
        .on_trace(|line: &str| traces.lock().unwrap().push(line.to_owned()))
        .to_json();
    match printed {
        Ok(json) => Outcome::Printed(json),
        Err(error) => Outcome::Failed(error.message().to_owned()),
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.outcome)?;
        self.traces.iter().try_for_each(|line| write!(f, "\n  {line}"))
    }
}
