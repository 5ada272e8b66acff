//! The compile cache: modules by the content of their files, and machine code by shape.
//!
//! It holds code and never results. Every entry is replaced by a rename and ends in a checksum, so
//! processes can share the cache, and any failure here costs only speed.

mod eviction;
mod folder;
mod pack;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use jitsonnet_compiler::Module;
use jitsonnet_compiler::Options;
use xxhash_rust::xxh3::Xxh3;

use folder::Folder;
pub use folder::{clean, root};
pub use pack::{Pack, ShapeKey};

const CHECKSUM: usize = 8;

/// Depends on the name too, so that an entry under another's name is not believed.
fn checksum(name: &str, parts: &[&[u8]]) -> [u8; CHECKSUM] {
    let mut hasher = Xxh3::new();
    hasher.update(name.as_bytes());
    parts.iter().for_each(|part| hasher.update(part));
    hasher.digest().to_le_bytes()
}

struct Store {
    folder: Folder,
    written: AtomicU64,
}

impl Store {
    /// Reads an entry into a buffer that `allocate` makes for its length, without the checksum.
    fn read<B>(
        &self,
        name: &str,
        allocate: impl FnOnce(usize) -> Option<B>,
        bytes: fn(&mut B) -> &mut [u8],
    ) -> Option<B> {
        let mut file = File::open(self.folder.existing()?.join(name)).ok()?;
        let length = usize::try_from(file.metadata().ok()?.len()).ok()?.checked_sub(CHECKSUM)?;
        if length > i32::MAX as usize {
            return None;
        }
        let (mut buffer, mut stored) = (allocate(length)?, [0; CHECKSUM]);
        file.read_exact(bytes(&mut buffer)).and_then(|()| file.read_exact(&mut stored)).ok()?;
        (stored == checksum(name, &[bytes(&mut buffer)])).then_some(buffer)
    }

    fn write(&self, name: &str, parts: &[&[u8]]) -> io::Result<()> {
        let folder = self.folder.create().ok_or(io::ErrorKind::PermissionDenied)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        let sum = checksum(name, parts);
        let mut buffered = io::BufWriter::with_capacity(32 << 10, file.as_file_mut());
        parts.iter().chain([&&sum[..]]).try_for_each(|part| buffered.write_all(part))?;
        buffered.into_inner()?;
        file.persist(folder.join(name))?;
        self.written
            .fetch_add(eviction::units(parts.iter().map(|part| part.len() as u64).sum()), Relaxed);
        Ok(())
    }
}

type Job = (String, Arc<Module>);

pub struct Cache {
    store: Arc<Store>,
    /// Entries are written on another thread, while the program runs.
    writer: Mutex<Option<(Sender<Job>, JoinHandle<()>)>>,
}

/// The name of a module's entry. Paths and imports are bound at load, so they are no part of it.
pub fn module_name(text: &str, options: Options) -> String {
    let hash = blake3::hash(text.as_bytes()).to_hex();
    let Options { optimise, custom_std, is_library } = options;
    format!(
        "{}-{}{}{}",
        &hash[..40],
        u8::from(optimise),
        u8::from(custom_std),
        u8::from(is_library)
    )
}

impl Cache {
    /// Touches nothing on disk yet.
    pub fn at(root: PathBuf) -> Cache {
        Cache {
            store: Arc::new(Store { folder: Folder::under(root), written: AtomicU64::new(0) }),
            writer: Mutex::new(None),
        }
    }

    pub fn module(&self, name: &str) -> Option<Module> {
        let allocate = |length: usize| {
            (length.is_multiple_of(8) && length != 0).then(|| vec![0u64; length / 8])
        };
        self.store
            .read(name, allocate, |words| bytemuck::cast_slice_mut(words))
            .map(Module::from_entry)
    }

    pub fn store_module(&self, name: String, module: Arc<Module>) {
        let mut writer = self.writer.lock().expect("nothing panics with the lock");
        if writer.is_none() {
            let (store, (sender, jobs)) = (self.store.clone(), channel::<Job>());
            let thread = std::thread::Builder::new().spawn(move || {
                for (name, module) in jobs {
                    let (slots, rest) = module.entry();
                    _ = store.write(&name, &[&slots, rest]);
                }
            });
            *writer = thread.ok().map(|thread| (sender, thread));
        }
        if let Some((sender, _)) = &*writer {
            _ = sender.send((name, module));
        }
    }

    /// Waits for the entries to be written, and keeps the cache within its size.
    pub fn finish(&self) {
        if let Some((sender, thread)) =
            self.writer.lock().expect("nothing panics with the lock").take()
        {
            drop(sender);
            _ = thread.join();
        }
        if let written @ 1.. = self.store.written.swap(0, Relaxed) {
            _ = eviction::account(&self.store.folder, written);
        }
    }
}
