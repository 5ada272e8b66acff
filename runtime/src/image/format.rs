//! The layout of an image. It is used where it is mapped, so start-up does no work for each file.

use bytemuck::{Pod, Zeroable};
use xxhash_rust::const_xxh64::xxh64;

use crate::abi;
use crate::eval::Builtin;

pub(super) const MAGIC: [u8; 8] = *b"JITSONNT";

/// A range of the image's bytes.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Part {
    pub start: u32,
    pub length: u32,
}

/// The first two fields never move, so that any runtime can tell whether an image is for it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Header {
    pub magic: [u8; 8],
    pub fingerprint: u64,
    pub length: u32,
    pub has_custom_std: u32,
    /// The entry file is the first.
    pub files: Part,
    /// The positions of the files that make `std`. Empty if no compiled code needs them.
    pub library: Part,
    /// Each followed by a zero byte.
    pub search_paths: Part,
    /// The top-level parameters, as `--help` shows them.
    pub parameters: Part,
}

pub(super) const DATA: u32 = 0;
pub(super) const MODULE: u32 = 1;
pub(super) const JSON: u32 = 2;
pub(super) const INVALID: u32 = 3;
/// Like [`DATA`], and every byte is ASCII.
pub(super) const ASCII_DATA: u32 = 4;

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct File {
    pub name: Part,
    pub path: Part,
    /// Empty if there is a digest.
    pub bytes: Part,
    /// Empty if there are line starts.
    pub text: Part,
    pub digest: Part,
    pub line_starts: Part,
    pub kind: u32,
    /// The offset of a module's top site.
    pub root: u32,
    /// A module's slots and data, a JSON text's extents, or the encoded error. In order of address.
    pub code: Part,
    /// In order of path.
    pub imports: Part,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Import {
    pub path: Part,
    /// The position of the file, unless there is an error.
    pub file: u32,
    pub error: Part,
}

/// Covers all that compiled code assumes: the runtime's layouts, this format and the builtins' order.
pub(super) fn fingerprint(builtins: &[&Builtin]) -> u64 {
    const LAYOUTS: u64 = xxh64(include_bytes!("format.rs"), abi::FINGERPRINT);
    builtins.iter().fold(LAYOUTS, |hash, builtin| {
        xxh64(builtin.name.as_bytes(), hash ^ u64::from(builtin.lazy))
    })
}
