//! The paths that some work has read, and waiting for one of them to change.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use jitsonnet_launcher::process::lock;
use rustc_hash::FxHashMap;

use super::input::Input;

const SHORTEST_PAUSE: Duration = Duration::from_millis(25);
/// Polling takes at most this share of one core, however many files there are.
const PAUSE_PER_POLL: u32 = 20;
/// An editor may save in several steps.
const SETTLING: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Inputs(Mutex<FxHashMap<OsString, Arc<Input>>>);

impl Inputs {
    /// Must come before the path is read, so that no edit falls in between.
    pub fn add(&self, path: &Path) -> Arc<Input> {
        lock(&self.0).entry(path.into()).or_insert_with(|| Arc::new(Input::new(path))).clone()
    }

    fn poll(&self) -> bool {
        let inputs: Vec<_> = lock(&self.0).values().cloned().collect();
        inputs.iter().filter(|input| input.poll()).count() > 0
    }

    /// Gives a save that is under way the time to finish, and then looks.
    pub(super) fn has_changed_soon(&self) -> bool {
        thread::sleep(SETTLING);
        self.poll()
    }

    /// Whether what was read looks whole. A file that has just become empty gets a few seconds.
    pub fn have_settled(&self) -> bool {
        while !self.has_changed_soon() {
            if !lock(&self.0).values().any(|input| input.is_newly_empty()) {
                return true;
            }
        }
        false
    }

    pub fn wait_for_change(&self) {
        let mut pause = SHORTEST_PAUSE;
        loop {
            thread::sleep(pause);
            let started = Instant::now();
            if self.poll() {
                return;
            }
            pause = SHORTEST_PAUSE.max(started.elapsed() * PAUSE_PER_POLL);
        }
    }

    /// An input that only this table holds has lost its last reader.
    pub(super) fn forget_stale(&self) {
        lock(&self.0).retain(|_, input| !input.has_changed() && Arc::strong_count(input) > 1);
    }
}
