//! Programs that go past a limit must fail with its name, and those that are merely large must work.
//!
//! Each runs in 4 GB of address space, and must never end in a signal.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const JITSONNET: &str = env!("CARGO_BIN_EXE_jitsonnet");

const STACK: &str = "RUNTIME ERROR: max stack frames exceeded.";
const NESTING: &str = "expressions may nest at most 50000 levels deep";
const STRING: &str = "a string or an output may hold at most 536870912 bytes";
const ARRAY: &str = "an array may hold at most 134217728 elements";
const INTEGER: &str = "must be a whole number that fits in 32 bits";
const MEMORY: &str = "the --max-memory limit of 4194304 bytes";

const SMALL_HEAP: &[&str] = &["--max-memory", "4M"];

fn confined(folder: &Path, program: &str, arguments: &[&str]) -> Output {
    Command::new("sh")
        .args(["-c", r#"ulimit -v 4194304 && exec "$@""#, "sh", program])
        .args(arguments)
        .current_dir(folder)
        .env_remove("JSONNET_PATH")
        .env_remove("JITSONNET_COLLECT_ALWAYS")
        .output()
        .unwrap()
}

/// Source files in a folder of their own, of which `main.jsonnet` is the entry.
struct Project {
    folder: tempfile::TempDir,
    /// The start of the entry, for the messages of failed tests.
    label: String,
}

impl Project {
    fn new(source: &str) -> Project {
        let label = source.chars().take(200).collect();
        Project { folder: tempfile::tempdir().unwrap(), label }.with("main.jsonnet", source)
    }

    fn with(self, name: &str, text: &str) -> Project {
        fs::write(self.folder.path().join(name), text).unwrap();
        self
    }

    fn outcome(&self, output: Output) -> Outcome {
        Outcome { output, label: self.label.clone() }
    }

    fn run(&self, flags: &[&str]) -> Outcome {
        let arguments = [&["run", "--no-cache", "main.jsonnet"], flags].concat();
        self.outcome(confined(self.folder.path(), JITSONNET, &arguments))
    }

    /// What the executable does, or the build itself if that fails.
    fn built(&self, flags: &[&str]) -> Outcome {
        let folder = self.folder.path();
        let build = confined(folder, JITSONNET, &["build", "--no-cache", "main.jsonnet"]);
        self.outcome(if build.status.success() { confined(folder, "./main", flags) } else { build })
    }
}

fn run(source: &str) -> Outcome {
    Project::new(source).run(&[])
}

struct Outcome {
    output: Output,
    label: String,
}

impl Outcome {
    #[track_caller]
    fn expect(&self, status: i32, is_right: bool, wanted: &str) {
        let [stdout, stderr] = [&self.output.stdout, &self.output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes[..bytes.len().min(500)]));
        assert!(
            self.output.status.code() == Some(status) && is_right,
            "{}\nwant status {status} and {wanted}\ngot {}:\n{stdout}{stderr}",
            self.label,
            self.output.status,
        );
    }

    #[track_caller]
    fn gives(&self, value: impl ToString) {
        let line = value.to_string() + "\n";
        self.expect(0, self.output.stdout == line.as_bytes(), &line);
    }

    #[track_caller]
    fn stops_at(&self, limit: &str) {
        self.stops_at_any(&[limit]);
    }

    /// The report must also be short, however deep the stack or long the line of source.
    #[track_caller]
    fn stops_at_any(&self, limits: &[&str]) {
        let stderr = String::from_utf8_lossy(&self.output.stderr);
        let message = stderr.lines().next().unwrap_or_default();
        let is_named = limits.iter().any(|limit| message.contains(limit));
        let is_quiet = self.output.stdout.is_empty() && stderr.len() < 4096;
        self.expect(1, is_named && is_quiet, &limits.join(" or "));
    }
}

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + middle + &close.repeat(depth)
}

fn join(count: usize, separator: &str, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect::<Vec<_>>().join(separator)
}

mod nesting {
    use super::*;

    #[test]
    fn brackets_in_source() {
        for (open, close) in [("[", "]"), ("{a:", "}"), ("std.id(", ")"), ("!", "")] {
            let project = Project::new(&nest(open, "true", close, 100_000));
            project.run(&[]).stops_at(NESTING);
            project.built(&[]).stops_at(NESTING);
        }
    }

    #[test]
    fn parentheses_are_not_levels() {
        run(&nest("(", "1", ")", 100_000)).gives(1);
    }

    #[test]
    fn sum_of_100_000_terms() {
        run(&vec!["1"; 100_000].join("+")).stops_at(NESTING);
    }

    /// The compiler's passes recurse, and each construct takes a different amount of stack.
    #[test]
    fn every_construct_compiles_just_under_the_limit() {
        for (open, close) in [
            ("[", "]"),
            ("{a:", "}"),
            ("{[", "]:1}"),
            ("{assert ", "}"),
            ("{local y=", ",a:y}"),
            ("[", " for y in [1]]"),
            ("{['a']:", " for y in [1]}"),
            ("function() ", ""),
            ("function(y=", ") y"),
            ("std.id(", ")"),
            ("local y=", ";y"),
        ] {
            let deep = nest(open, "x", close, 49_900);
            run(&format!("local x = std.length([0]); if x == 1 then 7 else {deep}")).gives(7);
        }
    }

    #[test]
    fn brackets_in_an_import() {
        let project = Project::new("import 'deep.json'");
        project.with("deep.json", &nest("[", "", "]", 100_000)).run(&[]).stops_at(NESTING);
    }

    #[test]
    fn brackets_in_parse_json() {
        let parse = |text: String| run(&format!("std.length(std.parseJson('{text}'))"));
        parse(nest("[", "", "]", 10_000)).gives(1);
        parse(nest("[", "", "]", 100_000)).stops_at("more than 10000 levels");
        parse(nest(r#"{"a":"#, "1", "}", 100_000)).stops_at("more than 10000 levels");
    }

    #[test]
    fn brackets_in_parse_yaml() {
        let parse = |text: String| run(&format!("std.length(std.parseYaml('{text}'))"));
        parse(nest("[", "", "]", 10_000)).gives(1);
        for (open, close) in [("[", "]"), ("{a: ", "}"), ("- ", "")] {
            parse(nest(open, "1", close, 100_000)).stops_at("the limit of 10000 levels");
        }
    }

    #[test]
    fn yaml_alias_bomb() {
        let level = |n| format!("a{0}: &a{0} [{1}]", n + 1, vec![format!("*a{n}"); 9].join(", "));
        let bomb = format!("a0: &a0 [x]\n{}", join(20, "\n", level));
        let project = Project::new("std.parseYaml(importstr 'bomb.yaml')").with("bomb.yaml", &bomb);
        project.run(&[]).stops_at("aliases expand beyond the limit");
    }

    #[test]
    fn a_larger_max_stack_allows_deeper_output() {
        let deep = "std.foldl(function(inner, _) [inner], std.range(1, 2000), 0)";
        let project = Project::new(&format!("std.length(std.toString({deep}))"));
        project.run(&[]).stops_at(STACK);
        project.run(&["--max-stack", "3000"]).gives(4001);
    }

    #[test]
    fn comprehension_clauses() {
        let clauses = |count| run(&format!("[x {}][0]", "for x in [1] ".repeat(count)));
        clauses(500).gives(1);
        clauses(501).stops_at("at most 500 clauses");
    }
}

mod endless {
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
    fn manifesting_self_beside_much_data() {
        let project = Project::new("{ a: std.repeat('x', 30000), z: std.manifestJson(self) }");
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
}

mod sizes {
    use super::*;

    #[test]
    fn arrays() {
        run("std.range(0, 1e12)").stops_at(INTEGER);
        run("std.range(0, 2e9)").stops_at(ARRAY);
        run("std.makeArray(2e9, std.id)").stops_at(ARRAY);
        run("std.repeat([1, 2], 1e8)").stops_at(ARRAY);
        run("std.flattenArrays(std.repeat([std.range(1, 1e5)], 1e5))").stops_at(ARRAY);
        run("std.join([], std.repeat([std.range(1, 1e5)], 1e5))").stops_at(ARRAY);
    }

    #[test]
    fn repeated_strings() {
        run("std.repeat('x', 1e12)").stops_at(INTEGER);
        run("std.repeat('xy', 1e9)").stops_at(STRING);
    }

    #[test]
    fn format_widths() {
        for format in ["'%1000000000000d' % 1", "'%0*d' % [1e12, 1]", "'%-*s' % [1e12, 'x']"] {
            run(format).stops_at(STRING);
        }
        run("'%.*d' % [1e12, 1]").stops_at(STRING);
    }

    #[test]
    fn string_doubled_70_times() {
        run("std.foldl(function(text, _) text + text, std.range(1, 70), 'x')").stops_at(STRING);
    }

    /// Adding such a step to the position does not move it.
    #[test]
    fn slices_with_a_tiny_step() {
        run("[1, 2, 3][::1e-12]").stops_at(ARRAY);
        for target in ["[1, 2, 3]", "'abc'"] {
            let project = Project::new(&format!("{target}[1:1.0000000001:1e-17]"));
            project.run(SMALL_HEAP).stops_at_any(&[ARRAY, MEMORY]);
        }
    }
}

mod memory {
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
}

mod large {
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
}
