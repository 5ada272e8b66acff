//! `std.parseYaml` gives a value or an error, and the same one whatever ends the lines.
#![no_main]

use std::sync::LazyLock;

use jitsonnet::Program;
use jitsonnet_fuzz::{driver, limited, rendered};

static PARSE: LazyLock<Program> = LazyLock::new(|| driver("std.parseYaml(std.extVar('text'))"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let parse = |text: &str| rendered(limited(&PARSE).ext_str("text", text).to_json());
    let text = String::from_utf8_lossy(bytes);
    let result = parse(&text);
    if text.contains('\n') && !text.contains('\r') {
        assert_eq!(result, parse(&text.replace('\n', "\r\n")));
    }
});
