//! What drives the compiler: finding a program's files, caching their code, building executables, and
//! the Rust API, which the `jitsonnet` crate publishes.

pub mod api;
pub mod build;
pub mod cache;
mod importer;
pub mod progress;
pub mod threads;
pub mod workspace;
