//! Reading and compiling likely imports on another core, before the program asks for them.
//!
//! A wrong guess must go unseen. So only small files on disk are read, a failure waits until the file
//! is really imported, and only a real import puts a module in the cache.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};

use jitsonnet_compiler::Module;
use jitsonnet_launcher::imports;
use jitsonnet_runtime::{ImportKind, platform};

use super::unit::Origin;
use super::{Workspace, lock};

const LARGEST_GUESS: u64 = 4 << 20;

#[derive(Default)]
pub struct Prefetcher {
    /// Set once guessing is allowed.
    workspace: OnceLock<&'static Workspace>,
    has_thread: OnceLock<bool>,
    guesses: Mutex<VecDeque<Guess>>,
    has_guesses: Condvar,
}

struct Guess {
    importer: usize,
    path: String,
    /// The cache had the importer. An import that it lacks was then not used last time, or has been
    /// edited, and is not worth compiling on a guess.
    is_cached_only: bool,
}

impl Prefetcher {
    fn start_thread(&self, workspace: &'static Workspace) -> bool {
        let work = move || {
            let Prefetcher { guesses, has_guesses, .. } = &workspace.prefetcher;
            loop {
                let waiting = has_guesses.wait_while(lock(guesses), |guesses| guesses.is_empty());
                drop(waiting.unwrap_or_else(PoisonError::into_inner));
                while workspace.follow_a_guess() {}
            }
        };
        // Under a limit on address space, what a thread reserves may be what the program needs.
        *self.has_thread.get_or_init(|| {
            platform::address_space_limit().is_none()
                && rustix::thread::sched_getaffinity(None).is_ok_and(|cores| cores.count() > 1)
                && std::thread::Builder::new().spawn(work).is_ok()
        })
    }
}

impl Workspace {
    /// The thread that this may start lasts as long as the process.
    pub fn prefetch_imports(&'static self) {
        _ = self.prefetcher.workspace.set(self);
        for (position, unit) in self.units.iter() {
            if let Some(module) = unit.module() {
                self.guess_imports(position, module, unit.origin());
            }
        }
    }

    pub(super) fn guess_imports(&self, importer: usize, module: &Module, origin: Origin) {
        let Some(workspace) = self.prefetcher.workspace.get() else { return };
        let summary = module.summary();
        let mut paths =
            summary.imports.iter().filter(|(kind, _)| *kind == ImportKind::Code).peekable();
        if summary.is_catalogue
            || paths.peek().is_none()
            || !self.prefetcher.start_thread(workspace)
        {
            return;
        }
        let is_cached_only = origin == Origin::Cache;
        let guess =
            |&(_, path): &(_, &str)| Guess { importer, path: path.to_owned(), is_cached_only };
        lock(&self.prefetcher.guesses).extend(paths.map(guess));
        self.prefetcher.has_guesses.notify_one();
    }

    /// Says whether there was one.
    pub(super) fn follow_a_guess(&self) -> bool {
        let Some(guess) = lock(&self.prefetcher.guesses).pop_front() else { return false };
        if let Some(position) =
            self.find_small_file(&self.unit(guess.importer).source.path, &guess.path)
        {
            self.unit(position).prepare(self, guess.is_cached_only);
        }
        true
    }

    fn find_small_file(&self, from: &str, path: &str) -> Option<usize> {
        for place in imports::candidates(from, path, &self.configuration.search_paths) {
            let known = lock(&self.by_path).get(&place).copied();
            let found = match known.ok_or_else(|| std::fs::metadata(&place)) {
                Ok(known) => known,
                Err(Ok(file)) if file.len() <= LARGEST_GUESS => self.read_on_disk(place).ok()?,
                Err(Err(cause)) if imports::is_absent(&cause) => self.add_file(place, None),
                Err(_) => return None,
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }
}
