//! The names of all that the cache makes. Nothing with another name is ever removed.
//!
//! The root holds a folder for each build of the compiler. That holds bundles of modules, their index,
//! an entry for all shapes, and a ledger. Where a file cannot be written without a name, it has a
//! temporary one.

use std::env::consts::ARCH;
use std::hash::{BuildHasher, RandomState};

use bytemuck::{Pod, Zeroable};
use jitsonnet_compiler::Options;

pub const SHAPES: &str = "shapes";
pub const INDEX: &str = "index";
pub const LEDGER: &str = "ledger";
const BUILD_PREFIX: &str = "build-";
const BUNDLE_PREFIX: &str = "modules-";
const TEMPORARY_PREFIX: &str = ".tmp-";

/// What a module is found by. Paths and imports are bound at load, so they are no part of it.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq, Hash, Pod, Zeroable)]
pub struct ModuleKey([u8; 20]);

impl ModuleKey {
    pub fn new(text: &str, options: Options) -> ModuleKey {
        let Options { optimise, custom_std, observed } = options;
        let mut key =
            *blake3::hash(text.as_bytes()).as_bytes().first_chunk().expect("it is longer");
        let observed = observed.map_or(0, |observed| observed as u8 + 1);
        key[0] = observed << 2 | u8::from(optimise) << 1 | u8::from(custom_std);
        ModuleKey(key)
    }

    pub(super) fn prefix(self) -> u64 {
        u64::from_le_bytes(*self.0.first_chunk().expect("the key is longer"))
    }
}

pub fn bundle(number: u32) -> String {
    format!("{BUNDLE_PREFIX}{number:08x}")
}

/// The CPU counts too, since machines of both kinds may share a home folder or a CI cache.
pub fn this_build() -> String {
    let versions = [env!("JITSONNET_BUILD"), jitsonnet_compiler::BACKEND_VERSION, ARCH].concat();
    let fingerprint = jitsonnet_runtime::abi::FINGERPRINT;
    let id = xxhash_rust::xxh3::xxh3_64_with_seed(versions.as_bytes(), fingerprint);
    format!("{BUILD_PREFIX}{id:016x}")
}

/// Not the process id, which containers that share a cache may all have in common.
pub fn random() -> u64 {
    RandomState::new().hash_one(())
}

pub fn temporary() -> String {
    format!("{TEMPORARY_PREFIX}{:016x}", random())
}

fn is_hexadecimal(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

pub fn is_build(name: &str) -> bool {
    name.strip_prefix(BUILD_PREFIX).is_some_and(|id| is_hexadecimal(id, 16))
}

/// Includes a temporary file, which a process that was killed may have left.
pub fn is_entry(name: &str) -> bool {
    // Earlier builds gave each module a file of its own.
    let is_module = |(hash, switches): (&str, &str)| {
        is_hexadecimal(hash, 40)
            && !switches.is_empty()
            && switches.bytes().all(|switch| matches!(switch, b'0' | b'1'))
    };
    [SHAPES, INDEX].contains(&name)
        || name.strip_prefix(BUNDLE_PREFIX).is_some_and(|number| is_hexadecimal(number, 8))
        || name.split_once('-').is_some_and(is_module)
        || name.strip_prefix(TEMPORARY_PREFIX).is_some_and(|id| is_hexadecimal(id, 16))
}
