//! What the runtime asks of macOS.
//!
//! Executable memory follows Apple's "Porting just-in-time compilers to Apple silicon". A host with
//! the Hardened Runtime may have one region of it, or none. Without it, all code is stepped through.
#![allow(unsafe_code)]

use std::io;
use std::ops::{Deref, Range};
use std::ptr::{null_mut, with_exposed_provenance_mut};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use range_alloc::RangeAllocator;

/// Address space only. Code that finds no room in it is stepped through.
const REGION: usize = 4 << 30;
/// The larger page of the two kinds of Mac.
const PAGE: usize = 16 << 10;

/// The unused addresses of the process's one region of JIT memory.
fn region() -> io::Result<MutexGuard<'static, RangeAllocator<usize>>> {
    static UNUSED: LazyLock<Option<Mutex<RangeAllocator<usize>>>> = LazyLock::new(|| {
        let access = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_JIT;
        // SAFETY: the mapping is new.
        let mapping = unsafe { libc::mmap(null_mut(), REGION, access, flags, -1, 0) };
        let start = mapping.expose_provenance();
        (mapping != libc::MAP_FAILED).then(|| RangeAllocator::new(start..start + REGION).into())
    });
    let unused = UNUSED.as_ref().ok_or(io::ErrorKind::PermissionDenied)?;
    Ok(unused.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Memory that can be run, and that no thread can write while it can run it.
pub struct CodePages {
    addresses: Range<usize>,
    length: usize,
}

impl CodePages {
    /// `fill` writes the contents. Fails where a process may not make code.
    pub fn new(
        length: usize,
        fill: impl FnOnce(&mut [u8]) -> io::Result<()>,
    ) -> io::Result<CodePages> {
        // `fill` may fail, panic or call the kernel, so it runs while nothing is unprotected.
        let mut code = vec![0; length];
        fill(&mut code)?;
        let addresses = (region()?.allocate_range(length.max(1).next_multiple_of(PAGE)))
            .map_err(|_| io::ErrorKind::OutOfMemory)?;
        let pages = CodePages { addresses, length };
        // SAFETY: the pages are long enough for the code, and nothing else knows of them yet.
        unsafe { write_code(pages.start(), &code) }.map(|()| pages)
    }

    fn start(&self) -> *mut u8 {
        with_exposed_provenance_mut(self.addresses.start)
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
    let allow = |access| match unsafe { libc::mprotect(start.cast(), code.len(), access) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    };
    allow(libc::PROT_READ | libc::PROT_WRITE)?;
    // SAFETY: the caller's promise.
    unsafe { start.copy_from_nonoverlapping(code.as_ptr(), code.len()) };
    allow(libc::PROT_READ | libc::PROT_EXEC)
}

impl Deref for CodePages {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the pages are readable, and do not change until `self` is dropped.
        unsafe { std::slice::from_raw_parts(self.start(), self.length) }
    }
}

impl Drop for CodePages {
    fn drop(&mut self) {
        // Whoever runs the code keeps `self` alive.
        if let Ok(mut unused) = region() {
            unused.free_range(self.addresses.clone());
        }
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
