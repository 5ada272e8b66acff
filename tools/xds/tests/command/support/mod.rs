//! What the tests and the benchmark share.

pub mod client;
pub mod process;
pub mod proxy;
