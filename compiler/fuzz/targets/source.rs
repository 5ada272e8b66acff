//! Any bytes compile or give an error. Nothing is evaluated.
#![no_main]

use jitsonnet::Compiler;
use jitsonnet_fuzz::{Files, rendered};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [optimised, plain] = [true, false].map(|optimise| {
        let bytes = bytes.to_vec();
        let compiler =
            Compiler::new().optimise(optimise).importer(Files(move |_: &str| bytes.clone()));
        rendered(compiler.file("input")).err()
    });
    assert_eq!(optimised, plain);
});
