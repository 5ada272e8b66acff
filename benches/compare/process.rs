//! Runs one process and reports what it cost.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::Serialize;
use wait4::Wait4;

#[derive(Clone, Copy, Serialize)]
pub struct Sample {
    pub seconds: f64,
    pub peak_bytes: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    TimedOut { seconds: f64 },
    Error(String),
    WrongOutput(String),
}

pub type Outcome = Result<Sample, Failure>;

pub fn run(
    mut command: Command,
    stdout: &Path,
    stderr: &Path,
    timeout: Duration,
) -> Result<Outcome> {
    // The child's stdin is one end of a socket pair, which closes when it exits. Reading the
    // other end is a wait with a time limit that needs neither polling nor a thread.
    let (mut watch, stdin) = UnixStream::pair()?;
    watch.shutdown(Shutdown::Write)?;
    watch.set_read_timeout(Some(timeout))?;
    command
        .stdin(OwnedFd::from(stdin))
        .stdout(File::create(stdout)?)
        .stderr(File::create(stderr)?)
        .env_remove("JSONNET_PATH")
        // Cargo sets this, and searching it slows the start of dynamically linked programs.
        .env_remove("LD_LIBRARY_PATH");

    let start = Instant::now();
    let mut child = command
        .spawn()
        .with_context(|| format!("cannot start {}", command.get_program().display()))?;
    // It holds a copy of the child's end.
    drop(command);
    let timed_out =
        watch.read_exact(&mut [0]).is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
    if timed_out {
        child.kill()?;
    }
    let usage = child.wait4()?;
    let seconds = start.elapsed().as_secs_f64();

    Ok(if timed_out {
        Err(Failure::TimedOut { seconds: timeout.as_secs_f64() })
    } else if usage.status.success() {
        Ok(Sample { seconds, peak_bytes: usage.rusage.maxrss })
    } else {
        Err(Failure::Error(format!("{}: {}", usage.status, first_line(stderr)?)))
    })
}

fn first_line(path: &Path) -> Result<String> {
    let mut start = Vec::new();
    File::open(path)?.take(200).read_to_end(&mut start)?;
    let text = String::from_utf8_lossy(&start);
    Ok(text.trim().lines().next().unwrap_or("no message").into())
}
