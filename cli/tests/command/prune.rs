//! `--prune`, which must never cost anyone a file of their own.

use crate::support::{Expect, Project, assert_mentions};

const PRUNE: &str = "main.jsonnet -m out -f yaml --prune";

fn mentioned(stderr: &str) -> Vec<&str> {
    stderr.lines().filter_map(|line| line.strip_prefix("warning: ")?.split(' ').next()).collect()
}

#[test]
fn only_visible_leftovers_of_a_written_kind_go() {
    let project = Project::of("{ a: 1 }");
    let stale = ["out/old.yaml", "out/sub/old.yaml"];
    let kept = [
        "beside.yaml",
        "elsewhere/b.yaml",
        "out/.git/c.yaml",
        "out/.hidden.yaml",
        "out/README.md",
        "out/other.json",
        "out/other.yml",
    ];
    stale.iter().chain(&kept).for_each(|name| project.write(name, "old\n"));
    project.link("out/folder", "../elsewhere");
    project.link("out/link.yaml", "../beside.yaml");

    let printed = project.jitsonnet(PRUNE).exits(0);
    assert_eq!(printed.stdout, "out/a.yaml\n");
    assert!(printed.stderr.starts_with("pruned out/old.yaml\npruned out/sub/old.yaml\n"));
    assert_eq!(mentioned(&printed.stderr), ["out/other.json", "out/other.yml"]);
    assert!(!stale.iter().any(|name| project.has(name)));
    for name in kept.iter().chain(&["out/folder", "out/link.yaml", "out/a.yaml"]) {
        assert!(project.has(name), "{name}");
    }
}

#[test]
fn with_check_leftovers_are_only_reported() {
    let project = Project::new(&[
        ("main.jsonnet", "{ a: 1 }"),
        ("out/a.yaml", "1\n"),
        ("out/old.yaml", "2\n"),
    ]);
    project.jitsonnet("main.jsonnet -m out -f yaml --check").prints("");
    let printed = project.jitsonnet(PRUNE).arg("--check").exits(3);
    assert_mentions(&printed.stdout, &["--- out/old.yaml\n", "\n-2\n"]);
    assert_eq!(printed.stderr, "would prune out/old.yaml\n");
    assert!(project.has("out/old.yaml"));
}

#[test]
fn nothing_goes_after_a_failure_or_an_empty_result() {
    for (code, message) in [
        ("{ a: error 'broken' }", "broken"),
        ("{ a: 1, 'no-folder/b': 2 }", "no-folder"),
        ("{ hidden:: 1 }", "no files"),
    ] {
        let project = Project::new(&[("main.jsonnet", code), ("out/old.yaml", "")]);
        project.jitsonnet(PRUNE).fails(&[message]);
        assert_eq!(project.files("out"), ["out/old.yaml"]);
    }
}

#[test]
fn a_folder_that_holds_more_than_output_is_refused() {
    let project = Project::new(&[("out/values.json", "1"), ("out/lib/x.json", "1")]);
    let before = project.snapshot("");
    for (flags, value, reason) in [
        ("-m .", "1", "working folder"),
        ("-m ..", "1", "working folder"),
        ("-m out", "import 'out/values.json'", "input"),
        ("-m out", "importstr 'out/values.json'", "input"),
        ("-m out --ext-code-file x=out/values.json", "std.extVar('x')", "input"),
        ("-m out -J out/lib", "1", "search path"),
        ("", "1", "-m"),
    ] {
        let code = format!("{{ 'a.json': {value} }}");
        project.eval(&format!("--prune {flags}"), &code).fails(&["--prune", reason]);
        assert_eq!(project.snapshot(""), before);
    }
}

#[test]
fn a_file_named_on_the_command_line_is_an_input_even_if_unread() {
    let project = Project::new(&[("out/values.json", "1")]);
    for flag in ["--ext-code-file", "--ext-str-file", "--tla-code-file", "--tla-str-file"] {
        let flags = format!("-m out --prune {flag} x=out/values.json");
        project.eval(&flags, "function(x=0) { 'a.json': 1 }").fails(&["--prune", "input"]);
    }
}

#[test]
fn an_import_is_an_input_even_if_this_run_does_not_force_it() {
    let project = Project::new(&[
        (
            "main.jsonnet",
            "function(env) { 'a.json': if env == 'prod' then import 'out/prod.json' }",
        ),
        ("out/prod.json", "1"),
    ]);
    let flags = "-m out --prune -A env=dev";
    project.jitsonnet("build main.jsonnet").prints("");
    project.execute("main", flags).fails(&["--prune", "out/prod.json"]);
    project.jitsonnet(&format!("main.jsonnet {flags}")).fails(&["--prune", "out/prod.json"]);
}

#[test]
fn an_input_is_safe_however_it_is_given() {
    let project = Project::new(&[
        ("main.jsonnet", "function(x=0) { 'a.json': 1 }"),
        ("out/in.json", "{ 'a.json': 1 }"),
        ("empty.jsonnet", "{}"),
        ("via.libsonnet", "importstr 'out/in.json'"),
        ("std.jsonnet", "{ unused:: import 'via.libsonnet' }"),
    ]);
    project.link("link", "out/in.json");
    std::fs::hard_link(project.path("out/in.json"), project.path("hard")).unwrap();
    project.jitsonnet("build main.jsonnet").prints("");
    project.jitsonnet("build main.jsonnet --std std.jsonnet -o custom").prints("");
    let for_both = [
        "< out/in.json",
        "--ext-str-file x=link",
        "--ext-str-file x=hard",
        "--ext-str-file x=/dev/fd/3 3< out/in.json",
        "--ext-str-file x=out/in.json -V x=overridden",
        "--ext-code-file x=via.libsonnet",
        "--tla-code-file x=via.libsonnet",
        "--ext-code 'x=import \"via.libsonnet\"'",
    ];
    let for_run = [
        "- < out/in.json",
        "/dev/stdin < out/in.json",
        "link",
        "main.jsonnet --std out/in.json",
        "main.jsonnet --std std.jsonnet",
        "main.jsonnet --std out/in.json --std empty.jsonnet",
        "main.jsonnet --std std.jsonnet --std empty.jsonnet",
        "-e 'local unused = import \"link\"; { \"a.json\": 1 }'",
        "-e '{ \"a.json\": if false then importbin \"link\" }'",
    ];
    let programs = ["./main", "\"$JITSONNET\" main.jsonnet"];
    let lines =
        programs.iter().flat_map(|program| for_both.map(|rest| format!("{program} {rest}")));
    let lines = lines.chain(for_run.map(|rest| format!("\"$JITSONNET\" {rest}")));
    for line in lines.chain(["./custom".to_owned()]) {
        project.shell(&format!("{line} -m out --prune")).fails(&["--prune", "input"]);
        assert_eq!(project.files("out"), ["out/in.json"]);
    }
    project.shell("mv main out/main.json; out/main.json -m out --prune").fails(&["main.json"]);
}

#[test]
fn the_sources_under_an_overridden_folder_are_inputs() {
    let code = "{ 'a.json': 1 }";
    let project = Project::new(&[("main.json", code), ("out/main.json", code)]);
    project.jitsonnet("build main.json").prints("");
    let flags = "--verify-sources out --verify-sources . -m out --prune";
    project.execute("main", flags).fails(&["--prune", "out/main.json"]);
}

#[test]
fn what_the_run_writes_besides_its_files_is_no_leftover() {
    let project = Project::new(&[("main.jsonnet", "{ 'a.json': 1 }"), ("out/profile.json", "")]);
    let flags = "-m out --prune --profile out/profile.json > out/list.json 2> out/log.json";
    project.shell(&format!("\"$JITSONNET\" main.jsonnet {flags}")).prints("");
    assert_eq!(project.read("out/list.json"), "out/a.json\n");
    assert!(!project.read("out/log.json").contains("pruned"));
}

#[test]
fn likely_leftovers_that_stay_are_mentioned() {
    let project = Project::of("{ 'a.conf': 1, plain: 2, '.env': 3 }");
    let likely = ["out/.jitsonnet-a.tmp", "out/.old", "out/b.conf", "out/bare", "out/sub/c.json"];
    likely
        .iter()
        .chain(&["out/README.md", "out/.git/d.json"])
        .for_each(|name| project.write(name, ""));
    for flags in ["", "--check"] {
        let printed = project.jitsonnet(&format!("main.jsonnet -m out --prune {flags}")).exits(0);
        assert_eq!(mentioned(&printed.stderr), likely);
        assert!(likely.iter().all(|name| project.has(name)));
    }
}
