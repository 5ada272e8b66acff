//! Gathering modules into bundles, and writing those on another thread while the program runs.

use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

use jitsonnet_compiler::Module;

use super::entries::write_bundle;
use super::names::ModuleKey;
use super::store::Store;

/// Making a file costs as much as compiling a small module, but only whole files can be evicted.
const BUNDLE_BYTES: u64 = 256 << 10;

type Bundle = Vec<(ModuleKey, Arc<Module>)>;

#[derive(Default)]
pub struct Writer {
    waiting: Bundle,
    waiting_bytes: u64,
    thread: Option<(Sender<Bundle>, JoinHandle<()>)>,
}

/// `None` if the system refuses a thread.
fn start_thread(store: Arc<Store>) -> Option<(Sender<Bundle>, JoinHandle<()>)> {
    let (sender, bundles) = channel::<Bundle>();
    let write = move || bundles.into_iter().for_each(|bundle| write_bundle(&store, &bundle));
    Some((sender, std::thread::Builder::new().spawn(write).ok()?))
}

impl Writer {
    pub fn add(&mut self, store: &Arc<Store>, key: ModuleKey, module: Arc<Module>) {
        self.waiting_bytes += module.addresses().len() as u64;
        self.waiting.push((key, module));
        if self.waiting_bytes < BUNDLE_BYTES {
            return;
        }
        self.waiting_bytes = 0;
        let bundle = std::mem::take(&mut self.waiting);
        self.thread = self.thread.take().or_else(|| start_thread(store.clone()));
        match &self.thread {
            Some((sender, _)) => _ = sender.send(bundle),
            None => write_bundle(store, &bundle),
        }
    }

    /// Returns once every module is written.
    pub fn finish(self, store: &Store) {
        let thread = self.thread.map(|(_, thread)| thread);
        if !self.waiting.is_empty() {
            write_bundle(store, &self.waiting);
        }
        if let Some(thread) = thread {
            _ = thread.join();
        }
    }
}
