//! The names of all that the cache makes. Nothing with another name is ever removed.
//!
//! The root holds a folder for each build of the compiler. That holds an entry for each module, one
//! for all shapes, and a ledger. Where a file cannot be written without a name, it has a temporary one.

use std::hash::{BuildHasher, RandomState};

use jitsonnet_compiler::Options;

pub const SHAPES: &str = "shapes";
pub const LEDGER: &str = "ledger";
const BUILD_PREFIX: &str = "build-";
const TEMPORARY_PREFIX: &str = ".tmp-";
const MODULE_HASH_DIGITS: usize = 40;

/// The name of a module's entry. Paths and imports are bound at load, so they are no part of it.
pub struct ModuleName(String);

impl ModuleName {
    pub fn new(text: &str, options: Options) -> ModuleName {
        let hash = blake3::hash(text.as_bytes()).to_hex();
        let Options { optimise, custom_std } = options;
        let switches = [optimise, custom_std].map(|is_on| if is_on { "1" } else { "0" });
        ModuleName(format!("{}-{}", &hash[..MODULE_HASH_DIGITS], switches.concat()))
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

pub fn this_build() -> String {
    let versions = [env!("JITSONNET_BUILD"), jitsonnet_compiler::BACKEND_VERSION].concat();
    let fingerprint = jitsonnet_runtime::abi::FINGERPRINT;
    let id = xxhash_rust::xxh3::xxh3_64_with_seed(versions.as_bytes(), fingerprint);
    format!("{BUILD_PREFIX}{id:016x}")
}

/// Random, because containers that share a cache may all have the same process id.
pub fn temporary() -> String {
    format!("{TEMPORARY_PREFIX}{:016x}", RandomState::new().hash_one(()))
}

fn is_hexadecimal(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

pub fn is_build(name: &str) -> bool {
    name.strip_prefix(BUILD_PREFIX).is_some_and(|id| is_hexadecimal(id, 16))
}

/// Includes a temporary file, which a process that was killed may have left.
pub fn is_entry(name: &str) -> bool {
    let is_module = |(hash, switches): (&str, &str)| {
        is_hexadecimal(hash, MODULE_HASH_DIGITS)
            && !switches.is_empty()
            && switches.bytes().all(|switch| matches!(switch, b'0' | b'1'))
    };
    name == SHAPES
        || name.split_once('-').is_some_and(is_module)
        || name.strip_prefix(TEMPORARY_PREFIX).is_some_and(|id| is_hexadecimal(id, 16))
}
