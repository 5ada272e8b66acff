//! Programs that are merely large, and must work.

use super::*;

#[test]
fn unused_fields_of_two_wide_objects() {
    let wide = |letter| join(50_000, ",", |n| format!("{letter}{n}:: 0"));
    let source = format!("({{ {} }} + {{ {}, a: 1 }}).a", wide('j'), wide('k'));
    Project::new(&source).run(&["--unused"]).gives(1);
}

/// `x` is 1, which the compiler cannot know. It treats the top level, a function and a
/// recursive function differently, so `body` is tried in each.
#[track_caller]
fn works(body: &str, value: impl ToString + Copy) {
    run(&format!("local x = std.length([0]); {body}")).gives(value);
    run(&format!("local f(x) = {body}; f(1)")).gives(value);
    let recursive = format!("local f(x) = if x < 1 then f(x + 1) else {body}; f(0)");
    Project::new(&recursive).built(&[]).gives(value);
}

#[test]
fn chained_locals() {
    let locals = join(5000, "\n", |n| format!("local v{} = v{n} + x;", n + 1));
    works(&format!("local v0 = x; {locals} v5000"), 5001);
}

#[test]
fn chained_locals_of_arithmetic() {
    let locals = join(5000, "\n", |n| format!("local v{} = v{n} + 2;", n + 1));
    works(&format!("local v0 = x; {locals} v5000"), 10_001);
}

#[test]
fn chained_functions() {
    let locals = join(5000, "\n", |n| format!("local f{}(a) = f{n}(a) + 1;", n + 1));
    works(&format!("local f0(a) = a; {locals} f5000(x)"), 5001);
}

#[test]
fn sums() {
    works(&vec!["x"; 5000].join(" + "), 5000);
    works(&join(5000, " + ", |n| format!("x * {n}")), 4999 * 5000 / 2);
    works(&format!("std.length({})", vec!["'ab' + x"; 5000].join(" + ")), 15_000);
    works(&format!("std.length({})", vec!["[x]"; 5000].join(" + ")), 5000);
}

#[test]
fn mixins() {
    let sum = join(5000, " + ", |n| format!("{{ f{n}: x, total+: self.f{n} }}"));
    works(&format!("({sum}).total"), 5000);
}

#[test]
fn else_ifs() {
    let branches = join(2000, "\n", |n| format!("if x == {} then {n} else", 2000 - n));
    works(&format!("{branches} error 'no branch was taken'"), 1999);
}

#[test]
fn conditions() {
    works(&join(5000, " && ", |n| format!("x != {}", n + 2)), true);
    works(&join(5000, " || ", |n| format!("x == {}", n + 2)), false);
    works(&(join(5000, "\n", |n| format!("assert x != {};", n + 2)) + "x"), 1);
}

#[test]
fn object_of_computed_values() {
    let fields = join(50_000, ",\n", |n| format!("f{n}: x + {n}"));
    works(&format!("std.sum(std.objectValues({{ {fields} }}))"), 50_000 * 50_001_u64 / 2);
}

#[test]
fn object_of_computed_names() {
    let fields = join(50_000, ",\n", |n| format!("['f{n}_' + x]: {n}"));
    works(&format!("local o = {{ {fields} }}; std.length(o) + o.f49999_1"), 99_999);
}

#[test]
fn object_locals() {
    let members = join(5000, ",\n", |n| format!("local v{n} = x + {n}, f{n}: v{n}"));
    works(&format!("std.sum(std.objectValues({{ {members} }}))"), 5000 * 5001 / 2);
}

#[test]
fn chains_of_calls_and_fields() {
    works(&format!("local o = {{ a: self, b: x }}; o{}.b", ".a".repeat(5000)), 1);
    works(&format!("local g(a) = g; std.length(g{})", "(x + 1)".repeat(5000)), 1);
    let builder = "{ n: 0, add(k):: self { n+: k } }";
    works(&format!("{builder}{}.n", ".add(x)".repeat(5000)), 5000);
}

#[test]
fn named_arguments() {
    let parameters = join(5000, ", ", |n| format!("p{n}={}", n % 2));
    let function = format!("local g({parameters}) = p0 + p1 + p2 + p2500 + p4999;");
    let arguments = join(4998, ", ", |n| format!("p{0}=x * {0}", 4999 - n));
    works(&format!("{function} g({arguments})"), 1 + 2 + 2500 + 4999);

    let call = |last| run(&format!("local x = 1; {function} g(0, {arguments}, {last}=0)"));
    call("p0").stops_at("Argument p0 already provided");
    call("p2500").stops_at("Argument p2500 already provided");
    call("p5000").stops_at("function has no parameter p5000");
}

#[test]
fn traces_from_a_long_file() {
    let rows = join(20_000, "", |n| format!("{n},\n"));
    let outcome =
        run(&format!("local rows = [\n{rows}];\nstd.sum([std.trace('' + n, 1) for n in rows])"));
    outcome.gives(20_000);
    let traces = join(20_000, "", |n| format!("TRACE: main.jsonnet:20003 {n}\n"));
    outcome.expect(0, outcome.output.stderr == traces.as_bytes(), "a trace of each row");
}

#[test]
fn traces_from_a_long_line() {
    let outcome =
        run(&format!("\nstd.sum([{}])", join(20_000, ", ", |n| format!("std.trace('{n}', 1)"))));
    outcome.gives(20_000);
    let traces = join(20_000, "", |n| format!("TRACE: main.jsonnet:2 {n}\n"));
    outcome.expect(0, outcome.output.stderr == traces.as_bytes(), "a trace of each element");
}

#[test]
fn an_error_under_distinct_frames() {
    // Each field takes 20 bytes with its separator.
    let fields = |separator| join(5000, separator, |n| format!("f{:04}: self.f{n:04}, ", n + 1));
    let source = |separator| format!("{{ f0000: error 'deep',\n{} }}.f5000", fields(separator));
    let has_frames = |separator, place: &dyn Fn(usize) -> (usize, usize)| {
        let outcome = Project::new(&source(separator)).run(&["--max-trace", "0"]);
        let frames = join(5000, "", |n| {
            let (line, column) = place(n);
            format!("\tmain.jsonnet:{line}:{column}-{}\tfield <f{:04}>\n", column + 10, n + 1)
        });
        let stderr = String::from_utf8_lossy(&outcome.output.stderr);
        outcome.expect(1, stderr.contains(&frames), "the place of each frame");
    };
    has_frames("\n", &|n| (2 + n, 8));
    has_frames(" ", &|n| (2, 8 + 20 * n));
}
