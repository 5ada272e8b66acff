//! One run of another program.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use jitsonnet_runtime::text;

use crate::process::print_to_stderr;

const MOST_OUTPUT_BYTES: u64 = 256 << 20;
/// The rest of what a program says on standard error is dropped.
const MOST_MESSAGE_BYTES: u64 = 1 << 20;
const STOP_INTERVAL: Duration = Duration::from_millis(5);

/// Is asked now and then whether the evaluation that waits for the program has to stop.
pub type MustStop<'a> = &'a mut dyn FnMut() -> bool;

#[derive(Clone, Copy)]
pub struct Program {
    pub name: &'static str,
    /// The environment variable that gives another path for it.
    variable: &'static str,
}

pub const HELM: Program = Program { name: "helm", variable: "TANKA_HELM_PATH" };
pub const KUSTOMIZE: Program = Program { name: "kustomize", variable: "TANKA_KUSTOMIZE_PATH" };

impl Program {
    pub fn run(
        self,
        arguments: &[String],
        input: &str,
        must_stop: MustStop,
    ) -> Result<Vec<u8>, String> {
        let Program { name, variable } = self;
        let path = std::env::var_os(variable).filter(|path| !path.is_empty());
        let path = path.unwrap_or_else(|| OsString::from(name));
        let mut command = Command::new(&path);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let failed = |cause: io::Error| {
            let advice = match cause.kind() {
                ErrorKind::NotFound => format!("; install {name}, or set {variable} to its path"),
                _ => String::new(),
            };
            format!("cannot run {}: {cause}{advice}", path.display())
        };
        let mut child = command.spawn().map_err(failed)?;
        let (status, output, message) =
            converse(&mut child, input, must_stop).map_err(|cause| {
                _ = child.kill();
                _ = child.wait();
                failed(cause)
            })?;
        let message = text::decode(&message);
        if !status.success() {
            let line = arguments.join(" ");
            return Err(format!("`{name} {line}` failed with {status}\n{}", message.trim_end()));
        }
        print_to_stderr(&message);
        Ok(output)
    }
}

/// Gives `child` its input and takes its two outputs, all at once, so that no full pipe stalls it.
fn converse(
    child: &mut Child,
    input: &str,
    must_stop: MustStop,
) -> io::Result<(ExitStatus, Vec<u8>, Vec<u8>)> {
    let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
    let ((mut stdin, stdout), mut stderr) = pipes.expect("all three are pipes");
    let input = input.to_owned();
    // A program that fails early leaves its input unread, and has its own message.
    aside(move || stdin.write_all(input.as_bytes()))?;
    let message = aside(move || {
        let mut message = Vec::new();
        stderr.by_ref().take(MOST_MESSAGE_BYTES).read_to_end(&mut message)?;
        io::copy(&mut stderr, &mut io::sink()).map(|_| message)
    })?;
    let output = aside(move || {
        let mut output = Vec::new();
        match stdout.take(MOST_OUTPUT_BYTES + 1).read_to_end(&mut output)? as u64 {
            ..=MOST_OUTPUT_BYTES => Ok(output),
            _ => Err(io::Error::other("it printed more than the limit of 256 MiB")),
        }
    })?;
    let mut wait_for = |result: Receiver<io::Result<Vec<u8>>>| loop {
        match result.recv_timeout(STOP_INTERVAL) {
            Err(RecvTimeoutError::Timeout) if must_stop() => {
                return Err(io::Error::other("it was stopped"));
            }
            Err(RecvTimeoutError::Timeout) => {}
            received => return received.map_err(io::Error::other)?,
        }
    };
    let (output, message) = (wait_for(output)?, wait_for(message)?);
    Ok((child.wait()?, output, message))
}

/// The thread is never joined, since a child of a killed program can hold a pipe open.
fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<Receiver<T>> {
    let (sender, result) = mpsc::channel();
    thread::Builder::new().spawn(move || _ = sender.send(work())).map(|_| result)
}
