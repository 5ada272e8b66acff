//! Finding the image in the running executable, which is ELF.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::process::ExitCode;

use jitsonnet_runtime::{Error, platform};

use super::format::{Header, Image, MAGIC, fingerprint};
use super::standalone::JsonOnly;
use crate::cli;

impl Image {
    /// # Safety
    /// `header` must start an image that some build of the compiler wrote.
    unsafe fn at(header: &'static Header) -> Image {
        let start = std::ptr::from_ref(header) as usize as *const u8;
        // SAFETY: the header gives the image's length.
        let bytes = unsafe { std::slice::from_raw_parts(start, header.length as usize) };
        Image { bytes, header }
    }
}

/// The last segment that the kernel mapped for this executable, if it is read-only.
fn last_segment() -> Option<&'static [u8]> {
    // SAFETY: the auxiliary vector gives the mapped program headers, and each loadable one describes
    // memory that stays mapped.
    unsafe {
        let address = libc::getauxval(libc::AT_PHDR);
        let count = libc::getauxval(libc::AT_PHNUM) as usize;
        let headers = std::slice::from_raw_parts(address as *const libc::Elf64_Phdr, count);
        let bias = address - headers.iter().find(|header| header.p_type == libc::PT_PHDR)?.p_vaddr;
        let last = headers.iter().rfind(|header| header.p_type == libc::PT_LOAD)?;
        let start = (bias + last.p_vaddr) as *const u8;
        (last.p_flags == libc::PF_R)
            .then(|| std::slice::from_raw_parts(start, last.p_filesz as usize))
    }
}

/// The image that `jitsonnet build` attached to this executable, if it did. The machine code follows
/// the image from the next page on, and only that part is made executable.
pub fn attached() -> Option<Result<Image, Error>> {
    let segment = last_segment().filter(|segment| segment.starts_with(&MAGIC))?;
    // SAFETY: the segment is the one that the build added, to a copy of this very compiler.
    let image = unsafe { Image::at(bytemuck::from_bytes(&segment[..size_of::<Header>()])) };
    let code =
        segment.get(image.bytes.len().next_multiple_of(platform::PAGE)..).unwrap_or_default();
    let allowed = if code.is_empty() { Ok(()) } else { platform::allow_execution(code) };
    Some(
        allowed
            .map(|()| image)
            .map_err(|cause| Error::io(format!("cannot map the program's code: {cause}"))),
    )
}

/// The whole of an executable that was linked from `--emit obj` and the static library.
///
/// # Safety
/// `header` must start an image that some build of the compiler wrote.
#[unsafe(no_mangle)]
unsafe extern "C" fn jitsonnet_main(header: &'static Header) -> c_int {
    cli::prepare_process();
    let status = if header.fingerprint == fingerprint() {
        // SAFETY: the caller's promise.
        super::main(unsafe { Image::at(header) }, |search_paths, _| JsonOnly::new(search_paths))
    } else {
        let message =
            "this program was linked against the runtime library of another version of jitsonnet";
        cli::report(&Error::io(message), 0)
    };
    (0..=u8::MAX).find(|&code| ExitCode::from(code) == status).map_or(1, c_int::from)
}
