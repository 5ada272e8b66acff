//! `--profile`.

use crate::support::{Expect, Project, assert_mentions};

/// Runs for long enough to be sampled many times.
const SLOW: &str = "local fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2);
{ slow: 1 + fib(31) }";

#[test]
fn folded_stacks_name_functions_fields_and_lines() {
    let project = Project::of(SLOW);
    let printed = project.jitsonnet("main.jsonnet --profile out.folded").exits(0);
    assert_eq!(printed.stdout, "{\n   \"slow\": 1346270\n}\n");
    assert_mentions(&printed.stderr, &["Self time", "function <fib> main.jsonnet:1"]);
    let folded = project.read("out.folded");
    assert_mentions(&folded, &["field <slow> main.jsonnet:2;function <fib> main.jsonnet:1"]);
    for line in folded.lines() {
        assert!(line.rsplit(' ').next().unwrap().parse::<u64>().is_ok(), "{line}");
    }
}

#[test]
fn an_svg_is_a_flame_graph() {
    let project = Project::of(SLOW);
    project.jitsonnet("main.jsonnet --profile out.svg").exits(0);
    assert_mentions(&project.read("out.svg"), &["<svg", "fib main.jsonnet:1", "</svg>"]);
}

#[test]
fn a_short_or_failed_run_still_has_one() {
    let project = Project::new(&[]);
    project.eval("--profile short.svg", "1").exits(0);
    project.eval("--profile failed.svg", "error 'broken'").fails(&["broken"]);
    assert_eq!(project.files(""), ["failed.svg", "short.svg"]);
    assert_mentions(&project.eval("--profile gone/out", "1").exits(1).stderr, &["gone/out"]);
}

#[test]
fn a_loop_that_calls_nothing_is_seen() {
    let project =
        Project::of("local down(n) = if n == 0 then 0 else down(n - 1) tailstrict;\ndown(1e8)");
    project.jitsonnet("main.jsonnet --profile out.folded").exits(0);
    assert_mentions(&project.read("out.folded"), &["function <down> main.jsonnet:1"]);
}
