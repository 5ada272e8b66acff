//! The entry point of the static library.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::process::ExitCode;

use jitsonnet_runtime::Error;
use jitsonnet_runtime::image::Image;
use jitsonnet_stdlib::BUILTINS;

use crate::{flame_graph, process};

/// The whole of an executable that was linked from `--emit obj` and the static library.
///
/// # Safety
/// `start` must be that of an image that some build of the compiler wrote.
#[unsafe(no_mangle)]
unsafe extern "C" fn jitsonnet_main(start: *const u8) -> c_int {
    process::prepare_process();
    // SAFETY: the caller's promise.
    let status = match unsafe { Image::at(start, BUILTINS) } {
        Some(image) => super::main_without_compiler(image, Some(flame_graph::draw)),
        None => {
            let message = "this program was linked against the runtime library of another version \
                           of jitsonnet";
            process::report(&Error::io(message), 0)
        }
    };
    (0..=u8::MAX).find(|&code| ExitCode::from(code) == status).map_or(1, c_int::from)
}
