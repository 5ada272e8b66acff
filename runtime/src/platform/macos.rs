//! What the runtime asks of macOS.
//!
//! Executable memory follows Apple's "Porting just-in-time compilers to Apple silicon". A host with
//! the Hardened Runtime may refuse such memory, and its evaluations then step through all their code.
#![allow(unsafe_code)]

use std::io;
use std::ops::Deref;
use std::ptr::{NonNull, null_mut};

/// Memory that can be run, and that no thread can write while it can run it.
pub struct CodePages(NonNull<[u8]>);

// SAFETY: the pages are owned, and never change once they are made.
unsafe impl Send for CodePages {}
// SAFETY: as above.
unsafe impl Sync for CodePages {}

impl CodePages {
    /// `fill` writes the contents. Fails where a process may not make code.
    pub fn new(
        length: usize,
        fill: impl FnOnce(&mut [u8]) -> io::Result<()>,
    ) -> io::Result<CodePages> {
        // `fill` may fail, panic or call the kernel, so it runs while nothing is unprotected.
        let mut code = vec![0; length];
        fill(&mut code)?;
        let access = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_JIT;
        // SAFETY: the mapping is new.
        let start = unsafe { libc::mmap(null_mut(), length, access, flags, -1, 0) };
        let start = NonNull::new(start).filter(|_| start != libc::MAP_FAILED);
        let start = start.ok_or_else(io::Error::last_os_error)?.cast();
        let pages = CodePages(NonNull::slice_from_raw_parts(start, length));
        // SAFETY: the mapping is as long as the code, and nothing else knows of it yet.
        unsafe { write_code(start.as_ptr(), &code) }.map(|()| pages)
    }
}

/// Apple silicon switches all of a thread's JIT memory between writing and running.
///
/// # Safety
/// `start` must be that of unused JIT memory, as long as `code`.
#[cfg(target_arch = "aarch64")]
unsafe fn write_code(start: *mut u8, code: &[u8]) -> io::Result<()> {
    unsafe extern "C" {
        fn sys_icache_invalidate(start: *mut libc::c_void, length: usize);
    }
    // SAFETY: the caller's promise. This thread runs no generated code between the two switches.
    unsafe {
        libc::pthread_jit_write_protect_np(0);
        start.copy_from_nonoverlapping(code.as_ptr(), code.len());
        libc::pthread_jit_write_protect_np(1);
        sys_icache_invalidate(start.cast(), code.len());
    }
    Ok(())
}

/// An Intel Mac has no switch for each thread, so the pages themselves are protected.
///
/// # Safety
/// `start` must be that of unused JIT memory, as long as `code`.
#[cfg(target_arch = "x86_64")]
unsafe fn write_code(start: *mut u8, code: &[u8]) -> io::Result<()> {
    // SAFETY: the caller's promise.
    unsafe {
        start.copy_from_nonoverlapping(code.as_ptr(), code.len());
        match libc::mprotect(start.cast(), code.len(), libc::PROT_READ | libc::PROT_EXEC) {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

impl Deref for CodePages {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the pages are readable until `self` is dropped.
        unsafe { self.0.as_ref() }
    }
}

impl Drop for CodePages {
    fn drop(&mut self) {
        // SAFETY: the mapping is owned, and whoever runs its code keeps `self` alive.
        unsafe { libc::munmap(self.0.as_ptr().cast(), self.0.len()) };
    }
}

/// macOS cannot back a range in one step.
pub(crate) fn populate(_start: usize, _length: usize) {}

/// macOS has no transparent huge pages.
pub fn prefer_huge_pages(_start: usize, _length: usize) {}

/// macOS cannot resize a mapping.
///
/// # Safety
/// Nothing is asked here. The signature is that of Linux.
pub(super) unsafe fn remap(_start: *mut u8, _old: usize, _new: usize) -> Option<*mut u8> {
    None
}

/// Only Linux executables are built, so none here holds a program.
pub(crate) fn last_segment() -> Option<&'static [u8]> {
    None
}
