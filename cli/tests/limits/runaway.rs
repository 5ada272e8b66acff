//! Programs that would run on: cycles, recursion whose steps grow, and `--timeout`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::*;

const CYCLE: &str = "A value needs itself";
const TIMEOUT: &str = "the evaluation took longer than the --timeout limit of 200ms";

impl Outcome {
    #[track_caller]
    fn hints(&self, hint: &str) {
        self.expect(1, String::from_utf8_lossy(&self.output.stderr).contains(hint), hint);
    }
}

#[test]
fn a_cycle_is_named_with_its_members() {
    for (source, members) in [
        (
            "local a = b + 1,\nb = a + 1; a",
            &["thunk <a> main.jsonnet:1", "thunk <b> main.jsonnet:2"][..],
        ),
        ("{ low: self.high, high: 1 } + { high: super.low }", &["field <low>", "field <high>"]),
        ("{ local x = self.a + 1, a: x + 1 }", &["field <a>", "thunk <x>"]),
        ("{ a: 1 } + { a+: self.a }", &["field <a>"]),
        ("local f(o) = o.a + 1; { a: f(self) }", &["field <a>"]),
        ("{ a: std.toString(self) }", &["field <a>"]),
        ("{ assert self.a == 1, a: self.b, b: self.a }", &["field <a>", "field <b>"]),
        ("local a = std.makeArray(1, function(i) a[i]); a", &["element of std.makeArray"]),
        (
            "local port(p) = { assert p > 0, p: p }; { a: port(self.b).p, b: self.a + 1 }",
            &["field <a>", "field <b>"],
        ),
        ("import 'main.jsonnet'", &["next:\n  main.jsonnet:1"]),
    ] {
        let project = Project::new(source);
        for outcome in [project.run(&[]), project.run(&["--no-optimise"]), project.built(&[])] {
            outcome.stops_at(CYCLE);
            members.iter().for_each(|member| outcome.hints(member));
            // The trace has one lap, so none of it is cropped.
            outcome.expect(
                1,
                !outcome.output.stderr.windows(4).any(|text| text == b"\t..."),
                "one lap",
            );
        }
    }
}

#[test]
fn a_long_cycle_is_named_too() {
    let fields = join(5_000, ",", |n| format!("f{n}: self.f{} + 1", (n + 1) % 5_000));
    run(&format!("{{ {fields} }}.f0")).stops_at(CYCLE);
}

#[test]
fn a_value_may_be_entered_again_through_asserts() {
    run("local o = { assert x == 1, a: 1 }, x = o.a; x").gives(1);
    run("local parts = [{ assert total == 300, n: 1 } for _ in std.range(1, 300)],
               total = std.sum([part.n for part in parts]) + 0;
         total")
    .gives(300);
}

#[test]
fn one_field_of_many_objects_is_no_cycle() {
    run("local node(n) = { depth: if n == 5000 then 0 else 1 + node(n + 1).depth }; node(0).depth")
        .gives(5000);
    run("std.foldl(function(o, _) o { n: super.n + 1 }, std.range(1, 5000), { n: 0 }).n")
        .gives(5000);
}

fn building(end: &str, step: &str) -> String {
    format!("local f(o) = if {end} then o.n else f({step}); f({{ n: 0 }})")
}

#[test]
fn endless_recursion_that_builds_an_object_ends_with_the_frame_error() {
    for step in [
        "o { n: super.n + 1 }",
        "o { n+: 1 }",
        "o { n+: self.one, one: 1 }",
        "std.mergePatch(o, { n: o.n + 1, ['k' + o.n]: 1 })",
    ] {
        let outcome = run(&building("o.n < 0", step));
        outcome.stops_at(STACK);
        outcome.hints("function <f> main.jsonnet:1 is on the stack");
    }
}

#[test]
fn deep_recursion_that_ends_still_does() {
    run(&building("o.n == 7000", "o { n: super.n + 1 }")).gives(7000);
    run(&building("o.n == 7000", "o { n+: 1 }")).gives(7000);
    run("local f(o, n) = if o.n == 20000 then n else f(o { n: n + 1 }, n + 1);
         f({ assert self.n >= 0, n: 0 }, 0)")
    .gives(20_000);
    // These hold more than a recursion that builds an object may.
    run("local f(n) = local row = std.range(0, n); if row[n] == 15000 then 0 else f(n + 1) + row[0]; f(0)").gives(0);
    run("local f(n) = if n == 0 then 0 else local a = std.range(1, 1000); a[0] + f(n - 1) - a[0]; f(1.2e5)").gives(0);
}

#[test]
fn values_that_share_their_parts_compare_each_part_once() {
    run("local doubled() = std.foldl(function(half, _) [half, { half: half }], std.range(1, 99), 1);
         doubled() == doubled()")
    .gives(true);
}

#[test]
fn a_slow_recursion_says_which_call_keeps_recurring() {
    let walk = |call: &str| {
        format!(
            "local next(n, seen) = walk(n + 1, seen + ['node' + n]) tailstrict,\nwalk(n, seen) = if std.member(seen, 'node' + n) then n else {call}; walk(0, [])"
        )
    };
    let start = |call| {
        let mut command = Command::new(JITSONNET);
        command.args(["--no-cache", "--timeout", "2m", "-e", &walk(call)]);
        command.stderr(Stdio::piped()).spawn().unwrap()
    };
    let children = [
        ("walk(n + 1, seen + ['node' + n])", "function <walk> <cmdline>:2 is on the stack"),
        (
            "walk(n + 1, seen + ['node' + n]) tailstrict",
            "function <walk> <cmdline>:2 has been called",
        ),
        ("next(n, seen) tailstrict", "times in a row"),
    ];
    for (mut child, symptom) in children.map(|(call, symptom)| (start(call), symptom)) {
        let notice = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(
            notice.starts_with("NOTE: still running: ") && notice.contains(symptom),
            "{notice}"
        );
    }
}

#[test]
fn a_timeout_ends_every_kind_of_loop() {
    for source in [
        "local f(n) = f(n + 1) tailstrict; f(0)",
        "local f() = g() tailstrict, g() = f() tailstrict; f()",
        "local r = std.range(1, 1e4); [0 for a in r for b in r for c in r if false]",
        "local f(n) = if n == 0 then 1 else f(n - 1) + f(n - 1); f(100)",
        "local r = std.range(1, 1e5), rest = [r[i:] for i in r]; rest == rest",
    ] {
        let project = Project::new(source);
        for outcome in [project.run(&["--timeout", "0.2"]), project.built(&["--timeout=200ms"])] {
            outcome.stops_at(TIMEOUT);
        }
    }
    Project::new("1").run(&["--timeout", "1h"]).gives(1);
}

#[test]
fn a_timeout_ends_a_read_that_never_returns() {
    let project = Project::new("importstr 'pipe'");
    assert!(
        Command::new("mkfifo").arg(project.folder.path().join("pipe")).status().unwrap().success()
    );
    project.run(&["--timeout", "200ms"]).stops_at(TIMEOUT);
}

#[test]
fn a_bad_timeout_is_refused() {
    for value in ["0", "-1", "soon", "1e400", "5d", "nan", ""] {
        Project::new("1").run(&["--timeout", value]).stops_at("a number above zero");
    }
}
