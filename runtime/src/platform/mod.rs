//! Everything in the runtime that depends on the CPU or the operating system.

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
compile_error!(
    "jitsonnet supports only Linux on x86-64; docs/architecture.md says what a port needs"
);

mod avx2;
mod linux;
mod x86_64;

pub(crate) use avx2::*;
pub use linux::*;
pub(crate) use x86_64::*;
