//! go-jsonnet, in one long-lived process: starting Python costs far more than a program does.

use std::env;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use crate::outcome::Outcome;
use crate::subject::FILE_NAME;

pub struct GoJsonnet {
    worker: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl GoJsonnet {
    pub fn start() -> Self {
        let python = env::var_os("JITSONNET_GO_PYTHON").unwrap_or_else(|| "python3".into());
        let mut worker = Command::new(&python)
            .args(["-c", include_str!("go_worker.py"), FILE_NAME])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null()) // `std.trace` writes there.
            .spawn()
            .unwrap_or_else(|error| panic!("cannot run {python:?} (JITSONNET_GO_PYTHON): {error}"));
        let mut go = Self {
            requests: worker.stdin.take().unwrap(),
            replies: BufReader::new(worker.stdout.take().unwrap()),
            worker,
        };
        assert!(
            go.read_line().is_some_and(|line| line.trim() == "ready"),
            "{python:?} cannot import _gojsonnet: install gojsonnet, or set JITSONNET_GO_PYTHON"
        );
        go
    }

    pub fn run(&mut self, source: &str) -> Outcome {
        let Some((kind, text)) = self.ask(source) else {
            *self = Self::start();
            return Outcome::Crashed("the worker died or ran out of time".to_owned());
        };
        match kind.as_str() {
            "printed" => Outcome::Printed(text),
            "failed" => Outcome::Failed(text),
            "rejected" => Outcome::Rejected(text),
            _ => Outcome::Crashed(text),
        }
    }

    fn ask(&mut self, source: &str) -> Option<(String, String)> {
        let request = serde_json::to_string(source).unwrap() + "\n";
        self.requests.write_all(request.as_bytes()).ok()?;
        serde_json::from_str(&self.read_line()?).ok()
    }

    fn read_line(&mut self) -> Option<String> {
        let mut line = String::new();
        self.replies.read_line(&mut line).ok()?;
        Some(line)
    }
}

impl Drop for GoJsonnet {
    fn drop(&mut self) {
        let _ = self.worker.kill();
        let _ = self.worker.wait();
    }
}
