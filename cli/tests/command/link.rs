//! `--emit obj`, linked with `cc` against the runtime's static library.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::support::{Expect, JITSONNET, Project, lacks};

/// Cargo leaves it in `deps`, with a hash in its name, unless it was asked for by itself.
pub fn static_library() -> PathBuf {
    let beside = Path::new(JITSONNET).parent().unwrap();
    let folders = [beside.to_owned(), beside.join("deps")];
    let entries = folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
    let libraries = entries.filter(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        name.starts_with("libjitsonnet_launcher") && name.ends_with(".a")
    });
    let newest = libraries.max_by_key(|entry| entry.metadata().unwrap().modified().unwrap());
    newest.expect("the static library is built with the compiler").path()
}

/// Links `main.o` to `main`. The linker must have no warning.
fn link(project: &Project) {
    // Debug information would be most of the work.
    let mut cc = project.command("cc", "-o main main.o -Wl,--strip-debug");
    cc.arg(static_library()).args(["-lpthread", "-ldl", "-lm"]).prints("");
}

#[test]
fn a_linked_object_runs_and_takes_json_for_code() {
    if lacks("cc") {
        return;
    }
    let project = Project::new(&[
        ("main.jsonnet", "function(n=2) [(import 'lib.libsonnet')(n), std.extVar('x')]"),
        ("lib.libsonnet", "function(n) std.sum([x * x for x in std.range(1, n)])"),
        ("x.json", "\u{feff}{ \"a\": [true] }"),
    ]);
    project.jitsonnet("build main.jsonnet --emit obj").prints("");
    assert_eq!(project.mode("main.o") & 0o111, 0);
    link(&project);
    ["main.jsonnet", "lib.libsonnet"].iter().for_each(|name| project.remove(name));

    let main = |arguments| project.execute("main", arguments);
    main("-V x=text").gives(json!([5, "text"]));
    main(r#"--tla-code n=3 --ext-code x={"a":null}"#).gives(json!([14, { "a": null }]));
    main("--ext-code-file x=x.json").gives(json!([5, { "a": [true] }]));
    main("--ext-code x=1+1").fails(&["no compiler", "JSON"]);
    main("").fails(&["Undefined external variable", "main.jsonnet:1:"]);
    main("--unknown").fails(&["--unknown"]);
    main("-V x= -o out --check").exits(3);

    let maps = main("--ext-str-file x=/proc/self/maps").succeeds();
    assert!(maps.contains(" r-xp ") && !maps.contains(" rwxp "), "{maps}");
}

#[test]
fn a_library_of_another_version_is_rejected() {
    if lacks("cc") {
        return;
    }
    let project = Project::of("1");
    project.jitsonnet("build main.jsonnet --emit obj").prints("");
    let (mut object, magic) = (project.bytes("main.o"), b"JITSONNT");
    let fingerprint =
        object.windows(magic.len()).position(|bytes| bytes == magic).unwrap() + magic.len();
    object[fingerprint] ^= 1;
    project.write("main.o", object);
    link(&project);
    project.execute("main", "").fails(&["another version of jitsonnet"]);
}
