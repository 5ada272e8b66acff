//! Running evaluations on every core, so that a slow one holds up no other.
//!
//! A thread takes one job after another, and ends when there is none, which frees its memory.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jitsonnet_launcher::process::lock;
use jitsonnet_runtime::Spares;

use crate::log;

/// A job that takes longer no longer counts as having a core, and shares them with those that follow.
pub const TURN: Duration = Duration::from_millis(50);
/// Each may take as much memory as `--max-memory` allows.
const MOST_SLOW: usize = 16;

type Job = Box<dyn FnOnce(&Spares) + Send>;

#[derive(Clone)]
pub struct Workers(Arc<Mutex<State>>);

struct State {
    cores: usize,
    waiting: VecDeque<Job>,
    /// For each possible thread, when it last took a job, or `None` if it is not running.
    threads: Vec<Option<Instant>>,
}

impl State {
    fn has_free_core(&self) -> bool {
        self.threads.iter().flatten().filter(|started| started.elapsed() < TURN).count()
            < self.cores
    }
}

impl Workers {
    pub fn new(cores: usize) -> Workers {
        let state =
            State { cores, waiting: VecDeque::new(), threads: vec![None; cores + MOST_SLOW] };
        Workers(Arc::new(state.into()))
    }

    pub fn add(&self, job: impl FnOnce(&Spares) + Send + 'static) {
        lock(&self.0).waiting.push_back(Box::new(job));
        self.staff();
    }

    /// Starts threads for the jobs that wait. This must also be called once in each [`TURN`].
    pub fn staff(&self) {
        let mut state = lock(&self.0);
        for _ in 0..state.waiting.len() {
            let free = state.threads.iter().position(Option::is_none);
            let Some(slot) = free.filter(|_| state.has_free_core()) else { return };
            let workers = self.clone();
            match super::spawn(move || workers.work(slot)) {
                Ok(()) => state.threads[slot] = Some(Instant::now()),
                Err(error) => return log::entry(error.message),
            }
        }
    }

    fn work(&self, slot: usize) {
        let spares = Spares::default();
        while let Some(job) = self.take_job(slot) {
            job(&spares);
        }
    }

    fn take_job(&self, slot: usize) -> Option<Job> {
        let mut state = lock(&self.0);
        state.threads[slot] = None;
        let job = state.has_free_core().then(|| state.waiting.pop_front())??;
        state.threads[slot] = Some(Instant::now());
        Some(job)
    }
}
