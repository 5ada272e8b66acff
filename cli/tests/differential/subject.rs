//! The implementation under test. No other module names the `jitsonnet` crate.

use std::cell::RefCell;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{io, process, thread};

use jitsonnet::Compiler;
use serde::{Deserialize, Serialize};

use crate::outcome::{Outcome, Run};

/// Programs can read this through `std.thisFile`, so go-jsonnet is given the same.
pub const FILE_NAME: &str = "generated.jsonnet";

/// The argument that makes the executable of these tests a worker.
pub const SERVE: &str = "--serve";

const TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    Default,
    Unoptimised,
    /// Each body is machine code from its first run, as in a built executable.
    CompiledAtOnce,
    /// Bodies turn into machine code in the middle of short loops.
    CompiledSoon,
    /// The same, with a collection at every allocation.
    CollectAlways,
}

pub fn serve() {
    let progress = watchdog();
    println!("ready");
    for request in io::stdin().lines() {
        let (source, mode): (String, Mode) = serde_json::from_str(&request.unwrap()).unwrap();
        progress.send(true).unwrap();
        let run = evaluate(&source, mode);
        progress.send(false).unwrap();
        println!("{}", serde_json::to_string(&run).unwrap());
    }
}

/// Ends the process if it is told `true`, for busy, and then hears nothing for too long.
fn watchdog() -> Sender<bool> {
    let (sender, receiver) = mpsc::channel();
    let mut is_busy = false;
    thread::spawn(move || {
        loop {
            match receiver.recv_timeout(TIME_LIMIT) {
                Ok(now) => is_busy = now,
                Err(RecvTimeoutError::Timeout) if is_busy => process::exit(1),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    });
    sender
}

fn evaluate(source: &str, mode: Mode) -> Run {
    let compiled = Compiler::new().optimise(mode != Mode::Unoptimised).snippet(FILE_NAME, source);
    let program = match compiled {
        Ok(program) => program,
        Err(error) => return Outcome::Rejected(error.message().to_owned()).into(),
    };
    let traces = RefCell::new(Vec::new());
    let evaluation = program.evaluation().on_trace(|line| traces.borrow_mut().push(line.into()));
    let evaluation = match mode {
        Mode::Default | Mode::Unoptimised => evaluation,
        Mode::CompiledAtOnce => evaluation.compile_after(0),
        Mode::CompiledSoon => evaluation.compile_after(3),
        Mode::CollectAlways => evaluation.compile_after(3).collect_always(true),
    };
    let (outcome, frames) = match evaluation.to_json() {
        Ok(json) => (Outcome::Printed(json), Vec::new()),
        Err(error) => {
            // An endless recursion has too many to send.
            let frames = error.frames().iter().take(20).map(|frame| format!("{frame:?}"));
            (Outcome::Failed(error.message().to_owned()), frames.collect())
        }
    };
    Run { outcome, traces: traces.into_inner(), frames }
}
