//! Recursion with no end, of every kind.

use super::*;

#[track_caller]
fn all_overflow(sources: &[&str]) {
    for source in sources {
        run(source).stops_at(STACK);
    }
}

#[test]
fn functions() {
    all_overflow(&[
        "local f(n) = f(n + 1); f(0)",
        "local f(n) = 1 + g(n), g(n) = f(n); f(0)",
        "local f(n, step=1) = f(n=n + step); f(0)",
        "(function(f) f(f))(function(f) f(f))",
        "local f(n) = [x for x in f(n + 1)]; f(0)",
        // Such calls are not counted, so it is the native stack that runs out.
        "local f(n) = 1 + f(n + 1) tailstrict; f(0)",
    ]);
}

#[test]
fn thunks() {
    all_overflow(&[
        "local x = x; x",
        "local a = b + 1, b = a + 1; a",
        "local a = [a[0]]; a",
        "local f(a=b, b=a) = a; f()",
    ]);
}

#[test]
fn fields() {
    all_overflow(&[
        "{ a: self.a }",
        "{ a: self.b } + { b: super.a }",
        "{ a: (self + { b: 1 }).a }",
        "{ local x = self.a, a: x }",
        "{ [k]: self[k] for k in ['a'] }",
        "local f(n) = { [f(n + 1).a]: 1 }; f(0)",
    ]);
}

#[test]
fn added_fields() {
    all_overflow(&[
        "{ a: 1 } + { a+: self.a }",
        "{ a: self.a } + { a+: 1 } + { a+: 1 }",
        "local f(n) = { a: 1 } + { a+: f(n + 1).a }; f(0)",
    ]);
}

#[test]
fn asserts() {
    all_overflow(&[
        "local f(n) = { assert f(n + 1).a == 1, a: 1 }; f(0)",
        "local f() = assert f(); true; f()",
        "local f() = assert false : f(); 1; f()",
    ]);
}

#[test]
fn imports() {
    all_overflow(&["import 'main.jsonnet'", "{ a: import 'main.jsonnet' }"]);
    let project = Project::new("import 'a.libsonnet'")
        .with("a.libsonnet", "1 + import 'b.libsonnet'")
        .with("b.libsonnet", "1 + import 'a.libsonnet'");
    project.run(&[]).stops_at(STACK);
    project.built(&[]).stops_at(STACK);
}

#[test]
fn comparisons() {
    all_overflow(&[
        "local a = [a]; a == a",
        "local a = { x: a }; a != a",
        "local a = [a]; a < a",
        "local a = [a]; std.sort([a, a])",
    ]);
}

#[test]
fn output() {
    for source in ["local a = [a]; a", "{ a: $ }", "local f(n) = { a: [f(n + 1)] }; f(0)"] {
        Project::new(source).run(&[]).stops_at(STACK);
        Project::new(source).run(&["--format", "yaml"]).stops_at(STACK);
    }
    Project::new("local a = [a]; a").run(&["-y"]).stops_at(STACK);
    Project::new("{ a: $ }").run(&["-c", "-m", "out"]).stops_at(STACK);
}

#[test]
fn conversion_to_string() {
    all_overflow(&[
        "std.toString({ a: $ })",
        "'' + { a: $ }",
        "'%s' % [{ a: $ }]",
        "error { a: $ }",
        "std.assertEqual({ a: $ }, 1)",
        "{ a: std.toString(self) }",
    ]);
}

#[test]
fn manifest_functions() {
    all_overflow(&[
        "std.manifestJson({ a: $ })",
        "std.manifestJsonMinified({ a: $ })",
        "std.manifestYamlDoc({ a: $ })",
        "std.manifestYamlStream(local a = [a]; a)",
        "std.manifestToml({ a: $ })",
        "std.manifestToml({ a: [1, $] })",
        "std.manifestPython({ a: $ })",
        "std.manifestPythonVars({ a: $ })",
        "std.manifestIni({ sections: { s: { a: $ } } })",
        "std.manifestXmlJsonml(local a = ['p', a]; a)",
        "{ a: std.manifestYamlDoc(self) }",
    ]);
}

#[test]
fn builtins_that_walk_a_value() {
    all_overflow(&[
        "std.prune({ a: $ })",
        "local a = [a]; std.prune(a)",
        "local a = [1, a]; std.flattenDeepArray(a)",
        "local a = ['x', a]; std.deepJoin(a)",
        "std.mergePatch({}, { a: $ })",
    ]);
}

#[test]
fn callbacks() {
    all_overflow(&[
        "local f(x) = std.map(f, [x])[0]; f(0)",
        "local f(x) = std.filter(f, [x]); f(0)",
        "local f(x) = std.flatMap(f, [x]); f(0)",
        "local f(a, x) = std.foldl(f, [x], a); f(0, 0)",
        "local f(x) = std.sort([1, 2], f); f(0)",
        "local f(k, v) = std.mapWithKey(f, { a: v }).a; f('a', 0)",
        "local a = std.makeArray(1, function(i) a[i]); a",
        "local a = std.map(std.id, a); a",
    ]);
}

/// Every level has written the other field, and holds that text while it waits for the next.
#[test]
fn manifesting_beside_much_data() {
    let project = Project::new(
        "local a = std.repeat('x', 30000), f() = { a: a, z: std.manifestJson(f()) }; f()",
    );
    project.run(SMALL_HEAP).stops_at(MEMORY);
    project.run(&[]).stops_at_any(&[STACK, STRING]);
}

#[test]
fn unoptimised_and_built() {
    for source in ["local f(n) = 1 + f(n + 1); f(0)", "local x = x; x", "{ a: self.a }"] {
        let project = Project::new(source);
        project.run(&["--no-optimise"]).stops_at(STACK);
        project.built(&[]).stops_at(STACK);
    }
}

#[test]
fn max_stack_moves_the_limit() {
    let count = |n| Project::new(&format!("local f(n) = n == 0 || f(n - 1); f({n})"));
    count(20_000).run(&[]).gives(true);
    count(400).run(&["-s", "500"]).gives(true);
    count(600).run(&["-s", "500"]).stops_at(STACK);
    count(300_000).run(&[]).stops_at(STACK);
    count(300_000).run(&["-s", "400000"]).gives(true);
    count(20_000).run(&["-s", "2000000000"]).gives(true);
}
