//! Where the cache is. Each build of the compiler has a folder of its own under the root.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

const PREFIX: &str = "build-";
const ID_DIGITS: usize = 16;

/// `None` if the environment names no folder at all.
pub fn root() -> Option<PathBuf> {
    let variable =
        |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let user_cache = || {
        variable("XDG_CACHE_HOME")
            .filter(|path| path.is_absolute())
            .or_else(|| Some(variable("HOME")?.join(".cache")))
    };
    variable("JITSONNET_CACHE_DIR").or_else(|| Some(user_cache()?.join("jitsonnet")))
}

/// The folders that some build of the compiler made. Nothing else under the root is ever removed.
pub fn build_folders(root: &Path) -> io::Result<Vec<PathBuf>> {
    let is_ours = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        let id = name.to_str().and_then(|name| name.strip_prefix(PREFIX)).unwrap_or_default();
        id.len() == ID_DIGITS
            && id.bytes().all(|digit| digit.is_ascii_hexdigit())
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
    };
    match root.read_dir() {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        entries => Ok(entries?.flatten().filter(is_ours).map(|entry| entry.path()).collect()),
    }
}

pub fn clean(root: &Path) -> io::Result<()> {
    build_folders(root)?.iter().try_for_each(fs::remove_dir_all)
}

pub struct Folder {
    pub root: PathBuf,
    path: PathBuf,
    /// Set once the folder is known to exist.
    is_private: OnceLock<bool>,
}

impl Folder {
    pub fn under(root: PathBuf) -> Folder {
        let versions = [env!("JITSONNET_BUILD"), jitsonnet_compiler::BACKEND_VERSION].concat();
        let id = xxhash_rust::xxh3::xxh3_64_with_seed(
            versions.as_bytes(),
            jitsonnet_runtime::abi::FINGERPRINT,
        );
        Folder {
            path: root.join(format!("{PREFIX}{id:0ID_DIGITS$x}")),
            root,
            is_private: OnceLock::new(),
        }
    }

    /// The cache holds machine code, so a folder that anyone else can write to is not used.
    pub fn existing(&self) -> Option<&Path> {
        if self.is_private.get().is_none() {
            let metadata = self.path.symlink_metadata().ok()?;
            let is_own = metadata.uid() == rustix::process::geteuid().as_raw();
            _ = self.is_private.set(metadata.is_dir() && is_own && metadata.mode() & 0o022 == 0);
        }
        self.is_private.get()?.then_some(&self.path)
    }

    pub fn create(&self) -> Option<&Path> {
        if self.is_private.get().is_none() {
            DirBuilder::new().recursive(true).mode(0o700).create(&self.path).ok()?;
        }
        self.existing()
    }
}
