//! External variables and top-level arguments.

use std::process::Command;

use serde_json::json;

use crate::support::{Expect, Project};

#[test]
fn all_eight_forms_work_in_run_and_in_an_executable() {
    let project = Project::of(
        "function(a, b, c, d) {
            ext: [std.extVar(name) for name in ['a', 'b', 'c', 'd']],
            tla: [a, b, c, d],
        }",
    );
    project.jitsonnet("build main.jsonnet").prints("");
    // Written after the build, so that they can only come from disk.
    project.write("text.txt", "line\n");
    project.write("code/value.jsonnet", "(import 'beside.libsonnet') + std.extVar('a')");
    project.write("code/beside.libsonnet", "'beside '");
    project.write("lib/sum.libsonnet", "function(xs) std.foldl(function(a, b) a + b, xs, 0)");

    let check = |start: &dyn Fn() -> Command| {
        let mut command = start();
        for kind in ["ext", "tla"] {
            command.args([&format!("--{kind}-str"), "a=x=y"]);
            command.args([&format!("--{kind}-str-file"), "b=text.txt"]);
            command.args([&format!("--{kind}-code"), "c=(import 'sum.libsonnet')([1, 2, 3])"]);
            command.args([&format!("--{kind}-code-file"), "d=code/value.jsonnet"]);
        }
        let values = json!(["x=y", "line\n", 6, "beside x=y"]);
        let expected = json!({ "ext": values, "tla": values });
        command.fails(&["couldn't open import \"sum.libsonnet\""]);
        command.env("JSONNET_PATH", "lib").gives(expected.clone());
        command.env_remove("JSONNET_PATH").args(["-J", "lib"]).gives(expected);

        let from_environment =
            "-V a -V b= --ext-code c --ext-code d=null -A a -A b= --tla-code c --tla-code d=null";
        let values = json!(["text", "", 2, null]);
        (start().args(from_environment.split(' ')).envs([("a", "text"), ("c", "1 + 1")]))
            .gives(json!({ "ext": values, "tla": values }));
    };
    check(&|| project.jitsonnet("run main.jsonnet"));
    check(&|| project.execute("main", ""));

    // Code given at run time and code that was built in can extend and call each other.
    let mut command = project.execute("main", "-V a= -V b= -V c= -V d= -A b= -A c= -A d=");
    command.args(["--tla-code", "a=((import 'main.jsonnet')(1, 2, 3, 4) { tla+: [5] }).tla"]);
    command.gives(json!({ "ext": ["", "", "", ""], "tla": [[1, 2, 3, 4, 5], "", "", ""] }));
}

#[test]
fn code_is_lazy() {
    let project = Project::of("function(unused) 1");
    let flags = ["--ext-code", "e=error 'no'", "--tla-code", "unused=error 'no'"];
    project.jitsonnet("main.jsonnet").args(flags).prints("1\n");
    project.eval("--ext-code e=error'forced'", "std.extVar('e')").fails(&["forced"]);
}

#[test]
fn the_last_of_a_name_wins() {
    let project = Project::of("std.extVar('x')");
    project.jitsonnet("main.jsonnet -V x=1 --ext-code x=2").gives(json!(2));
    project.jitsonnet("main.jsonnet --ext-code x=2 -V x=1").gives(json!("1"));
}

#[test]
fn arguments_are_ignored_unless_the_program_is_a_function() {
    Project::of("1").jitsonnet("main.jsonnet -A x=2").prints("1\n");
}

#[test]
fn mistakes_are_named() {
    let project = Project::of("std.extVar('x')");
    for (flags, parts) in [
        ("", ["Undefined external variable", "x"]),
        ("-V x", ["environment variable", "x"]),
        ("--ext-str-file x", ["--ext-str-file", "NAME=FILE"]),
        ("--ext-str-file x=gone.txt", ["couldn't open", "gone.txt"]),
        ("--ext-code x=1+", ["<extvar:x>", "expected an expression"]),
    ] {
        project.jitsonnet(&format!("main.jsonnet {flags}")).fails(&parts);
    }
    project.eval("", "function(region) 1").fails(&["region"]);
}

#[test]
fn this_file_names_the_variable_or_its_file() {
    let project = Project::new(&[
        ("main.jsonnet", "function(a, b) [std.extVar('dir/a'), std.extVar('b'), a, b]"),
        ("lib/name.libsonnet", "std.thisFile"),
    ]);
    project.jitsonnet("build main.jsonnet").prints("");
    let flags = [
        ["--ext-code", "dir/a=[std.thisFile, import 'lib/name.libsonnet']"],
        ["--ext-code-file", "b=./lib/name.libsonnet"],
        ["--tla-code", "a=local whole = std; whole.thisFile"],
        ["--tla-code-file", "b=name.libsonnet"],
        ["-J", "lib"],
    ];
    let file = "lib/name.libsonnet";
    let expected = json!([["<extvar:dir/a>", file], file, "<top-level-arg:a>", file]);
    project.jitsonnet("main.jsonnet").args(flags.concat()).gives(expected.clone());
    project.execute("main", "").args(flags.concat()).gives(expected);

    project.eval("", "std.thisFile").gives(json!(""));
    project.shell("echo std.thisFile | \"$JITSONNET\" -").gives(json!(""));
}
