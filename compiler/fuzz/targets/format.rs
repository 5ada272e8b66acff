//! Any format string with any values gives a string or an error.
//!
//! The input is the string, then a zero byte, then bytes that choose the values.
#![no_main]

use std::sync::LazyLock;

use jitsonnet::Program;
use jitsonnet_fuzz::{driver, limited, rendered};

static FORMAT: LazyLock<Program> = LazyLock::new(|| {
    driver(
        "
        local format = std.extVar('format'), shape = std.extVar('shape');
        local choices = [
          std.parseJson(std.extVar('number')), 0, -0, 1, -1, 7, 0.5, -2.5, 9.9999, 255, 55296, 1114112,
          1e-7, 5e-324, 9007199254740993, -9223372036854775808, 1e21, 1.7976931348623157e308,
          '', 'x', 'é😀', format, null, true, [], [1, 'a'], { a: 1 }, function() 1,
        ];
        local values = [choices[n % std.length(choices)] for n in std.parseJson(std.extVar('picks'))];
        local given =
          if shape == 'single' then values[0]
          else if shape == 'named' then { ['abc'[n]]: values[n] for n in [0, 1, 2] }
          else values[:std.parseInt(shape)];
        if shape == 'escaped' then std.strReplace(format, '%', '%%') % [] else format % given
        ",
    )
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let format = String::from_utf8_lossy(parts.next().unwrap());
    let mut rest = parts.next().unwrap_or(bytes).to_vec();
    rest.resize(12, 0);
    let number = f64::from_le_bytes(*rest.last_chunk().unwrap());
    let number = if number.is_finite() { number } else { 0.0 };
    let run = |shape| {
        let evaluation = limited(&FORMAT)
            .ext_str("format", &*format)
            .ext_str("shape", shape)
            .ext_str("picks", format!("{:?}", &rest[..4]))
            .ext_str("number", format!("{number:e}"));
        rendered(evaluation.to_value())
    };
    assert_eq!(run("escaped").unwrap(), *format);
    for shape in ["single", "named", "2", "3", "4"] {
        if let Ok(value) = run(shape) {
            assert!(value.is_string());
        }
    }
});
