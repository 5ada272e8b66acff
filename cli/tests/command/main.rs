//! The `jitsonnet` command and the executables that it builds, run as people run them.
//!
//! An executable is as large as the compiler, so a test that builds one asks it several things.
// Most of these build executables, or need strace, `/proc` or GNU tools.
#![cfg(target_os = "linux")]

mod build;
mod cache;
mod changed;
mod check;
mod custom_std;
mod depfile;
mod deps;
mod dispatch;
mod encodings;
mod errors;
mod faults;
mod flatten;
mod help;
mod hosts;
mod link;
mod natives;
mod profile;
mod programs;
mod prune;
mod recipes;
mod render;
mod run;
mod small;
mod streams;
mod support;
mod tanka;
mod variables;
mod watch;
mod writes;
mod yaml;
