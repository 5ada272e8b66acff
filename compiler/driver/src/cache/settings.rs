//! Where the cache is and how large it may grow, by the environment.

use std::env;
use std::num::IntErrorKind;
use std::path::PathBuf;

const DEFAULT_MEGABYTES: u64 = 512;

#[derive(Clone)]
pub struct Settings {
    pub root: PathBuf,
    pub(super) most_bytes: u64,
    /// Told when some of the cache is refused. No fault of the cache is an error.
    pub(super) warn: fn(&str),
}

impl Settings {
    /// With the default size, and no warnings.
    pub fn at(root: PathBuf) -> Settings {
        Settings { root, most_bytes: DEFAULT_MEGABYTES << 20, warn: |_| {} }
    }

    /// `None` if the environment names no folder at all.
    pub fn from_environment(warn: fn(&str)) -> Option<Settings> {
        let root = root()?;
        Some(Settings { root, most_bytes: megabytes(warn).saturating_mul(1 << 20), warn })
    }
}

fn root() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let user_cache = || {
        variable("XDG_CACHE_HOME")
            .filter(|path| path.is_absolute())
            .or_else(|| Some(variable("HOME")?.join(".cache")))
    };
    variable("JITSONNET_CACHE_DIR").or_else(|| Some(user_cache()?.join("jitsonnet")))
}

fn megabytes(warn: fn(&str)) -> u64 {
    let given = env::var_os("JITSONNET_CACHE_MB").unwrap_or_default();
    match given.to_string_lossy().parse::<u64>().map_err(|fault| *fault.kind()) {
        Ok(megabytes) => megabytes,
        Err(IntErrorKind::Empty) => DEFAULT_MEGABYTES,
        Err(_) => {
            warn(&format!(
                "JITSONNET_CACHE_MB must be a whole number of megabytes, not {given:?}; \
                 using {DEFAULT_MEGABYTES}"
            ));
            DEFAULT_MEGABYTES
        }
    }
}
