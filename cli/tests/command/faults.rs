//! Full disks, closed pipes, kills and mistakes with `-o`.

use std::fs::{self, File};
use std::io::Read;
use std::process::Command;
use std::time::Instant;
use std::{io, thread};

use crate::support::{Expect, Printed, Project};

/// More than a pipe holds.
const LONG: &str = "std.repeat('x', 1000000)";

#[test]
fn a_full_disk_exits_1_with_the_reason() {
    let project = Project::new(&[("main.jsonnet", "import 'a.json'"), ("a.json", "{ \"a\": 1 }")]);
    let full = ["No space left on device"];
    for arguments in ["main.jsonnet", "-m . main.jsonnet", "deps main.jsonnet", "man", "--help"] {
        let device = File::options().write(true).open("/dev/full").unwrap();
        project.jitsonnet(arguments).stdout(device).fails(&full);
    }
    // Through a descriptor, so that a wrong rename could not replace the device itself.
    for arguments in ["main.jsonnet", "build main.jsonnet"] {
        project
            .shell(&format!("\"$JITSONNET\" {arguments} -o /dev/fd/3 3> /dev/full"))
            .fails(&full);
    }
}

#[test]
fn a_write_that_fails_halfway_leaves_the_old_files() {
    let project = Project::of(&format!("{{ a: 1, b: {LONG} }}"));
    ["a", "b"].iter().for_each(|name| project.write(name, "old"));
    let before = project.snapshot("");
    for arguments in ["main.jsonnet -m .", "main.jsonnet -o a", "build main.jsonnet -o a"] {
        project.shell(&format!("ulimit -f 100; \"$JITSONNET\" {arguments}")).fails(&["too large"]);
        assert_eq!(project.snapshot(""), before);
    }
}

#[test]
fn an_unwritable_output_exits_1_with_the_reason() {
    let project = Project::new(&[("main.jsonnet", "1"), ("folder/locked", "old")]);
    for command in ["run", "build --emit obj"] {
        let to = |output| project.jitsonnet(&format!("{command} main.jsonnet -o {output}"));
        to("folder").fails(&["folder", "directory"]);
        to("gone/out").fails(&["gone/out", "such file"]);
        project.set_mode("folder/locked", 0o444);
        // Root may write anything.
        if File::options().write(true).open(project.path("folder/locked")).is_err() {
            to("folder/locked").fails(&["folder/locked", "Permission denied"]);
        }
    }
    assert_eq!(project.read("folder/locked"), "old");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let project = Project::of(LONG);
    for (arguments, status) in [
        ("main.jsonnet", 0),
        ("main.jsonnet -o /dev/stdout", 0),
        ("main.jsonnet -o out --check", 3),
        ("build main.jsonnet -o /dev/stdout", 0),
    ] {
        let mut child = project.jitsonnet(arguments).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let printed = Printed::with_status(status, child.wait_with_output().unwrap(), &arguments);
        assert_eq!(printed.stderr, "", "{arguments}");
    }
    for arguments in ["--help", "man", "completions bash"] {
        let (_, writer) = io::pipe().unwrap();
        project.jitsonnet(arguments).stdout(writer).prints("");
    }
}

/// Kills `command` at moments spread over one whole run. Each run starts with old outputs and no cache.
fn survives_kills(project: &Project, command: &mut Command, outputs: &[String], kills: u32) {
    let reset = || {
        project.jitsonnet("cache clean").prints("");
        outputs.iter().for_each(|name| project.write(name, "old"));
    };
    let read = || outputs.iter().map(|name| project.bytes(name)).collect::<Vec<_>>();
    reset();
    let start = Instant::now();
    command.succeeds();
    let (whole, new) = (start.elapsed(), read());
    for moment in 1..=kills {
        reset();
        let mut child = command.spawn().unwrap();
        thread::sleep(whole * moment / (kills + 1));
        child.kill().unwrap();
        child.wait().unwrap();
        for ((name, found), new) in outputs.iter().zip(read()).zip(&new) {
            assert!(found == b"old" || found == *new, "{name} is neither old nor new");
        }
        // Whatever is left in the cache must be sound.
        command.succeeds();
        assert!(read() == new, "the run after a kill gave other bytes");
    }
}

#[test]
fn a_killed_run_leaves_each_file_old_or_new() {
    let project =
        Project::of("{ ['f' + n]: std.repeat('x' + n, 100000) for n in std.range(0, 19) }");
    let outputs: Vec<_> = (0..20).map(|n| format!("out/f{n}")).collect();
    survives_kills(&project, &mut project.jitsonnet("main.jsonnet -S -m out"), &outputs, 16);
}

#[test]
fn a_killed_build_leaves_the_executable_old_or_new() {
    let project = Project::of("function(n=2) n * n");
    survives_kills(&project, &mut project.jitsonnet("build main.jsonnet"), &["main".into()], 3);
    project.execute("main", "").prints("4\n");
}

#[test]
fn build_never_overwrites_a_source() {
    let project = Project::new(&[
        ("main.jsonnet", "[import 'lib.libsonnet', importstr 'main']"),
        ("lib.libsonnet", "1"),
        ("main", "text"),
        ("bare", "1"),
        ("std.jsonnet", "{}"),
    ]);
    project.link("soft", "main.jsonnet");
    fs::hard_link(project.path("main.jsonnet"), project.path("hard")).unwrap();
    let before = project.snapshot("");
    for arguments in [
        "bare",
        "main.jsonnet",
        "main.jsonnet -o ./main.jsonnet",
        "main.jsonnet -o lib.libsonnet",
        "main.jsonnet -o soft",
        "main.jsonnet -o hard",
        "main.jsonnet -o out --depfile lib.libsonnet",
        "main.jsonnet --std std.jsonnet -o std.jsonnet",
        "main.jsonnet --emit obj -o lib.libsonnet",
        "main.jsonnet --emit ir -o main.jsonnet",
        "main.jsonnet --emit ir -o lib.libsonnet",
    ] {
        project.jitsonnet(&format!("build {arguments}")).fails(&["would overwrite the source"]);
        assert!(project.snapshot("") == before, "{arguments}");
    }
}

#[test]
fn build_replaces_an_executable_that_is_running() {
    let project = Project::of(LONG);
    project.jitsonnet("build main.jsonnet").prints("");
    // It cannot end until its output is read.
    let mut running = project.execute("main", "-S").spawn().unwrap();
    running.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    project.write("main.jsonnet", "2");
    project.jitsonnet("build main.jsonnet").prints("");
    project.execute("main", "").prints("2\n");
    let printed = Printed::with_status(0, running.wait_with_output().unwrap(), &"the old one");
    assert_eq!(printed.stdout.len(), 1_000_000);
}

#[test]
fn no_memory_is_writable_and_executable() {
    // The map is read after machine code has been made, or loaded from the cache, and has run.
    let hot = "std.foldl(function(a, b) a + b * b, std.range(1, 50000), 0)";
    let project = Project::of(&format!("function(maps) if {hot} > 0 then maps"));
    project.jitsonnet("build main.jsonnet --no-cache").prints("");
    let run = || project.jitsonnet("main.jsonnet");
    for mut command in [run(), run(), project.execute("main", "")] {
        let maps = format!("maps=if {hot} > 0 then importstr '/proc/self/maps'");
        let maps = command.args(["-S", "--tla-code", &maps]).succeeds();
        let modes: Vec<_> = maps.lines().filter_map(|line| line.split(' ').nth(1)).collect();
        assert!(modes.contains(&"r-xp"), "{maps}");
        assert!(!modes.iter().any(|mode| mode.contains("wx")), "{maps}");
    }
}
