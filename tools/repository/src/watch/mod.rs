//! `--watch`: repeats a piece of work whenever something that it read has changed.
//!
//! A reader is a part of the work with inputs of its own, such as one entry.

mod input;
mod inputs;

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread::{self, Scope};
use std::time::Instant;

use jitsonnet_launcher::process::{lock, print_to_stderr, report};
use jitsonnet_runtime::{Error, platform};
use rustc_hash::FxHashMap;

use crate::Observer;
use input::Input;
pub use inputs::Inputs;

/// As much as the main thread has.
pub const STACK_BYTES: usize = 8 << 20;

#[derive(Default)]
pub struct Watch {
    inputs: Arc<Inputs>,
    readers: Mutex<FxHashMap<String, Reader>>,
    stop: AtomicBool,
}

#[derive(Default)]
struct Reader {
    inputs: Arc<Mutex<Vec<Arc<Input>>>>,
    /// What it made of those inputs has been delivered.
    is_delivered: bool,
}

impl Watch {
    /// Is set when an input changes during the work, which is then out of date.
    pub fn stop(&self) -> &AtomicBool {
        &self.stop
    }

    pub(crate) fn is_due(&self, reader: &str) -> bool {
        let has_changed =
            |reader: &Reader| lock(&reader.inputs).iter().any(|input| input.has_changed());
        lock(&self.readers)
            .get(reader)
            .is_none_or(|reader| !reader.is_delivered || has_changed(reader))
    }

    /// Starts the inputs of `reader` anew.
    pub fn observer(&self, reader: &str) -> Observer {
        let new = Reader::default();
        let (all, own) = (self.inputs.clone(), new.inputs.clone());
        lock(&self.readers).insert(reader.to_owned(), new);
        Arc::new(move |path: &Path| {
            let input = all.add(path);
            lock(&own).push(input);
        })
    }

    /// Forgets the readers that no longer exist, and gives their names, which are paths.
    pub(crate) fn keep_readers(&self, exists: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        lock(&self.readers)
            .extract_if(|name, _| !exists(name))
            .map(|(name, _)| name.into())
            .collect()
    }

    fn tidy(&self, is_delivered: bool) {
        for reader in lock(&self.readers).values_mut() {
            reader.is_delivered |= is_delivered;
            let mut inputs = lock(&reader.inputs);
            inputs.sort_unstable_by_key(Arc::as_ptr);
            inputs.dedup_by_key(|input| Arc::as_ptr(input));
            inputs.shrink_to_fit();
        }
    }

    fn work_and_tell(&self, work: Work, max_trace: usize) {
        let started = Instant::now();
        let result = work(self);
        self.tidy(result.is_ok());
        let seconds = started.elapsed().as_secs_f64();
        match result {
            Ok(None) => {}
            Ok(Some(what)) => {
                print_to_stderr(&format!("watching: rendered {what} in {seconds:.2}s\n"))
            }
            Err(_) if self.stop.load(Relaxed) => {}
            Err(error) => {
                report(&error, max_trace);
                print_to_stderr("watching: failed, and waiting for a change\n");
            }
        }
    }

    /// Does the work once, and returns when it is due again.
    fn cycle(&self, work: Work, max_trace: usize) -> Result<(), Error> {
        self.stop.store(false, Relaxed);
        thread::scope(|threads| {
            spawn(threads, || self.work_and_tell(work, max_trace))?;
            self.inputs.wait_for_change();
            self.stop.store(true, Relaxed);
            Ok::<_, Error>(())
        })?;
        self.inputs.has_changed_soon();
        self.inputs.forget_stale();
        Ok(())
    }
}

/// Gives what it rendered, in words, or `None` if nothing was due.
pub type Work<'a> = &'a (dyn Fn(&Watch) -> Result<Option<String>, Error> + Sync);

fn spawn<'scope, T: Send + 'scope>(
    threads: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Result<thread::ScopedJoinHandle<'scope, T>, Error> {
    (thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(threads, work))
        .map_err(|cause| Error::io(format!("cannot start a thread: {cause}")))
}

/// Runs until a signal ends the process.
pub fn repeat(work: Work, max_trace: usize) -> Result<Infallible, Error> {
    // A thread keeps what it frees until it ends, so no thread that frees outlives a cycle.
    platform::recycle_thread_memory();
    let watch = Watch::default();
    loop {
        thread::scope(|threads| {
            let cycle = spawn(threads, || watch.cycle(work, max_trace))?;
            cycle.join().expect("a panic ends the process")
        })?;
    }
}
