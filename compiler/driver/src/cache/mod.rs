//! The compile cache: modules by the content of their files, and machine code by shape.
//!
//! It holds code and never results. Every module appears whole and ends in a checksum, as does the
//! machine code, so processes can share the cache, and any failure here costs only speed.

mod directory;
mod entries;
mod eviction;
mod index;
mod ledger;
mod names;
mod settings;
mod store;
mod writer;

use std::sync::{Arc, Mutex, PoisonError};

use jitsonnet_compiler::{Code, Module, ShapeKey};
use rustc_hash::FxHashSet;

use entries::Bundles;
pub(crate) use entries::Pack;
pub use eviction::clean;
pub(crate) use names::ModuleKey;
pub use settings::Settings;
use store::Store;
use writer::Writer;

/// Warns if the cache's folders would be refused.
pub fn check(settings: &Settings) {
    Store::new(settings.clone()).check();
}

pub(crate) struct Cache {
    store: Arc<Store>,
    bundles: Bundles,
    writer: Mutex<Writer>,
}

impl Cache {
    /// Touches nothing on disk yet.
    pub fn new(settings: Settings) -> Cache {
        let store = Arc::new(Store::new(settings));
        Cache { store, bundles: Bundles::default(), writer: Mutex::default() }
    }

    pub fn module(&self, key: ModuleKey) -> Option<Module> {
        self.bundles.read_module(&self.store, key)
    }

    pub fn store_module(&self, key: ModuleKey, module: Arc<Module>) {
        self.writer.lock().unwrap_or_else(PoisonError::into_inner).add(&self.store, key, module);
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
        let writer =
            std::mem::take(&mut *self.writer.lock().unwrap_or_else(PoisonError::into_inner));
        writer.finish(&self.store);
        self.store.keep_within_size();
    }
}
