//! Each test shows that a pass is reached, by the listing that `--emit ir` gives with and without it.

use jitsonnet_syntax::SourceFile;

use crate::{Listing, Options, listing};

const OPTIMISED: Options = Options { optimise: true, custom_std: false, observed: None };

/// On one line, and without the numbers of variables.
fn ir(code: &str, options: Options) -> String {
    let listed = listing(&SourceFile::snippet("test", code.into()), options, Listing::Ir).unwrap();
    let parts = listed.split('#').enumerate().map(|(index, part)| match index {
        0 => part,
        _ => part.trim_start_matches(|character: char| character.is_ascii_digit()),
    });
    parts.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn plain_ir(code: &str) -> String {
    ir(code, Options { optimise: false, ..OPTIMISED })
}

#[track_caller]
fn check(code: &str, plain: &str, optimised: &str) {
    assert_eq!(plain_ir(code), plain);
    assert_eq!(ir(code, OPTIMISED), optimised);
}

#[track_caller]
fn check_unchanged(code: &str) {
    assert_eq!(ir(code, OPTIMISED), plain_ir(code));
}

#[test]
fn constants_are_folded_unless_that_would_fail() {
    check("-(1 + 2 * 3)", "Negate(Add(1, Multiply(2, 3)))", "-7");
    check("'a' + 'b'", r#"Add("a", "b")"#, r#""ab""#);
    assert_eq!(
        ir("local t = true; function(x) x && t", OPTIMISED),
        "function(x) if x then true else false"
    );
    for code in [
        "1 / 0",
        "1e308 * 10",
        "-'a'",
        "function(x) x && 1",
        &format!("'{0}' + '{0}'", "a".repeat(600)),
    ] {
        check_unchanged(code);
    }
}

#[test]
fn copies_are_propagated_unless_they_repeat_work() {
    check(
        "function(x) local a = x, b = 1; [a, b]",
        "function(x) let a = x; let b = 1; [a, b]",
        "function(x) [x, 1]",
    );
    check_unchanged("function(f) local a = f(); [a, a]");
    check_unchanged("local a = [b], b = 1; a");
}

#[test]
fn unused_locals_are_dropped() {
    check("local a = [1], b = [2]; b", "let a = [1]; let b = [2]; b", "let b = [2]; b");
    check(
        "{ local a = error 'no', b: 1 }",
        r#"object(self, super) { let a = Raise("no"); "b": 1, }"#,
        r#"object(self, super) { "b": 1, }"#,
    );
    check_unchanged("{ local a = [], assert a == [] }");
}

#[test]
fn names_that_are_constant_become_fixed() {
    check(
        "function(o) o['a' + 'b']",
        r#"function(o) Index(o, Add("a", "b"))"#,
        r#"function(o) o["ab"]"#,
    );
    check(
        "{ ['a']: 1 }",
        r#"object(self, super) { ["a"]: 1, }"#,
        r#"object(self, super) { "a": 1, }"#,
    );
    for code in [
        "{ a: 1, ['a']: 2 }",
        "{ a: 1, '\\u0061': 2 }",
        "{ [null]: 1 }",
        "{ ['a']: x for x in [] }",
    ] {
        check_unchanged(code);
    }
}

#[test]
fn builtins_are_bound_and_their_arguments_placed() {
    check("std.length", r#"Std()["length"]"#, "@length");
    check(
        "std.get(null, inc_hidden=false, f='a')",
        r#"Call(Std()["get"])(null, inc_hidden=false, f="a")"#,
        r#"@get(null, "a", _, false)"#,
    );
    for (arguments, listed) in [("", ""), ("1, 2", "1, 2"), ("1, x=2", "1, x=2"), ("y=1", "y=1")] {
        assert_eq!(
            ir(&format!("std.length({arguments})"), OPTIMISED),
            format!("Call(@length)({listed})")
        );
    }
    check_unchanged("function(std) std.length");
}

#[test]
fn a_custom_std_is_never_bound() {
    let options = Options { custom_std: true, ..OPTIMISED };
    assert_eq!(ir("std.length([])", options), r#"Call(Std()["length"])([])"#);
}

#[test]
fn a_function_that_refers_to_itself_is_marked() {
    check(
        "local f(n) = f(n); f",
        "let rec f = function(n) Call(f)(n); f",
        "let rec f = recursive function(n) Call(f)(n); f",
    );
    check_unchanged("local f(n) = g(n), g(n) = f(n); f");
}

#[test]
fn a_constant_condition_leaves_one_branch() {
    check(
        "function(x) if !('a' == 'b') then x else error 'no'",
        r#"function(x) if Not(Equal("a", "b")) then x else Raise("no")"#,
        "function(x) x",
    );
    check_unchanged("if null then 1 else 2");
}

#[test]
fn a_comparison_with_the_name_of_a_type_becomes_its_test() {
    let optimised = |test: &str| ir(&format!("function(x) std.type(x) {test}"), OPTIMISED);
    assert_eq!(optimised("== 'string'"), "function(x) @isString(x)");
    assert_eq!(optimised("!= 'object'"), "function(x) Not(@isObject(x))");
    assert_eq!(optimised("== 'text'"), r#"function(x) Equal(@type(x), "text")"#);
}

#[test]
fn a_call_that_does_not_vary_is_shared() {
    check(
        "function(f, a) [x for x in a if f(a, function(y) y)]",
        "function(f, a) [for x in a if Call(f)(a, function(y) y) collect x]",
        "function(f, a) [for x in a if Shared(a, f)(Call(f)(a, function(y) y)) collect x]",
    );
    assert_eq!(
        ir("function(f) function(x) local a = [f]; f(a)", OPTIMISED),
        "function(f) function(x) let a = [f]; Shared(f)(Call(f)(a))"
    );
    for code in [
        "function(f) function(x) f(x)",
        "function(f) function(x) local a = [x]; f(a)",
        "function(f) function() { a: f(self) }",
        "function(f) function() f() tailstrict",
        "function(f, a, b, c, d) function() f(a, b, c, d)",
        "(function() 1)()",
    ] {
        check_unchanged(code);
    }
}

#[test]
fn each_pass_sees_the_results_of_the_others() {
    assert_eq!(
        ir("local s = std, size = s['len' + 'gth']; size([1 + 1])", OPTIMISED),
        "@length([2])"
    );
}
