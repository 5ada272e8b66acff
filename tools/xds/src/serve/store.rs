//! The sets of clusters that proxies hold, on disk under their versions.
//!
//! In the state-of-the-world form, a response that leaves a cluster out deletes it, and a proxy that
//! reconnects tells only its version. If the program has changed meanwhile, keeping the old clusters until
//! the routes have moved takes their definitions. Nothing else needs this, so losing it is no error.

use std::collections::HashMap;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, SystemTime};

use hashlink::LinkedHashMap;
use jitsonnet_launcher::process::lock;
use prost::Message;
use prost::bytes::Bytes;

use crate::log;
use crate::protobuf::write_bytes;
use crate::resource::{Builder, Set, Version};

/// How long a file stays after its last proxy has gone.
const LIFETIME: Duration = Duration::from_secs(24 * 3600);
/// For the files that no proxy holds.
const MOST_LEFT_BYTES: u64 = 1 << 30;
const MOST_SPARE_FILES: usize = 4096;
const MOST_SPARE_BYTES: u64 = 256 << 20;
const EXTENSION: &str = "clusters";

pub struct Store(Option<Arc<Folder>>);

struct Folder {
    path: PathBuf,
    /// A proxy that knew another's version could otherwise be sent its clusters.
    is_by_node: bool,
    files: Mutex<Files>,
    left_bytes: AtomicU64,
    has_warned: AtomicBool,
}

#[derive(Default)]
struct Files {
    in_use: HashMap<PathBuf, Weak<Saved>>,
    /// Those that our proxies have moved on from, oldest first, with their sizes. Another replica's
    /// proxies may not have, so one is reused only when there are many.
    spare: LinkedHashMap<PathBuf, u64>,
    spare_bytes: u64,
}

/// The file becomes spare with the last of these, unless a proxy that is away may need it.
pub struct Saved {
    folder: Arc<Folder>,
    path: PathBuf,
    pub version: Version,
    bytes: u64,
    stays: AtomicBool,
}

#[derive(Message)]
struct Contents {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    clusters: Vec<Bytes>,
}

/// As much of a cluster as has to be read.
#[derive(Message)]
struct Named {
    #[prost(string, tag = "1")]
    name: String,
}

impl Store {
    pub fn new(path: Option<PathBuf>, is_by_node: bool) -> Store {
        Store(path.map(|path| {
            let (files, left_bytes, has_warned) = Default::default();
            Arc::new(Folder { path, is_by_node, files, left_bytes, has_warned })
        }))
    }

    /// A file that is damaged does not have its version, and counts as missing.
    pub fn load(&self, node: &str, version: Version) -> Option<Set> {
        let bytes = fs::read(self.0.as_ref()?.file(node, version)).ok()?;
        let mut clusters = Builder::default();
        for body in Contents::decode(Bytes::from(bytes)).ok()?.clusters {
            clusters.add(&Named::decode(&*body).ok()?.name, Version::of(&body), &body, [], &[]);
        }
        Some(clusters.finish()).filter(|set| set.version() == version)
    }

    pub fn save(&self, node: &str, clusters: &Set) -> Option<Arc<Saved>> {
        let (folder, version) = (self.0.as_ref()?, clusters.version());
        let path = folder.file(node, version);
        let mut files = lock(&folder.files);
        if let Some(saved) = files.in_use.get(&path).and_then(Weak::upgrade) {
            return Some(saved);
        }
        let mut bytes = Vec::with_capacity(clusters.iter().map(|it| it.body().len() + 4).sum());
        clusters.iter().for_each(|cluster| write_bytes(1, cluster.body(), &mut bytes));
        // A file that is there already, and is not spare, may be needed by another server's proxies.
        let is_shared = !files.take_spare(&path) && path.exists();
        while files.spare.len() >= MOST_SPARE_FILES || files.spare_bytes > MOST_SPARE_BYTES {
            let (oldest, bytes) = files.spare.pop_front().expect("there are many");
            files.spare_bytes -= bytes;
            // Renaming and overwriting takes a fraction of the time that making a file does.
            _ = if is_shared { fs::remove_file(oldest) } else { fs::rename(oldest, &path) };
        }
        folder.write(&path, &bytes).unwrap_or_else(|cause| folder.warn(&cause));
        let (bytes, stays) = (bytes.len() as u64, is_shared.into());
        let saved =
            Arc::new(Saved { folder: folder.clone(), path: path.clone(), version, bytes, stays });
        files.in_use.insert(path, Arc::downgrade(&saved));
        Some(saved)
    }

    /// Renews the files that are in use, and removes those that have long been out of it.
    pub fn sweep(&self) {
        let Some(folder) = &self.0 else { return };
        let files =
            fs::read_dir(&folder.path).into_iter().flatten().flatten().map(|file| file.path());
        let is_ours = |path: &PathBuf| path.extension().is_some_and(|it| it == EXTENSION);
        let mut left_bytes = 0;
        for path in files.filter(is_ours) {
            let Ok(found) = path.metadata() else { continue };
            let age = found.modified().ok().and_then(|time| time.elapsed().ok());
            let mut known = lock(&folder.files);
            if known.in_use.contains_key(&path) {
                _ = File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
            } else if age > Some(LIFETIME) {
                known.take_spare(&path);
                _ = fs::remove_file(&path);
            } else if !known.spare.contains_key(&path) {
                left_bytes += found.len();
            }
        }
        folder.left_bytes.store(left_bytes, Relaxed);
    }
}

impl Files {
    fn take_spare(&mut self, path: &Path) -> bool {
        self.spare.remove(path).inspect(|bytes| self.spare_bytes -= bytes).is_some()
    }
}

impl Folder {
    fn file(&self, node: &str, version: Version) -> PathBuf {
        let name = match self.is_by_node {
            true => Version::of(format!("{version}{node}").as_bytes()),
            false => version,
        };
        self.path.join(format!("{name}.{EXTENSION}"))
    }

    /// Whoever else writes it writes the same bytes, and nothing is sent before a write has ended.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        // A cluster can hold a key.
        let open =
            || File::options().write(true).create(true).truncate(false).mode(0o600).open(path);
        let mut file = open().or_else(|_| {
            DirBuilder::new().recursive(true).mode(0o700).create(&self.path).and_then(|()| open())
        })?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)
    }

    fn warn(&self, cause: &io::Error) {
        if !self.has_warned.swap(true, Relaxed) {
            log::entry(format!(
                "cannot write to {}: {cause}. A state-of-the-world proxy that misses an edit while it is \
                 disconnected can lose requests; choose another --state-dir",
                self.path.display()
            ));
        }
    }
}

impl Saved {
    pub fn leave(&self) {
        let left_bytes = &self.folder.left_bytes;
        if left_bytes.load(Relaxed) < MOST_LEFT_BYTES && !self.stays.swap(true, Relaxed) {
            left_bytes.fetch_add(self.bytes, Relaxed);
        }
    }
}

impl Drop for Saved {
    fn drop(&mut self) {
        let mut files = lock(&self.folder.files);
        // Another may have taken its place since the last reference went.
        if files.in_use.get(&self.path).is_some_and(|saved| saved.strong_count() == 0) {
            files.in_use.remove(&self.path);
            if !self.stays.load(Relaxed) {
                files.spare.insert(self.path.clone(), self.bytes);
                files.spare_bytes += self.bytes;
            }
        }
    }
}

#[test]
fn files_do_not_pile_up_and_the_latest_and_those_of_absent_proxies_stay() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(Some(folder.path().to_owned()), true);
    let set = |number: usize| {
        let (mut set, body) =
            (Builder::default(), Named { name: number.to_string() }.encode_to_vec());
        set.add(&number.to_string(), Version::of(&body), &body, [], &[]);
        set.finish()
    };
    store.save("one", &set(0)).unwrap().leave();
    (1..5000).rev().for_each(|number| _ = store.save("one", &set(number)));
    store.sweep();
    assert_eq!(folder.path().read_dir().unwrap().count(), MOST_SPARE_FILES + 1);
    let has = |node, number| store.load(node, set(number).version()).is_some();
    assert_eq!([0, 1, 4000, 4999].map(|number| has("one", number)), [true, true, true, false]);
    assert!(!has("two", 1));
}

/// A proxy holds its version across an upgrade of the server, so neither may change.
#[test]
fn a_file_of_the_first_release_still_opens_under_its_version() {
    let (folder, version) = (tempfile::tempdir().unwrap(), "2e8c333c5838fb9424f4f0701e50502a");
    fs::write(folder.path().join(format!("{version}.clusters")), b"\x0a\x03\x0a\x01a").unwrap();
    let store = Store::new(Some(folder.path().to_owned()), false);
    let clusters = store.load("any", Version::parse(version).unwrap()).unwrap();
    assert_eq!(clusters.get("a").unwrap().body(), b"\x0a\x01a");
}
