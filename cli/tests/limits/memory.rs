//! `--max-memory`.

use super::*;

#[test]
fn live_data_meets_the_limit() {
    for source in [
        "std.length(std.range(1, 1e7))",
        "std.length(std.repeat('x', 1e7))",
        "std.length([{ a: i } for i in std.range(1, 2e5)])",
        "local f(list) = f([list]) tailstrict; f(null)",
        "local f(text) = f(text + 'x') tailstrict; f('')",
        "local f(object) = f(object + { a: 1 }) tailstrict; f({})",
        "std.foldl(function(array, _) array + array, std.range(1, 70), [1])",
    ] {
        Project::new(source).run(SMALL_HEAP).stops_at(MEMORY);
    }
}

#[test]
fn text_that_is_being_written_meets_the_limit() {
    let shared = "std.foldl(function(half, _) [half, half], std.range(1, 60), 'x')";
    for function in ["id", "toString", "manifestYamlDoc", "deepJoin", "flattenDeepArray"] {
        Project::new(&format!("std.{function}({shared})")).run(SMALL_HEAP).stops_at(MEMORY);
    }
}

#[test]
fn an_executable_takes_the_limit() {
    let project = Project::new("std.length(std.range(1, 1e6))");
    project.built(&[]).gives(1_000_000);
    project.built(SMALL_HEAP).stops_at(MEMORY);
}

#[track_caller]
fn fits(source: &str, value: impl ToString + Copy) {
    let project = Project::new(source);
    project.run(SMALL_HEAP).gives(value);
    project.run(&[SMALL_HEAP, &["--no-optimise"]].concat()).gives(value);
}

#[test]
fn garbage_is_freed() {
    let sum = |term| format!("std.foldl(function(n, i) n + {term}, std.range(1, 1e4), 0)");
    fits(&sum("std.length(std.range(1, 1000))"), 10_000_000);
    fits(&sum("std.length(std.repeat('x', 20000))"), 200_000_000);
    fits(&sum("std.length({ [k + '']: i for k in std.range(1, 20) })"), 200_000);
}

#[test]
fn cycles_are_freed() {
    fits(
        "local f(n, total) =
           local node = { me: self, again: node, one: 1 };
           if n == 0 then total else f(n - 1, total + node.me.again.one) tailstrict;
         f(3e5, 0)",
        300_000,
    );
}

#[test]
fn a_queue_forgets_what_left_it() {
    fits(
        "local f(n, queue) =
           if n == 0 then std.length(queue) else f(n - 1, queue[1:] + [n]) tailstrict;
         f(1e6, std.range(1, 100))",
        100,
    );
}

#[test]
fn tailstrict_loops_take_constant_space() {
    fits("local f(n, a) = if n == 0 then a else f(n - 1, a + 2) tailstrict; f(1e6, 0)", 2e6);
    fits("local f(n, a=7) = if n == 0 then a else f(n=n - 1) tailstrict; f(1e6)", 7);
    fits("{ f(n): if n == 0 then 7 else self.f(n - 1) tailstrict }.f(1e6)", 7);
}

#[test]
fn mutual_tailstrict_loops_take_constant_space() {
    fits(
        "local even(n) = if n == 0 then true else odd(n - 1) tailstrict,
               odd(n) = if n == 0 then false else even(n - 1) tailstrict;
         even(1e6)",
        true,
    );
    fits(
        "local even(n) = n == 0 || odd(n - 1) tailstrict,
               odd(n) = n != 0 && even(n - 1) tailstrict;
         odd(1e6)",
        false,
    );
}

#[test]
fn a_higher_limit_on_address_space_never_fails_a_run() {
    let project = Project::new("std.length(std.toString([{ a: i } for i in std.range(1, 1e5)]))");
    let works = |megabytes: usize| {
        let script =
            format!("ulimit -v {} && exec \"$0\" --no-cache main.jsonnet", megabytes << 10);
        let mut command = Command::new("sh");
        let output = command.args(["-c", &script, JITSONNET]).current_dir(&project.folder).output();
        output.unwrap().status.success()
    };
    let mut limits = (40..700).step_by(7).chain([1100, 1300, 1500]);
    let least = limits.find(|&limit| works(limit)).unwrap();
    assert!(least < 200, "it needed {least} MiB");
    assert_eq!(limits.find(|&limit| !works(limit)), None);
}
