//! `build --small` and `--target`. `.ci/dist` checks the static runtimes of a release.

use std::env::consts::ARCH;
use std::fs;

use serde_json::json;

use crate::support::{Expect, JITSONNET, Project, assert_mentions};

const SMALL: &str = env!("CARGO_BIN_EXE_jitsonnet-small");
const OTHER: &str = if cfg!(target_arch = "aarch64") { "x86_64-linux" } else { "aarch64-linux" };

fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

fn with_private_words() -> Project {
    let main = "// private comment
function(pick='all') {
  all: [(import 'lib.libsonnet').twice(2), import 'data.json', import 'both.jsonnet', importstr 'both.jsonnet'],
  fails: (import 'lib.libsonnet').fail(),
  traces: std.trace('seen', 1),
  invalid: import 'invalid.libsonnet',
  code: std.extVar('x'),
}[pick]";
    Project::new(&[
        ("main.jsonnet", main),
        (
            "lib.libsonnet",
            "\u{feff}{\r\n  twice(x): x  *  2, /* private é */ fail():\r\n error 'no' }",
        ),
        ("data.json", "{\n    \"a b\":   [1, \"\\\" \"]\n}\n"),
        ("both.jsonnet", "1 # readable"),
        ("invalid.libsonnet", "\n{ a: } # private too"),
    ])
}

#[test]
fn a_small_executable_works_like_a_full_one_without_the_text() {
    let project = with_private_words();
    project.jitsonnet("build main.jsonnet --small -o small").env("PATH", "").exits(0);
    project.jitsonnet("build main.jsonnet -o full").exits(0);
    let small = |flags: &str| project.execute("small", flags);
    small("").gives(json!([4, { "a b": [1, "\" "] }, 1, "1 # readable"]));
    for (pick, status) in [("fails", 1), ("traces", 0)] {
        let flags = format!("-A pick={pick}");
        let full = project.execute("full", &flags).exits(status);
        assert_mentions(&full.stderr, &["main.jsonnet:"]);
        assert_eq!(small(&flags).exits(status).stderr, full.stderr);
    }
    let invalid = small("-A pick=invalid").fails(&["invalid.libsonnet:2:6", "main.jsonnet:6:"]);
    assert!(!invalid.contains("{ a: }"), "{invalid}");

    small("-A pick=code --ext-code x=[1]").gives(json!([1]));
    small("-A pick=code --ext-code x=1+1").fails(&["no compiler", "must be JSON"]);
    assert_mentions(&small("--help").exits(0).stdout, &["only JSON", "no flame graph"]);
    assert!(!project.execute("full", "--help").exits(0).stdout.contains("only JSON"));
    small("--profile out.svg").fails(&["no flame graph"]);
    small("--profile out.folded").exits(0);
    assert!(project.has("out.folded") && !project.has("out.svg"));

    small("--verify-sources .").succeeds();
    project.write("data.json", "{\"a b\":[1,\"\\\" \"]}");
    project.write("invalid.libsonnet", "\n{ a: } # private two");
    small("--verify-sources .").fails(&["data.json has changed", "invalid.libsonnet has changed"]);
}

#[test]
fn only_text_that_the_program_can_read_is_kept() {
    let project = with_private_words();
    for (flags, has_text) in [("", true), ("--small", false)] {
        project.jitsonnet(&format!("build main.jsonnet --emit obj {flags}")).exits(0);
        let object = project.bytes("main.o");
        for text in ["private comment", "private é", "private too", "x  *  2", ":   [1"] {
            assert_eq!(holds(&object, text), has_text, "{text:?} with {flags:?}");
        }
        assert!(holds(&object, "# readable"));
    }
}

#[test]
fn the_runtime_is_found_where_installs_put_it() {
    let project = Project::of("1 + 1");
    fs::create_dir_all(project.path("prefix/bin")).unwrap();
    // Another process copies it, so that no child of this one inherits it open for writing.
    project.command("cp", "").args([JITSONNET, "prefix/bin"]).prints("");
    project.link("link", "prefix/bin/jitsonnet");
    let build = || project.execute("link", "build main.jsonnet --small");
    let name = format!("{ARCH}-linux");
    build().fails(&[
        &format!("prefix/bin/runtimes/{name}"),
        "release archive",
        "JITSONNET_RUNTIMES",
    ]);
    assert!(!project.has("main"));

    for folder in ["prefix/bin/runtimes", "prefix/lib/jitsonnet/runtimes", "elsewhere"] {
        let (place, mut build) = (format!("{folder}/{name}"), build());
        build.envs((folder == "elsewhere").then_some(("JITSONNET_RUNTIMES", folder)));
        project.write(&place, "of another version");
        build.fails(&[&place, "does not belong to this version"]);
        project.write(&place, fs::read(SMALL).unwrap().split_last_chunk::<100>().unwrap().0);
        build.fails(&[&place, "release archive"]);
        project.remove(&place);
        project.link(&place, SMALL);
        build.exits(0);
        project.execute("main", "").prints("2\n");
        ["main", folder].iter().for_each(|name| project.remove(name));
    }
    project.command(SMALL, "").fails(&["holds no program"]);
}

#[test]
fn another_cpu_needs_its_own_runtime() {
    let project = Project::of("1");
    let build = |flags| project.jitsonnet(&format!("build main.jsonnet --target {OTHER} {flags}"));
    build("").fails(&["needs --small"]);
    build("--small").fails(&[&format!("needs the runtime for {OTHER}"), "release archive"]);
    project.link(OTHER, SMALL);
    let message = format!("not an executable for {OTHER}");
    build("--small").env("JITSONNET_RUNTIMES", ".").fails(&[&message]);
    project.jitsonnet("build main.jsonnet --target windows").fails(&["aarch64-linux"]);
    assert!(!project.has("main"));
}

#[test]
fn the_cache_never_mixes_the_code_of_two_cpus() {
    let project = Project::of("function(n=3) std.sum([x * x for x in std.range(1, n)])");
    let object = |flags| {
        project
            .jitsonnet(&format!("build main.jsonnet --emit obj --target {OTHER} {flags}"))
            .prints("");
        project.bytes("main.o")
    };
    let uncached = object("--no-cache");
    assert!(object("") == uncached);
    project.jitsonnet("build main.jsonnet").prints("");
    project.execute("main", "").prints("14\n");
    assert!(object("") == uncached);
}

#[test]
fn executables_select_a_part_and_report_as_json() {
    let project = Project::of("{ ports: [80, 443], broken: error 'no \"value\"' }");
    project.jitsonnet("build main.jsonnet --small -o small").exits(0);
    project.jitsonnet("build main.jsonnet -o full").exits(0);
    for name in ["small", "full"] {
        project.execute(name, "--select ports[-1]").gives(json!(443));
        let wrong = project.execute(name, "--select prots").exits(1);
        assert_mentions(&wrong.stderr, &["did you mean `ports`?"]);
        let report = project.execute(name, "--report json").exits(1).stderr;
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        let seen = ["message", "file", "line", "column"].map(|key| &report[0][key]);
        assert_eq!(json!(seen), json!(["no \"value\"", "main.jsonnet", 1, 29]));
    }
}
