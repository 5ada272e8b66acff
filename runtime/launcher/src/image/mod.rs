//! A built program: the image that holds its files, and the `main` that runs it.

mod format;
mod loader;
mod locate;
mod main;
mod standalone;
mod verify;
mod write;

pub use format::Image;
pub use loader::Fallback;
pub use locate::attached;
pub use main::main;
pub use write::{PackedCode, PackedFile, Packing, pack};

/// What an object file's `main` calls in the static library, with the address of its image.
pub const MAIN_SYMBOL: &str = "jitsonnet_main";
