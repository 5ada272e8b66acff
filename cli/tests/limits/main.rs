//! Programs that go past a limit must fail with its name, and those that are merely large must work.
//!
//! Each runs in 4 GB of address space, and must never end in a signal.
// macOS has no limit on address space.
#![cfg(target_os = "linux")]

mod endless;
mod large;
mod memory;
mod nesting;
mod runaway;
mod sizes;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const JITSONNET: &str = env!("CARGO_BIN_EXE_jitsonnet");

const STACK: &str = "RUNTIME ERROR: max stack frames exceeded.";
const NESTING: &str = "expressions may nest at most 50000 levels deep";
const STRING: &str = "a string or an output may hold at most 536870912 bytes";
const ARRAY: &str = "an array may hold at most 134217728 elements";
const INTEGER: &str = "must be a whole number that fits in 32 bits";
const MEMORY: &str = "the --max-memory limit of 4194304 bytes";

const SMALL_HEAP: &[&str] = &["--max-memory", "4M"];

fn confined(folder: &Path, program: &str, arguments: &[&str]) -> Output {
    Command::new("sh")
        .args(["-c", r#"ulimit -v 4194304 && exec "$@""#, "sh", program])
        .args(arguments)
        .current_dir(folder)
        .env_remove("JSONNET_PATH")
        .env_remove("JITSONNET_COLLECT_ALWAYS")
        .output()
        .unwrap()
}

/// Source files in a folder of their own, of which `main.jsonnet` is the entry.
struct Project {
    folder: tempfile::TempDir,
    /// The start of the entry, for the messages of failed tests.
    label: String,
}

impl Project {
    fn new(source: &str) -> Project {
        let label = source.chars().take(200).collect();
        Project { folder: tempfile::tempdir().unwrap(), label }.with("main.jsonnet", source)
    }

    fn with(self, name: &str, text: &str) -> Project {
        fs::write(self.folder.path().join(name), text).unwrap();
        self
    }

    fn outcome(&self, output: Output) -> Outcome {
        Outcome { output, label: self.label.clone() }
    }

    fn run(&self, flags: &[&str]) -> Outcome {
        let arguments = [&["run", "--no-cache", "main.jsonnet"], flags].concat();
        self.outcome(confined(self.folder.path(), JITSONNET, &arguments))
    }

    /// What the executable does, or the build itself if that fails.
    fn built(&self, flags: &[&str]) -> Outcome {
        let folder = self.folder.path();
        let build = confined(folder, JITSONNET, &["build", "--no-cache", "main.jsonnet"]);
        self.outcome(if build.status.success() { confined(folder, "./main", flags) } else { build })
    }
}

fn run(source: &str) -> Outcome {
    Project::new(source).run(&[])
}

struct Outcome {
    output: Output,
    label: String,
}

impl Outcome {
    #[track_caller]
    fn expect(&self, status: i32, is_right: bool, wanted: &str) {
        let [stdout, stderr] = [&self.output.stdout, &self.output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes[..bytes.len().min(500)]));
        assert!(
            self.output.status.code() == Some(status) && is_right,
            "{}\nwant status {status} and {wanted}\ngot {}:\n{stdout}{stderr}",
            self.label,
            self.output.status,
        );
    }

    #[track_caller]
    fn gives(&self, value: impl ToString) {
        let line = value.to_string() + "\n";
        self.expect(0, self.output.stdout == line.as_bytes(), &line);
    }

    #[track_caller]
    fn stops_at(&self, limit: &str) {
        self.stops_at_any(&[limit]);
    }

    /// The report must also be short, however deep the stack or long the line of source.
    #[track_caller]
    fn stops_at_any(&self, limits: &[&str]) {
        let stderr = String::from_utf8_lossy(&self.output.stderr);
        let message = stderr.lines().find(|line| !line.starts_with("NOTE: ")).unwrap_or_default();
        let is_named = limits.iter().any(|limit| message.contains(limit));
        let is_quiet = self.output.stdout.is_empty() && stderr.len() < 4096;
        self.expect(1, is_named && is_quiet, &limits.join(" or "));
    }
}

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + middle + &close.repeat(depth)
}

fn join(count: usize, separator: &str, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect::<Vec<_>>().join(separator)
}
