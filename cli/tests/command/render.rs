//! `render`: many entry files, each to its own output.

use crate::support::{Expect, Project, assert_mentions};

fn project() -> Project {
    Project::new(&[
        ("lib/shared.libsonnet", "{ level: std.extVar('level') }"),
        ("src/a.jsonnet", "(import 'shared.libsonnet') { file: std.thisFile }"),
        ("src/deep/rules.yaml.jsonnet", "{ one: [1], two: 0.1 }"),
        ("src/part.libsonnet", "error 'no entry file'"),
        ("src/vendor/example.jsonnet", "error 'not ours'"),
        ("src/.#a.jsonnet", "an editor's lock"),
    ])
}

const FLAGS: &str = "-J lib -V level=3";

#[test]
fn each_output_is_what_run_prints() {
    let project = project();
    for (flags, outputs) in [
        ("", ["a.json", "deep/rules.yaml.json"]),
        ("-f yaml", ["a.yaml", "deep/rules.yaml"]),
        ("--extension .out --no-trailing-newline", ["a.out", "deep/rules.yaml.out"]),
    ] {
        project.jitsonnet(&format!("render out src --base src {FLAGS} {flags}")).prints("");
        let flags = flags.trim_start_matches("--extension .out");
        let run = |entry| {
            project.jitsonnet(&format!("run src/{entry}.jsonnet {FLAGS} {flags}")).succeeds()
        };
        let expected =
            outputs.map(str::to_owned).into_iter().zip(["a", "deep/rules.yaml"].map(run));
        assert_eq!(project.texts("out"), expected.collect());
        project.remove("out");
    }
}

#[test]
fn a_shared_library_is_compiled_once_and_its_values_are_not_shared() {
    let project = Project::new(&[
        ("lib.libsonnet", "std.trace('read', 1)"),
        ("a.jsonnet", "import 'lib.libsonnet'"),
        ("b.jsonnet", "import 'lib.libsonnet'"),
    ]);
    let traces = project.jitsonnet("render out a.jsonnet b.jsonnet a.jsonnet").exits(0).stderr;
    assert_eq!(traces, "TRACE: lib.libsonnet:1 read\n".repeat(2));
    let timings = project.jitsonnet("run a.jsonnet --timings").exits(0).stderr;
    assert_mentions(&timings, &["0 compiled"]);
}

#[test]
fn fields_and_objects_can_have_a_file_each() {
    let project = project();
    project.jitsonnet("render out src/deep -m -f yaml").prints("");
    assert_eq!(project.files("out"), ["out/src/deep/one.yaml", "out/src/deep/two.yaml"]);
    project.write("src/deep/more.jsonnet", "{ one: 1 }");
    project.jitsonnet("render out src/deep -m").fails(&[
        "more.jsonnet",
        "rules.yaml.jsonnet",
        "\"one\"",
    ]);
    project.write("src/deep/more.jsonnet", "{ '../../../x': 1 }");
    project.jitsonnet("render out src/deep -m").fails(&["`..`"]);

    project.write("app.jsonnet", "[{ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'p' } }]");
    project.jitsonnet("render flat app.jsonnet --flatten -m -f yaml").prints("");
    assert_eq!(project.files("flat"), ["flat/app/v1.Pod-default.p.yaml"]);
}

#[test]
fn a_list_names_the_entry_files() {
    let project = project();
    project.write("list", "src/a.jsonnet\r\n\r\n");
    project.jitsonnet(&format!("render out --files-from list {FLAGS}")).prints("");
    assert_eq!(project.files("out"), ["out/src/a.json"]);
    let piped = "find src/deep -type f -print0 | \"$JITSONNET\" render out --files-from - --list";
    project.shell(piped).prints("src/deep/rules.yaml.jsonnet\n");
    project.jitsonnet("render out missing.jsonnet").fails(&["missing.jsonnet"]);
    project.jitsonnet("render out src --base lib").fails(&["not within", "--base"]);
}

#[test]
fn checking_and_pruning_cover_the_whole_folder() {
    let project = project();
    let render = |flags| project.jitsonnet(&format!("render out src --prune {FLAGS} {flags}"));
    render("").prints("");
    render("--check").prints("");
    assert_mentions(&render("--check -V level=4").exits(3).stdout, &["+   \"level\": \"4\""]);

    // The outputs of entry files that are passed over are not stale.
    project.write("changed", "lib/shared.libsonnet\n");
    render("--changed changed").prints("");
    project.remove("src/deep");
    assert_mentions(&render("--check").exits(3).stdout, &["--- out/src/deep/rules.yaml.json"]);
    assert_mentions(&render("--changed changed").exits(0).stderr, &["rules.yaml.json"]);
    assert_eq!(project.files("out"), ["out/src/a.json"]);
    render("-m --shard 1/2").fails(&["--prune with -m"]);
}

#[test]
fn sources_are_neither_overwritten_nor_pruned() {
    let project = Project::new(&[("data.json", "1"), ("data.jsonnet", "(import 'data.json') + 1")]);
    project.jitsonnet("render . data.jsonnet").fails(&["data.json"]);
    project.write("other.jsonnet", "2");
    project.jitsonnet("render . other.jsonnet --prune").fails(&["--prune refuses"]);
    assert_eq!(project.read("data.json"), "1");
}

#[test]
fn a_failure_changes_no_file() {
    let project = project();
    project.write("src/broken.jsonnet", "{ a: ");
    let parts = ["In src/a.jsonnet:", "In src/broken.jsonnet:", "2 of 3 entry files failed"];
    project.jitsonnet("render out src").fails(&parts);
    assert!(!project.has("out"));
}
