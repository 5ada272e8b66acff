//! The `main` of a built executable, which runs the program in its image.

mod entry;
mod loader;
mod main;
mod own_file;
mod standalone;
mod verify;

use jitsonnet_runtime::Error;
use jitsonnet_runtime::image::Image;

pub use loader::Fallback;
pub use main::main;
pub use own_file::own_paths;
pub use standalone::main_without_compiler;
pub use verify::digest;

/// The image that `jitsonnet build` attached to this executable, if it did.
pub fn attached() -> Option<Result<Image, Error>> {
    Image::attached(jitsonnet_stdlib::BUILTINS)
}
