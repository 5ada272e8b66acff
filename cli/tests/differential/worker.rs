//! An implementation in a long-lived process, since starting one costs more than a program does.
//!
//! A worker says `ready`, and then answers each line of JSON with another. If it faults or hangs,
//! that is the outcome of the program, and a new worker takes over.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use crate::outcome::{Outcome, Run};
use crate::subject::{FILE_NAME, Mode, SERVE};

pub struct Worker {
    command: Command,
    process: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Worker {
    pub fn go_jsonnet(python: &OsStr) -> Self {
        let mut command = Command::new(python);
        command.args(["-c", include_str!("go_worker.py"), FILE_NAME]);
        // Every core already has a worker.
        command.env("GOMAXPROCS", "1").env("GOGC", "400");
        Self::start(command)
    }

    /// `tests` is the executable of these tests, from this commit or another.
    pub fn jitsonnet(tests: impl AsRef<OsStr>) -> Self {
        let mut command = Command::new(tests);
        command.arg(SERVE);
        Self::start(command)
    }

    fn start(mut command: Command) -> Self {
        let (process, requests, replies) = spawn(&mut command);
        Self { command, process, requests, replies }
    }

    pub fn run(&mut self, source: &str, mode: Mode) -> Run {
        self.ask(source, mode).unwrap_or_else(|| {
            let ending = self.stop();
            (self.process, self.requests, self.replies) = spawn(&mut self.command);
            Outcome::Crashed(format!("the worker faulted or ran out of time ({ending})")).into()
        })
    }

    fn ask(&mut self, source: &str, mode: Mode) -> Option<Run> {
        let request = serde_json::to_string(&(source, mode)).unwrap() + "\n";
        self.requests.write_all(request.as_bytes()).ok()?;
        serde_json::from_str(&read_line(&mut self.replies)).ok()
    }

    fn stop(&mut self) -> String {
        let _ = self.process.kill();
        self.process.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}

fn spawn(command: &mut Command) -> (Child, ChildStdin, BufReader<ChildStdout>) {
    let program = command.get_program().to_owned();
    let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut process = spawned.unwrap_or_else(|error| panic!("cannot run {program:?}: {error}"));
    let requests = process.stdin.take().unwrap();
    let mut replies = BufReader::new(process.stdout.take().unwrap());
    assert!(read_line(&mut replies).trim() == "ready", "{program:?} did not start as a worker");
    (process, requests, replies)
}

/// Empty once the worker has ended.
fn read_line(replies: &mut impl BufRead) -> String {
    let mut line = String::new();
    let _ = replies.read_line(&mut line);
    line
}
