//! The image: a built program's files and compiled data in one block, which is used where it is mapped.

mod format;
mod read;
mod write;

pub use read::{EmbeddedFile, Image, Original};
pub use write::{PackedCode, PackedFile, Packing, pack};

/// What an object file's `main` calls in the static library, with the address of its image.
pub const MAIN_SYMBOL: &str = "jitsonnet_main";
