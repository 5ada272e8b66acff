//! The sampling profiler, which records the frames whenever the alarm thread rings.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::Frame;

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
    pub(super) fn start(&self) {
        self.last_sample.set(Some(Instant::now()));
    }

    /// Each stack, outermost frame first, with the time spent in its innermost.
    pub fn stacks(&self) -> Vec<(Vec<String>, Duration)> {
        let labels = self.labels.borrow();
        let name = |stack: &[usize]| stack.iter().rev().map(|&at| labels[at].clone()).collect();
        self.stacks.borrow().iter().map(|(stack, &time)| (name(stack), time)).collect()
    }
}

impl<'v> Frame<'v> {
    pub(super) fn sample(&self) {
        let Some(profile) = self.settings().profile else { return };
        let spent = profile.last_sample.get().map_or(Duration::ZERO, |last| last.elapsed());
        let (mut steps, mut labels) = (profile.steps.borrow_mut(), profile.labels.borrow_mut());
        let stack = self.trace().take(DEEPEST).filter_map(|(_, body, op)| {
            // A builtin's deferred work shares its step with the call, so the key has both.
            let step = std::ptr::from_ref(op) as usize;
            let key = step | usize::from(matches!(body, super::Body::Native(_)));
            *steps.entry(key).or_insert_with(|| {
                labels.push(self.label(body, op)?);
                Some(labels.len() - 1)
            })
        });
        *profile.stacks.borrow_mut().entry(stack.collect()).or_default() += spent;
        profile.last_sample.set(Some(Instant::now()));
    }
}
