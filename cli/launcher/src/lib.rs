//! What a built executable runs, and `jitsonnet run` shares: the evaluation flags, the output and the
//! writing of files. It is also the static library for `--emit obj`.

pub mod built;
pub mod execute;
pub mod files;
pub mod flags;
pub mod flame_graph;
pub mod imports;
pub mod kubernetes;
pub mod process;
mod profile;
pub mod program;
pub mod programs;
pub mod render;
pub mod report;
#[cfg(test)]
mod tests;
pub mod value_path;
