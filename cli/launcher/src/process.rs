//! How the process fails: error reports, panics and signals.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::{Mutex, MutexGuard, PoisonError};

use jitsonnet_runtime::Error;

use crate::report::{Finding, Format, Severity, render, wants_colour};

/// Unlike `eprint!`, does not panic if standard error is closed.
pub fn print_to_stderr(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

/// Prints `error` as `--report` asks. Text is richer for a person on a terminal than anywhere else.
pub fn report(error: &Error, max_trace: usize) -> ExitCode {
    print_to_stderr(&if Format::chosen() != Format::Text {
        render(&[Finding::of_error(error, max_trace)], &io::stderr())
    } else if io::stderr().is_terminal() {
        error.render_for_terminal(max_trace, wants_colour())
    } else {
        error.render_plain(max_trace)
    });
    ExitCode::FAILURE
}

/// Where a program reads the report, a trace's own lines must not pass for part of it.
pub(crate) fn report_trace(line: &str) {
    let (rule, severity) = ("trace", Severity::Notice);
    let finding = Finding { rule, severity, ..Finding::of_error(&Error::io(line), 0) };
    print_to_stderr(&render(&[finding], &io::stderr()));
}

pub(crate) fn print_notice(notice: &str) {
    print_to_stderr(&format!("NOTE: {notice}\n"));
}

/// Ends a process whose evaluation cannot be stopped. It has written no output yet.
pub(crate) fn give_up(error: &Error) {
    report(error, 0);
    std::process::exit(1);
}

/// Takes the lock even if a thread panicked while it held it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a panic exit with status 1 before it can unwind into generated code, and makes a closed
/// pipe or a limit on file size an ordinary write error. Only `main` should call this.
pub fn prepare_process() {
    jitsonnet_runtime::platform::tune_malloc();
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.payload_as_str().unwrap_or("panic");
        let place = panic.location().map_or(String::new(), |place| format!(" ({place})"));
        print_to_stderr(&format!(
            "INTERNAL ERROR: {message}{place}\nThis is a bug in jitsonnet.\n"
        ));
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            print_to_stderr(&backtrace.to_string());
        }
        std::process::exit(1);
    }));
    jitsonnet_runtime::platform::prepare_signals();
}
