//! `jitsonnet run` as a replacement for the `jsonnet` command.

use std::fs::File;

use serde_json::json;

use crate::support::{Expect, JITSONNET, Project};

#[test]
fn the_subcommand_is_optional() {
    let project = Project::of("{ a: [0.1] }");
    let expected = "{\n   \"a\": [\n      0.10000000000000001\n   ]\n}\n";
    project.jitsonnet("run main.jsonnet").prints(expected);
    project.jitsonnet("main.jsonnet").prints(expected);
}

#[test]
fn a_link_named_jsonnet_has_no_subcommands() {
    let project = Project::new(&[("build", "'a file'"), ("f.jsonnet", "function() 1")]);
    project.link("bin/jsonnet", JITSONNET);
    project.execute("bin/jsonnet", "build").gives(json!("a file"));
    // Tanka probes like this.
    project.execute("bin/jsonnet", "-e std.isFunction(import'f.jsonnet')").prints("true\n");
    project.execute("bin/jsonnet", "").fails(&["Usage: jsonnet"]);
}

#[test]
fn code_comes_from_an_argument_or_standard_input() {
    let project = Project::new(&[("one.libsonnet", "1"), ("in", "(import 'one.libsonnet') + 1")]);
    project.eval("run", "import 'one.libsonnet'").prints("1\n");
    project.jitsonnet("1+2 --exec").prints("3\n");
    for arguments in ["-", "run -", "/dev/stdin -J ."] {
        project.jitsonnet(arguments).stdin(File::open(project.path("in")).unwrap()).prints("2\n");
    }
    project.jitsonnet("-").fails(&["<stdin>:1:1"]);
}

#[test]
fn flags_may_be_joined_follow_the_file_or_end() {
    let project = Project::new(&[("-dash.jsonnet", "1"), ("lib/a.libsonnet", "'a'")]);
    project.jitsonnet("-Se 'x'").prints("x\n");
    project.jitsonnet("-Jlib -Vx=b -Se (import'a.libsonnet')+std.extVar('x')").prints("ab\n");
    project.jitsonnet("lib/a.libsonnet -S").prints("a\n");
    project.jitsonnet("-S -S -s 5 -s 500 lib/a.libsonnet").prints("a\n");
    project.jitsonnet("-- -dash.jsonnet").prints("1\n");
    project.jitsonnet("-e -- -1").prints("-1\n");
}

#[test]
fn imports_are_sought_in_order() {
    let project = Project::new(&[("src/main.jsonnet", "import 'x.libsonnet'")]);
    let places = ["src", "last", "first", "left", "right"];
    for place in places {
        project.write(&format!("{place}/x.libsonnet"), format!("'{place}'"));
    }
    let mut command = project.jitsonnet("-J first --jpath last src/main.jsonnet");
    command.env("JSONNET_PATH", "left:right");
    for place in places {
        command.gives(json!(place));
        project.remove(&format!("{place}/x.libsonnet"));
    }
    command.fails(&["couldn't open import \"x.libsonnet\""]);
}

/// Bazel's inputs are links, and its home folder may be missing.
#[test]
fn imports_start_beside_a_link_and_not_its_target() {
    let project = Project::new(&[
        ("store/main.jsonnet", "{ 'a.json': import 'x.libsonnet' }"),
        ("store/x.libsonnet", "0"),
        ("sandbox/x.libsonnet", "1"),
    ]);
    project.link("sandbox/main.jsonnet", "../store/main.jsonnet");
    project.jitsonnet("-o list sandbox/main.jsonnet -m out -c").env_clear().prints("");
    assert_eq!(project.read("list"), "out/a.json\n");
    assert_eq!(project.read("out/a.json"), "1\n");
}

#[test]
fn output_takes_each_form_of_jsonnet() {
    let project = Project::new(&[]);
    project.eval("-y", "[1, 'a']").prints("---\n1\n---\n\"a\"\n...\n");
    project.eval("-y", "[]").prints("");
    project.eval("--no-trailing-newline", "1").prints("1");
    project.eval("-S -m .", "{ b: 'x', a: 'y', hidden:: 1 }").prints("./a\n./b\n");
    assert_eq!(project.read("b"), "x\n");
    project.eval("-S", "1").fails(&["expected string result"]);
    project.eval("-y", "{}").fails(&["array"]);
    project.eval("-m .", "[]").fails(&["object"]);
}

#[test]
fn usage_errors_exit_1() {
    let project = Project::of("1");
    for arguments in [
        "",
        "run",
        "build",
        "deps",
        "cache",
        "cache unknown",
        "completions unknown",
        "main.jsonnet --unknown",
        "main.jsonnet main.jsonnet",
        "main.jsonnet -J",
        "main.jsonnet -s 0",
        "main.jsonnet -t many",
        "main.jsonnet -y --no-trailing-newline",
        "main.jsonnet -S -f yaml",
        "build main.jsonnet --emit unknown",
        "gone.jsonnet",
        ".",
    ] {
        assert_ne!(project.jitsonnet(arguments).fails(&[]), "", "{arguments}");
    }
}

#[test]
fn max_stack_bounds_recursion() {
    let project = Project::of("local f(n) = if n == 0 then 0 else 1 + f(n - 1); f");
    let too_deep = ["RUNTIME ERROR: max stack frames exceeded."];
    project.jitsonnet("main.jsonnet --tla-code n=20000").prints("20000\n");
    project.jitsonnet("main.jsonnet --tla-code n=90 -s 100").prints("90\n");
    project.jitsonnet("main.jsonnet --tla-code n=1000 -s 100").fails(&too_deep);
    project.jitsonnet("main.jsonnet --tla-code n=300000 --max-stack 400000").prints("300000\n");
    project.jitsonnet("main.jsonnet --tla-code n=-1").fails(&too_deep);
    project.eval("", "{ a: $ }").fails(&too_deep);
}

#[test]
fn max_trace_crops_the_middle() {
    let project = Project::of("local f(n) = if n == 0 then error 'x' else 1 + f(n - 1); f(50)");
    for (flags, frames, gaps) in [("-t 4", 4, 1), ("", 20, 1), ("--max-trace 0", 52, 0)] {
        let trace = project.jitsonnet(&format!("main.jsonnet {flags}")).fails(&[]);
        assert_eq!(trace.matches("\tmain.jsonnet:").count(), frames, "{trace}");
        assert_eq!(trace.matches("\t...\n").count(), gaps, "{trace}");
    }
}

#[test]
fn timings_name_every_stage() {
    let project = Project::of("1");
    for (arguments, stdout) in [("run", "1\n"), ("build --emit obj", "")] {
        let printed = project.jitsonnet(&format!("{arguments} main.jsonnet --timings")).exits(0);
        assert_eq!(printed.stdout, stdout);
        let rows: Vec<_> = printed.stderr.lines().flat_map(|line| line.split(' ').next()).collect();
        assert_eq!(rows.join(" "), "read parse lower compile link evaluate output files: shapes:");
    }
}
