//! Runs each program under `testdata/` through the real compiler, in every mode.
//!
//! `NAME.out` holds the expected standard output. `NAME.err` holds the expected standard error, and
//! on its own means that the program fails. `UPDATE_TESTDATA=1` rewrites these files.
//!
//! `JITSONNET_UNDER_TEST` names another `jitsonnet` to test, such as one for another CPU.
//! `JITSONNET_EMULATOR` is then the command that starts it and what it builds.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output};

use libtest_mimic::{Arguments, Failed, Trial};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Run,
    /// No code is ever hot enough for machine code.
    Stepped,
    /// Code changes over while the program runs.
    SoonCompiled,
    Built,
    BuiltSmall,
    Unoptimised,
    CollectAlways,
    /// The same, with values in the registers and frames of machine code.
    CompiledCollectAlways,
    /// With the second evaluations of `--unused` and `explain`, whose code reports as it runs.
    Observed,
}

impl Mode {
    fn builds(self) -> bool {
        matches!(self, Mode::Built | Mode::BuiltSmall)
    }

    fn collects_always(self) -> bool {
        matches!(self, Mode::CollectAlways | Mode::CompiledCollectAlways)
    }
}

fn start(executable: impl Into<OsString>) -> Command {
    let emulator = std::env::var("JITSONNET_EMULATOR").unwrap_or_default();
    let mut words = emulator.split_whitespace().map(OsString::from).chain([executable.into()]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    command
}

fn jitsonnet(subcommand: &str, program: &Path) -> Command {
    let other = std::env::var_os("JITSONNET_UNDER_TEST");
    let mut command = start(other.unwrap_or(env!("CARGO_BIN_EXE_jitsonnet").into()));
    command.current_dir(program.parent().unwrap()).env_remove("JSONNET_PATH");
    command.args([subcommand, "--no-cache"]).arg(program.file_name().unwrap());
    command
}

fn execute(program: &Path, mode: Mode) -> Result<Output, Failed> {
    let mut command = jitsonnet(if mode.builds() { "build" } else { "run" }, program);
    match mode {
        Mode::Run => {}
        Mode::Observed => {
            let explained = jitsonnet("explain", program).arg(".").output()?;
            if !explained.status.success() {
                return Ok(explained);
            }
            command.arg("--unused");
        }
        Mode::Stepped => _ = command.env("JITSONNET_COMPILE_AFTER", u32::MAX.to_string()),
        Mode::SoonCompiled => _ = command.env("JITSONNET_COMPILE_AFTER", "1"),
        Mode::Unoptimised => _ = command.arg("--no-optimise"),
        Mode::CollectAlways => _ = command.env("JITSONNET_COLLECT_ALWAYS", "1"),
        Mode::CompiledCollectAlways => {
            command.env("JITSONNET_COLLECT_ALWAYS", "1").env("JITSONNET_COMPILE_AFTER", "0");
        }
        Mode::Built | Mode::BuiltSmall => {
            command.args((mode == Mode::BuiltSmall).then_some("--small"));
            let elsewhere = tempfile::tempdir()?;
            let executable = elsewhere.path().join("program");
            let built = command.arg("-o").arg(&executable).output()?;
            if !built.status.success() {
                return Ok(built);
            }
            return Ok(start(executable).current_dir(&elsewhere).output()?);
        }
    }
    Ok(command.output()?)
}

/// Unoptimised code has more thunks, and so more frames. The innermost place must still agree.
fn without_outer_frames(stderr: &str) -> Vec<&str> {
    let (frames, mut rest): (Vec<_>, Vec<_>) =
        stderr.lines().partition(|line| line.starts_with('\t'));
    rest.extend(frames.first().and_then(|frame| frame.split('\t').nth(1)));
    rest
}

/// A small executable has no source lines to show.
fn without_excerpts(stderr: &str) -> Vec<&str> {
    let is_excerpt =
        |line: &str| line.trim_start_matches(|c| matches!(c, ' ' | '0'..='9')).starts_with('|');
    stderr.lines().filter(|line| !is_excerpt(line)).collect()
}

fn check(program: &Path, mode: Mode) -> Result<(), Failed> {
    let output = execute(program, mode)?;
    let (stdout, stderr) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    let [out_file, err_file] = ["out", "err"].map(|extension| program.with_extension(extension));
    if mode == Mode::Run && std::env::var_os("UPDATE_TESTDATA").is_some() {
        for (file, text) in [(&out_file, &stdout), (&err_file, &stderr)] {
            _ = if text.is_empty() { fs::remove_file(file) } else { fs::write(file, text) };
        }
    }
    let [want_out, want_err] = [&out_file, &err_file].map(|file| fs::read_to_string(file).ok());
    if want_out.is_none() && want_err.is_none() {
        return Err("the program has neither a .out nor a .err file".into());
    }
    let want_status = i32::from(want_out.is_none());
    let (want_out, want_err) = (want_out.unwrap_or_default(), want_err.unwrap_or_default());
    let errors_agree = match mode {
        Mode::Unoptimised => without_outer_frames(&stderr) == without_outer_frames(&want_err),
        Mode::BuiltSmall => without_excerpts(&stderr) == without_excerpts(&want_err),
        Mode::Observed => stderr.starts_with(&want_err),
        _ => stderr == want_err,
    };
    if output.status.code() == Some(want_status) && stdout == want_out && errors_agree {
        return Ok(());
    }
    let status = output.status;
    Err(format!(
        "want status {want_status}:\n{want_out}{want_err}\ngot {status}:\n{stdout}{stderr}"
    )
    .into())
}

fn main() -> ExitCode {
    let root = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("testdata");
    let mut trials = Vec::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let program = entry.unwrap().into_path();
        // Those of the tools are named by transcripts.
        if program.extension().is_none_or(|extension| extension != "jsonnet")
            || program.starts_with(root.join("tools"))
        {
            continue;
        }
        // A collection at every allocation would take hours on a deep stack or a large heap.
        let is_large = program.starts_with(root.join("large"));
        for mode in [
            Mode::Run,
            Mode::Stepped,
            Mode::SoonCompiled,
            Mode::Built,
            Mode::BuiltSmall,
            Mode::Unoptimised,
            Mode::CollectAlways,
            Mode::CompiledCollectAlways,
            Mode::Observed,
        ] {
            let name = format!("{}::{mode:?}", program.strip_prefix(&root).unwrap().display());
            let program = program.clone();
            let is_possible = match mode {
                Mode::Observed => program.with_extension("out").exists(),
                _ => cfg!(target_os = "linux") || !mode.builds(),
            };
            if is_possible && !(is_large && mode.collects_always()) {
                trials.push(Trial::test(name, move || check(&program, mode)));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
