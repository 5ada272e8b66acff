//! The compile cache: modules by the content of their files, and machine code by shape.
//!
//! It holds code and never results. Every entry appears whole and ends in a checksum, so
//! processes can share the cache, and any failure here costs only speed.

mod directory;
mod entries;
mod eviction;
mod ledger;
mod names;
mod settings;
mod store;

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use jitsonnet_compiler::{Code, Module, ShapeKey};
use rustc_hash::FxHashSet;

pub(crate) use entries::Pack;
pub use eviction::clean;
pub(crate) use names::ModuleName;
pub use settings::Settings;
use store::Store;

/// Warns if the cache's folders would be refused.
pub fn check(settings: &Settings) {
    Store::new(settings.clone()).check();
}

/// Writes modules on another thread, while the program runs.
struct Writer {
    jobs: Sender<(ModuleName, Arc<Module>)>,
    thread: JoinHandle<()>,
}

impl Writer {
    /// `None` if the system refuses a thread.
    fn start(store: Arc<Store>) -> Option<Writer> {
        let (jobs, received) = channel::<(ModuleName, Arc<Module>)>();
        let write = move || {
            for (name, module) in received {
                entries::write_module(&store, &name, &module);
            }
        };
        Some(Writer { jobs, thread: std::thread::Builder::new().spawn(write).ok()? })
    }
}

pub(crate) struct Cache {
    store: Arc<Store>,
    writer: Mutex<Option<Writer>>,
}

impl Cache {
    /// Touches nothing on disk yet.
    pub fn new(settings: Settings) -> Cache {
        Cache { store: Arc::new(Store::new(settings)), writer: Mutex::new(None) }
    }

    pub fn module(&self, name: &ModuleName) -> Option<Module> {
        entries::read_module(&self.store, name)
    }

    pub fn store_module(&self, name: ModuleName, module: Arc<Module>) {
        let mut writer = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        if writer.is_none() {
            *writer = Writer::start(self.store.clone());
        }
        if let Some(writer) = &*writer {
            _ = writer.jobs.send((name, module));
        }
    }

    pub fn pack(&self) -> Option<Pack> {
        Pack::read(&self.store)
    }

    /// `reused` is what this run took from a pack, which stays even if the pack starts again.
    pub fn store_shapes<'a>(
        &self,
        new: impl Iterator<Item = &'a Code>,
        reused: Option<(&Pack, &FxHashSet<ShapeKey>)>,
    ) {
        Pack::write(&self.store, new, reused);
    }

    /// Waits for the entries to be written, and keeps the cache within its size.
    pub fn finish(&self) {
        let writer = self.writer.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some(Writer { jobs, thread }) = writer {
            drop(jobs);
            _ = thread.join();
        }
        self.store.keep_within_size();
    }
}
