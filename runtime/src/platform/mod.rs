//! Everything in the runtime that depends on the CPU or the operating system.

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
compile_error!(
    "jitsonnet supports only Linux on x86-64; docs/architecture.md says what a port needs"
);

mod allocator;
mod avx2;
mod linux;
mod plain_text;
mod stack;
mod x86_64;

pub use allocator::{CommandAllocator, tune_malloc};
pub(crate) use avx2::*;
pub use linux::*;
pub(crate) use plain_text::push_plain;
pub(crate) use stack::NativeStack;
pub(crate) use x86_64::*;
