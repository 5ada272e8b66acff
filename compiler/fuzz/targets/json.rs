//! The lazy JSON reader agrees with the compiler, and `std.parseJson` with `serde_json`.
#![no_main]

use std::cell::RefCell;
use std::sync::{LazyLock, Mutex};

use jitsonnet::{Compiler, Program};
use jitsonnet_fuzz::{Files, driver, limited, rendered};
use serde_json::Value;

/// Past the size at which the reader builds a container whole.
const PADDING: usize = 17 << 10;
/// A program keeps its imports, so it is replaced after this many.
const IMPORTS_KEPT: usize = 2_000;

/// Follows one path, so that the rest is skipped, before reading everything if asked to.
const READ: &str = "
    local walk(value, n) =
      if std.isArray(value) && std.length(value) > 0 then
        [std.length(value), walk(value[n % std.length(value)], n + 1)]
      else if std.isObject(value) && std.length(value) > 0 then
        local names = std.objectFields(value);
        [names, walk(value[names[n % std.length(names)]], n + 1)]
      else value;
    local read(value) =
      [walk(value, std.length(std.extVar('path'))), if std.extVar('whole') == 'true' then value];
";

static PARSE: LazyLock<Program> = LazyLock::new(|| driver("std.parseJson(std.extVar('text'))"));
static PARSE_AND_READ: LazyLock<Program> =
    LazyLock::new(|| driver(&format!("{READ} read(std.parseJson(std.extVar('text')))")));
static IMPORTED: Mutex<String> = Mutex::new(String::new());

thread_local! {
    static READERS: RefCell<(usize, [Program; 2])> = RefCell::new((0, readers()));
}

fn readers() -> [Program; 2] {
    [true, false].map(|optimise| {
        let files = Files(|_: &str| IMPORTED.lock().unwrap().clone().into_bytes());
        let compiler = Compiler::new().optimise(optimise).importer(files);
        compiler.snippet("driver", &format!("{READ} read(std.extVar('text'))")).unwrap()
    })
}

/// Jsonnet has only doubles.
fn same(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::Number(a), Value::Number(b)) => {
            a.as_f64().map(f64::to_bits) == b.as_f64().map(f64::to_bits)
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(name, a)| b.get(name).is_some_and(|b| same(a, b)))
        }
        _ => ours == theirs,
    }
}

/// Go allows deeper nesting than `serde_json`, and replaces lone surrogates.
fn go_may_accept(error: &serde_json::Error) -> bool {
    let message = error.to_string();
    ["recursion limit", "surrogate", "end of hex escape"].iter().any(|sign| message.contains(sign))
}

/// Returns whether the text is JSON.
fn check(text: &str, path: usize) -> bool {
    let ours = rendered(limited(&PARSE).ext_str("text", text).to_value());
    let theirs = serde_json::from_str::<Value>(text);
    let is_strict_json = theirs.is_ok();
    match (&ours, theirs) {
        (Ok(ours), Ok(theirs)) => assert!(same(ours, &theirs), "{ours} is not {theirs}"),
        (Ok(_), Err(error)) => assert!(go_may_accept(&error), "accepted despite: {error}"),
        (Err(error), Ok(_)) => panic!("refused valid JSON: {error}"),
        // As code, other text could run for ever.
        (Err(_), Err(_)) => return false,
    }
    text.clone_into(&mut IMPORTED.lock().unwrap());
    READERS.with_borrow_mut(|(imports, programs)| {
        *imports += 1;
        if imports.is_multiple_of(IMPORTS_KEPT) {
            *programs = readers();
        }
        let import = format!("import '{imports}.json'");
        for (code, whole) in [(text, path % 2 == 0), (&*import, path % 2 == 1)] {
            let start = |program| {
                limited(program)
                    .ext_str("path", ".".repeat(path))
                    .ext_str("whole", whole.to_string())
            };
            let [lazy, compiled] = programs.each_ref().map(|program| {
                start(program)
                    .ext_code("text", code)
                    .to_json()
                    .map_err(|error| error.message().to_owned())
            });
            assert_eq!(lazy, compiled);
            // Only `std.parseJson` takes repeated keys. As in go-jsonnet, it also keeps the escape
            // after a lone surrogate, which a string literal drops.
            if is_strict_json && let Ok(compiled) = compiled {
                assert_eq!(
                    start(&PARSE_AND_READ).ext_str("text", text).to_json().unwrap(),
                    compiled
                );
            }
        }
    });
    true
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let choice = bytes.iter().map(|&byte| usize::from(byte)).sum::<usize>();
    let path = choice / 4 % 12;
    if !check(&text, path) {
        return;
    }
    let pad = " ".repeat(PADDING);
    match choice % 4 {
        // The input's containers are skipped, and later built whole.
        0 => {
            _ = check(
                &format!(r#"{{"a":{text},"b":[{text},"{pad}",{{"c":{text}}}],"d":{text}}}"#),
                path,
            )
        }
        // The input's own containers become lazy.
        1 => {
            _ = check(
                &text.replacen('[', &format!("[{pad}"), 2).replacen('}', &format!("{pad}}}"), 2),
                path,
            )
        }
        _ => {}
    }
});
