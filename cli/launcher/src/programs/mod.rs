//! Tanka's natives that start another program, which is the only way that Jsonnet can do so.

mod natives;

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use jitsonnet_runtime::text;
use sha2::{Digest, Sha256};

use crate::files::{Spool, Spooled};
use crate::process::print_to_stderr;
pub use natives::{NATIVES, OnRead, Reads, natives};

const MOST_OUTPUT_BYTES: u64 = 256 << 20;
/// The rest of what a program says on standard error is dropped.
const MOST_MESSAGE_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy)]
struct Program {
    name: &'static str,
    /// The environment variable that gives another path for it.
    variable: &'static str,
}

const HELM: Program = Program { name: "helm", variable: "TANKA_HELM_PATH" };
const KUSTOMIZE: Program = Program { name: "kustomize", variable: "TANKA_KUSTOMIZE_PATH" };

type Answer = OnceLock<Result<Spooled, String>>;

/// The calls of one run, on any thread. Nothing is kept longer, so an edited chart is always seen.
#[derive(Default)]
pub struct Calls {
    answers: Mutex<HashMap<[u8; 32], Arc<Answer>>>,
    outputs: Spool,
}

impl Calls {
    /// What the program prints. Of identical calls the first is made, and the others wait for it.
    fn output(
        &self,
        program: Program,
        arguments: &[String],
        input: &str,
    ) -> Result<String, String> {
        let key = Sha256::digest(format!("{:?}", (program.name, arguments, input))).into();
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = answers.entry(key).or_default().clone();
        drop(answers);
        let unkept = |cause| format!("cannot keep the output of {}: {cause}", program.name);
        let make = || self.outputs.add(&program.run(arguments, input)?).map_err(unkept);
        let output = self.outputs.read(answer.get_or_init(make).clone()?).map_err(unkept)?;
        String::from_utf8(output)
            .map_err(|_| format!("the output of {} is not UTF-8", program.name))
    }
}

impl Program {
    fn run(self, arguments: &[String], input: &str) -> Result<Vec<u8>, String> {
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
        let printed = converse(&mut child, input);
        let status = child.wait().map_err(failed)?;
        let (output, message) = printed.map_err(failed)?;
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
fn converse(child: &mut Child, input: &str) -> io::Result<(Vec<u8>, Vec<u8>)> {
    let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
    let ((mut stdin, stdout), mut stderr) = pipes.expect("all three are pipes");
    let (mut output, mut message) = (Vec::new(), Vec::new());
    std::thread::scope(|threads| {
        let exchange = || {
            // A program that fails early leaves its input unread, and has its own message.
            let write = move || _ = stdin.write_all(input.as_bytes());
            std::thread::Builder::new().spawn_scoped(threads, write)?;
            std::thread::Builder::new().spawn_scoped(threads, || {
                _ = stderr.by_ref().take(MOST_MESSAGE_BYTES).read_to_end(&mut message);
                _ = io::copy(&mut stderr, &mut io::sink());
            })?;
            match stdout.take(MOST_OUTPUT_BYTES + 1).read_to_end(&mut output)? as u64 {
                ..=MOST_OUTPUT_BYTES => Ok(()),
                _ => Err(io::Error::other("it printed more than the limit of 256 MiB")),
            }
        };
        exchange().inspect_err(|_| _ = child.kill())
    })?;
    Ok((output, message))
}
