//! Programs that are merely large, and must work.

use super::*;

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
