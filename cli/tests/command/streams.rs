//! Imports of pipes, devices and standard input, which only an evaluation that needs them may read.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::net::UnixListener;

use crate::support::{Expect, Project, assert_mentions, lacks};

/// Nothing ever writes to its pipe, so a command that opens it does not end.
fn with_pipe(code: &str) -> Option<Project> {
    let project = (!lacks("mkfifo")).then(|| Project::of(code))?;
    project.command("mkfifo", "pipe").prints("");
    Some(project)
}

#[test]
fn a_build_embeds_no_stream() {
    let imports = [
        ("importstr", "pipe", "a pipe"),
        ("import", "link-to-pipe", "a pipe"),
        ("importbin", "/dev/zero", "a device"),
        ("importstr", "/dev/null", "a device"),
        ("importstr", "socket", "a socket"),
        ("importstr", "/dev/stdin", "standard input"),
        ("import", "/dev/fd/0", "standard input"),
        ("importstr", "link-to-input", "standard input"),
        ("importstr", "/proc/self/environ", "made up by the kernel"),
    ];
    let list = imports.map(|(keyword, path, _)| format!("{keyword} '{path}', ")).concat();
    let Some(project) = with_pipe(&format!("function(n) [{list} 1][n]")) else { return };
    project.link("link-to-pipe", "pipe");
    project.link("link-to-input", "/dev/stdin");
    let _socket = UnixListener::bind(project.path("socket")).unwrap();
    project.write("input", "2");

    let mut build = project.jitsonnet("build main.jsonnet --depfile main.d");
    let warnings = build.stdin(File::open(project.path("input")).unwrap()).exits(0).stderr;
    assert_mentions(&warnings, &["warning: main.jsonnet: /dev/fd/0 is standard input", "6 more"]);
    assert!(!project.read("main.d").contains("/dev"));
    for (position, (_, path, kind)) in imports.iter().enumerate() {
        let mut main = project.execute("main", &format!("--tla-code n={position}"));
        main.fails(&[&format!("{path} is {kind}")]);
    }
    project.execute("main", "--tla-code n=9 --verify-sources .").prints("1\n");
}

#[test]
fn no_walk_of_imports_takes_standard_input() {
    let code = "{ unused:: [importstr 'pipe', import '/dev/stdin'], 'a.json': 1 }";
    let Some(project) = with_pipe(code) else { return };
    let (mut reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"kept").unwrap();
    let run = |arguments| project.jitsonnet(arguments).stdin(reader.try_clone().unwrap()).exits(0);
    run("build main.jsonnet --emit obj");
    run("build main.jsonnet --emit ir -o listing");
    run("main.jsonnet -c -m out --prune");
    let listed = run("deps main.jsonnet");
    assert_eq!(listed.stdout, format!("/dev/stdin\n{}\n", project.path("pipe").display()));
    assert_mentions(&listed.stderr, &["/dev/stdin is not a file on disk"]);

    drop(writer);
    let mut left = String::new();
    reader.read_to_string(&mut left).unwrap();
    assert_eq!(left, "kept");
}

#[test]
fn verifying_does_not_wait_on_a_source_that_became_a_pipe() {
    let Some(project) = with_pipe("importstr 'text'") else { return };
    project.write("lib/text", "");
    project.jitsonnet("build main.jsonnet -J lib").prints("");
    std::fs::rename(project.path("pipe"), project.path("text")).unwrap();
    project.execute("main", "--verify-sources .").fails(&["text is new"]);
    std::fs::rename(project.path("text"), project.path("lib/text")).unwrap();
    project.execute("main", "--verify-sources .").fails(&["lib/text is a pipe"]);
}

#[test]
fn an_entry_file_may_be_a_pipe_or_lie_beyond_proc() {
    let project = Project::new(&[("main.jsonnet", "import 'x'"), ("x", "1")]);
    project.shell("echo '1 + 1' | \"$JITSONNET\" build /dev/stdin -o main").prints("");
    project.execute("main", "").prints("2\n");
    project.jitsonnet("build /proc/self/cwd/main.jsonnet").prints("");
    project.execute("main", "").prints("1\n");
}

#[test]
fn a_named_file_that_is_a_pipe_is_read_only_if_it_has_a_writer() {
    let Some(project) = with_pipe("1") else { return };
    for arguments in ["build pipe -o main", "deps pipe", "build main.jsonnet --std pipe"] {
        project.jitsonnet(arguments).fails(&["pipe that nothing is writing to"]);
    }
    let slow = "(echo 1; sleep 0.2; echo + 2) | \"$JITSONNET\" build /dev/stdin -o main";
    project.shell(slow).prints("");
    project.execute("main", "").prints("3\n");
}
