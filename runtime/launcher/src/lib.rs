//! What `jitsonnet run`, built executables and the static library share: everything that comes
//! after compiling.

pub mod api;
pub mod cli;
pub mod files;
pub mod image;
pub mod source;
