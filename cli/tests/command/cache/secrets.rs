//! What was not in a file on disk stays out of the cache.

use super::{compiled, entries};
use crate::support::{Expect, Project, lacks};

/// Its loop is hot, so the number becomes part of the machine code.
const SECRET: &str =
    "local f(n) = if n == 0 then std.length('hunter2') else f(n - 1) * 73519 % 2; f(30000)";

fn holds_the_secret(project: &Project) -> bool {
    let traces = [&b"hunter2"[..], &73519f64.to_le_bytes()];
    let has = |bytes: &[u8], trace: &[u8]| bytes.windows(trace.len()).any(|part| part == trace);
    project.snapshot("../cache").values().any(|bytes| traces.iter().any(|trace| has(bytes, trace)))
}

#[test]
fn pipes_and_variables_leave_no_trace() {
    if lacks("mkfifo") {
        return;
    }
    let project = Project::new(&[
        ("secret", SECRET),
        ("variable.jsonnet", "std.extVar('x')"),
        ("argument.jsonnet", "function(x) x"),
        ("importer.jsonnet", "import 'pipe'"),
    ]);
    project.command("mkfifo", "pipe").prints("");
    project.link("link", "/dev/stdin");
    for line in [
        "cat secret | J -",
        "cat secret | J /dev/stdin",
        "cat secret | J link",
        "J /dev/fd/3 3<secret",
        "J /dev/stdin <<END\n$x\nEND",
        "cat secret | J --ext-code-file x=/dev/fd/0 variable.jsonnet",
        "cat secret | J --tla-code-file x=/dev/stdin argument.jsonnet",
        "echo \"{ x: $x }\" | J --std /dev/stdin -e std.x",
        "cat secret >pipe & J importer.jsonnet",
        "J --ext-code x variable.jsonnet",
        "J --tla-code \"x=$x\" argument.jsonnet",
        "J -e \"$x\"",
    ] {
        project.shell(&line.replace('J', "\"$JITSONNET\"")).env("x", SECRET).prints("1\n");
        assert!(!holds_the_secret(&project), "{line}");
    }
    project.jitsonnet("secret").prints("1\n");
    assert!(holds_the_secret(&project));
}

#[test]
fn a_piped_program_adds_only_the_files_that_it_imports() {
    let project = Project::new(&[("secret", SECRET)]);
    project.shell("cat secret | \"$JITSONNET\" -").prints("1\n");
    assert_eq!(entries(&project), [""; 0]);

    // The same shapes again, first from the pipe and then from the file.
    project.shell("(cat secret; echo \"+ import 'secret'\") | \"$JITSONNET\" -").prints("2\n");
    assert_eq!(compiled(&project, "secret")[0], 0);
}
