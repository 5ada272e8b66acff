//! The thread that interrupts an evaluation: for the profiler, a deadline or a request to stop.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use super::{Settings, StackBounds};
use crate::error::Error;

const SAMPLE_INTERVAL: Duration = Duration::from_micros(200);
const STOP_INTERVAL: Duration = Duration::from_millis(2);
/// An evaluation that has not answered for this long is in a read or a builtin that makes no check.
const STUCK_AFTER: Duration = Duration::from_millis(500);

/// When an evaluation must give up.
#[derive(Clone, Copy, Default)]
pub struct Stopping<'a> {
    pub timeout: Option<Duration>,
    /// Another thread sets this.
    pub flag: Option<&'a AtomicBool>,
    /// Called from another thread, with the error, if the evaluation does not answer. A command can
    /// end its process here.
    pub on_stuck: Option<fn(&Error)>,
    /// The host rings its bell often, so the evaluation needs no thread of its own to be stopped.
    pub relies_on_bell: bool,
}

impl Stopping<'_> {
    /// The error's message, if an evaluation that has run for `elapsed` must stop.
    pub(super) fn reason(&self, elapsed: Duration) -> Option<String> {
        if self.flag.is_some_and(|flag| flag.load(Relaxed)) {
            return Some("the evaluation was stopped".to_owned());
        }
        let timeout = self.timeout.filter(|&timeout| elapsed >= timeout)?;
        Some(format!("the evaluation took longer than the --timeout limit of {timeout:?}"))
    }
}

/// Calls `run`, beside the alarm thread if the settings need one.
pub(crate) fn with_alarm<R>(
    settings: &Settings,
    stack: &StackBounds,
    started: Instant,
    run: impl FnOnce() -> Result<R, Error>,
) -> Result<R, Error> {
    let _listening = settings.bell.map(|bell| bell.listen(stack));
    let (stopping, is_profiled) = (settings.stopping, settings.profile.is_some());
    let may_stop = stopping.timeout.is_some() || stopping.flag.is_some();
    if !is_profiled && (!may_stop || stopping.relies_on_bell) {
        return run();
    }
    let (running, finished) = channel::<()>();
    let alarm = move || {
        let interval = if is_profiled { SAMPLE_INTERVAL } else { STOP_INTERVAL };
        let (mut first_asked, mut on_stuck) = (None, stopping.on_stuck);
        while finished.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
            let reason = stopping.reason(started.elapsed());
            if is_profiled || reason.is_some() {
                stack.ring();
            }
            if let Some(reason) = reason
                && first_asked.get_or_insert_with(Instant::now).elapsed() > STUCK_AFTER
                && let Some(give_up) = on_stuck.take()
            {
                give_up(&Error::runtime(reason));
            }
        }
    };
    std::thread::scope(|threads| {
        let _running = running;
        (std::thread::Builder::new().stack_size(256 << 10).spawn_scoped(threads, alarm))
            .map_err(|cause| Error::io(format!("cannot start a timer thread: {cause}")))?;
        settings.profile.inspect(|profile| profile.start());
        run()
    })
}
