//! Errors in a pipe and on a terminal.

use crate::support::{Expect, Project, assert_mentions, lacks};

#[test]
fn a_piped_trace_is_plain_and_complete() {
    let code = "local f() = error \"msg\";\nlocal g() = f();\nlocal h = g();\nh\n";
    let project = Project::new(&[("t.jsonnet", code)]);
    let expected = "RUNTIME ERROR: msg
\tt.jsonnet:1:13-24\tfunction <f>
\tt.jsonnet:2:13-16\tfunction <g>
\tt.jsonnet:3:11-14\tthunk <h>
\tt.jsonnet:4:1
";
    assert_eq!(project.jitsonnet("t.jsonnet").env("TERM", "xterm").fails(&[]), expected);
    project.jitsonnet("build t.jsonnet").prints("");
    project.remove("t.jsonnet");
    assert_eq!(project.execute("t", "").fails(&[]), expected);
}

#[test]
fn a_log_gets_the_hint_after_the_trace() {
    let stderr = Project::of("{ replicas: 1 }.replcas").jitsonnet("main.jsonnet").fails(&[]);
    let trace = "RUNTIME ERROR: Field does not exist: replcas\n\tmain.jsonnet:1:1-24\n";
    assert_eq!(stderr, format!("{trace}help: did you mean `replicas`?\n"));
    Project::of("local replicas = 1; replcas").jitsonnet("main.jsonnet").fails(&["`replicas`?"]);
    Project::of("import 'k.libsonnet'")
        .jitsonnet("-J vendor main.jsonnet")
        .fails(&["vendor/k.libsonnet"]);
}

#[test]
fn a_missing_native_names_itself_and_the_flag() {
    let project = Project::of("local n = std.native, parse = n('parseYml');\nparse('a: 1')");
    project.jitsonnet("main.jsonnet").fails(&["std.native(\"parseYml\") gave null", "--natives"]);
    project.jitsonnet("--natives tanka main.jsonnet").fails(&["did you mean `parseYaml`?"]);
    Project::of("std.map(std.native('trim'), ['a'])")
        .jitsonnet("main.jsonnet")
        .fails(&["trim", "--natives"]);
    let stderr =
        Project::of("if std.native('f') == null then 1()").jitsonnet("main.jsonnet").fails(&[]);
    assert!(!stderr.contains("--natives"), "{stderr}");
}

#[test]
fn a_mix_up_of_variables_and_arguments_names_the_right_flag() {
    for (code, flags, advice) in [
        ("std.extVar('env')", "-A env=x", "use --ext-str (-V)"),
        ("std.extVar('env')", "--tla-code env=1", "use --ext-code"),
        ("function() std.extVar('env')", "-A env=x", "use --ext-str (-V)"),
        ("function(env) env", "-V env=x", "use --tla-str (-A)"),
        ("function(a, env) env", "-A a=1 --ext-code-file env=main.jsonnet", "use --tla-code-file"),
        ("function(region) region", "-A regoin=x", "did you mean `region`?"),
    ] {
        Project::of(code).jitsonnet(&format!("{flags} main.jsonnet")).fails(&[advice]);
    }
    let stderr =
        Project::of("function(env=1) error 'no'").jitsonnet("-V env=x main.jsonnet").fails(&[]);
    assert!(!stderr.contains("help"), "{stderr}");
}

#[test]
fn a_syntax_error_marks_its_place() {
    Project::of("{\n  a: 1\n  b: 2,\n}")
        .jitsonnet("main.jsonnet")
        .fails(&["main.jsonnet:3:3: expected `}` or `,`, found `b`", "3 |   b: 2,\n  |   ^\n"]);
}

#[test]
fn a_terminal_gets_the_line_and_a_suggestion() {
    if lacks("script") {
        return;
    }
    for (code, help) in [
        ("{ replicas: 1 }.replcas", "did you mean `replicas`?"),
        ("local replicas = 1; replcas", "did you mean `replicas`?"),
        ("local f(replicas) = 1; f(replcas=2)", "did you mean `replicas`?"),
        ("std.lenght([])", "did you mean `length`?"),
        ("import 'k.libsonnet'", "looked for\r\n  k.libsonnet\r\n  vendor/k.libsonnet\r\n"),
    ] {
        let project = Project::of(code);
        let shown = project.on_terminal("-J vendor main.jsonnet").env("NO_COLOR", "1").exits(1);
        assert_mentions(&shown.stdout, &[&format!("1 | {code}"), "^^^", help]);
    }
}

#[test]
fn colour_can_be_turned_off() {
    if lacks("script") {
        return;
    }
    let project = Project::of("error 'broken'");
    for (name, value, has_colour) in
        [("NO_COLOR", "", true), ("NO_COLOR", "1", false), ("TERM", "dumb", false)]
    {
        let shown = project.on_terminal("main.jsonnet").env(name, value).exits(1).stdout;
        assert_eq!(shown.contains('\x1b'), has_colour, "{name}={value}: {shown}");
    }
}
