//! The sampling profiler.
//!
//! A timer thread raises the stack limit, so the next depth check takes its slow path and records
//! the frames. Compiled code is the same with or without profiling.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::Frame;

const INTERVAL: Duration = Duration::from_micros(200);
/// Deeper stacks lose their outer frames, so that a sample stays cheap.
const DEEPEST: usize = 256;

/// Time spent under each call stack.
#[derive(Default)]
pub struct Profile {
    last_sample: Cell<Option<Instant>>,
    /// The label of each step seen, by its address. Steps inside `std` have none.
    steps: RefCell<FxHashMap<usize, Option<usize>>>,
    labels: RefCell<Vec<String>>,
    stacks: RefCell<FxHashMap<Vec<usize>, Duration>>,
}

impl Profile {
    pub(crate) fn record<R>(&self, stack_limit: &AtomicUsize, run: impl FnOnce() -> R) -> R {
        let (running, stopped) = channel::<()>();
        std::thread::scope(|threads| {
            threads.spawn(move || {
                while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    stack_limit.store(isize::MAX as usize, Relaxed);
                }
            });
            let _running = running;
            self.last_sample.set(Some(Instant::now()));
            run()
        })
    }

    /// Each stack, outermost frame first, with the time spent in its innermost.
    pub fn stacks(&self) -> Vec<(Vec<String>, Duration)> {
        let labels = self.labels.borrow();
        let name = |stack: &[usize]| stack.iter().rev().map(|&at| labels[at].clone()).collect();
        self.stacks.borrow().iter().map(|(stack, &time)| (name(stack), time)).collect()
    }
}

impl Frame {
    pub(super) fn sample(&self) {
        let Some(profile) = self.settings().profile else { return };
        let spent = profile.last_sample.get().map_or(Duration::ZERO, |last| last.elapsed());
        let (mut steps, mut labels) = (profile.steps.borrow_mut(), profile.labels.borrow_mut());
        let stack = self.trace().take(DEEPEST).filter_map(|(_, body, op)| {
            // A builtin's deferred work shares its step with the call, so the key has both.
            let step = std::ptr::from_ref(op) as usize;
            let key = step | usize::from(matches!(body, super::Body::Native(_)));
            *steps.entry(key).or_insert_with(|| {
                let source =
                    self.evaluation().loader.source(step).filter(|source| !source.is_library)?;
                let line = crate::error::line_of(source.text, op.span.start);
                labels
                    .push(format!("{} {}:{line}", body.describe(), source.name).trim().to_owned());
                Some(labels.len() - 1)
            })
        });
        *profile.stacks.borrow_mut().entry(stack.collect()).or_default() += spent;
        profile.last_sample.set(Some(Instant::now()));
    }
}
