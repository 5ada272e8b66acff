//! How the process fails: error reports, panics and signals.
#![allow(unsafe_code)]

use std::backtrace::{Backtrace, BacktraceStatus};
use std::env;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use jitsonnet_runtime::Error;

/// Unlike `eprint!`, does not panic if standard error is closed.
pub(crate) fn print_to_stderr(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

/// Prints `error` for a person on a terminal, and in the plain format anywhere else.
pub fn report(error: &Error, max_trace: usize) -> ExitCode {
    print_to_stderr(&if io::stderr().is_terminal() {
        error.render_for_terminal(max_trace, wants_colour())
    } else {
        error.render_plain(max_trace)
    });
    ExitCode::FAILURE
}

fn wants_colour() -> bool {
    env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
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
    extern "C" fn exit_with_failure(_: libc::c_int) {
        // SAFETY: `_exit` may be called in a signal handler.
        unsafe { libc::_exit(1) }
    }
    // Rust reports that it is out of memory and then aborts, with no hook in between.
    // SAFETY: the handler has the right type, and only ends the process.
    unsafe { libc::signal(libc::SIGABRT, exit_with_failure as *const () as libc::sighandler_t) };
    // Rust's start-up code ignores SIGPIPE too, but the static library is entered without it.
    for signal in [libc::SIGPIPE, libc::SIGXFSZ] {
        // SAFETY: ignoring a signal installs no handler.
        unsafe {
            libc::signal(signal, libc::SIG_IGN);
        }
    }
}
