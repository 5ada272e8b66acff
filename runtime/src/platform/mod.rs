//! Everything in the runtime that depends on the CPU or the operating system.
//!
//! Each CPU's module offers the same items, and so does each system's.

#[cfg(not(all(
    any(target_arch = "x86_64", target_arch = "aarch64"),
    any(target_os = "linux", target_os = "macos"),
    target_endian = "little",
    target_pointer_width = "64",
)))]
compile_error!(
    "jitsonnet supports only Linux and macOS, on x86-64 and arm64; docs/architecture.md says what a port needs"
);

#[cfg_attr(target_arch = "x86_64", path = "x86_64/mod.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64/mod.rs")]
mod cpu;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod system;

mod allocator;
mod byte_set;
#[cfg(any(test, target_env = "musl"))]
pub mod musl;
mod plain_text;
mod stack;
mod unix;

pub use allocator::{CommandAllocator, recycle_thread_memory, tune_malloc};
pub(crate) use byte_set::ByteSet;
pub(crate) use cpu::*;
pub(crate) use plain_text::push_plain;
pub(crate) use stack::NativeStack;
pub use system::*;
pub use unix::*;

/// Gives a command's executable our allocator, and with musl our replacements for its slow parts.
/// A library must impose neither on its host.
#[macro_export]
macro_rules! install_command_memory {
    () => {
        #[global_allocator]
        static ALLOCATOR: $crate::platform::CommandAllocator = $crate::platform::CommandAllocator;

        #[cfg(target_env = "musl")]
        $crate::complete_musl!();
    };
}
