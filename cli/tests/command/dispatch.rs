//! Reading the command line: which command is meant, and flags that repeat.

use serde_json::json;

use crate::help::COMMANDS;
use crate::support::{Expect, JITSONNET, Project};

#[test]
fn a_misspelt_command_gets_a_suggestion() {
    let project = Project::new(&[("main.jsonnet", "1"), ("builds/notes", "")]);
    for (arguments, meant) in [
        ("buidl main.jsonnet", "`build`"),
        ("builds --emit obj main.jsonnet", "`build`"),
        ("rnu -e 1", "`run`"),
        ("Run main.jsonnet", "`run`"),
        ("dep --help", "`deps`"),
        ("cahce clean", "`cache`"),
        ("completion bash", "`completions`"),
        ("bui1d main.jsonnet", "`build`"),
        ("hlep", "`help`"),
        ("version", "`--version`"),
        ("frobnicate main.jsonnet", "`jitsonnet --help`"),
        ("cache claen", "'clean'"),
    ] {
        project.jitsonnet(arguments).fails(&[arguments.split(' ').next().unwrap(), meant]);
    }
}

#[test]
fn help_suggests_a_command_too() {
    let project = Project::new(&[]);
    project.jitsonnet("help biuld").fails(&["`biuld`", "`build`"]);
    for known in ["help build", "help help", "help cache clean"] {
        assert!(project.jitsonnet(known).succeeds().contains("Usage:"));
    }
}

#[test]
fn a_command_after_a_flag_is_sent_to_the_front() {
    let project = Project::of("1");
    project.jitsonnet("-J vendor build main.jsonnet").fails(&["`build` must come first"]);
    project.jitsonnet("-J build main.jsonnet").prints("1\n");
    project.jitsonnet("-J build main.jsonnet main.jsonnet").fails(&["unexpected argument"]);
    project.write("build", "2");
    project.jitsonnet("-J vendor build").prints("2\n");
}

#[test]
fn a_program_may_have_any_name() {
    let names = [&COMMANDS[..], &["buidl", "help"]].concat();
    let project = Project::new(&[]);
    names.iter().for_each(|name| project.write(name, "std.thisFile"));
    for name in names {
        project.jitsonnet(name).gives(json!(name));
        project.jitsonnet(name).arg("-S").prints(&format!("{name}\n"));
        project.jitsonnet("run").arg(name).gives(json!(name));
    }
    project.jitsonnet("null -e").gives(json!(null));
    project.shell("\"$JITSONNET\" man > man").prints("");
    assert!(project.read("man").contains(".TH jitsonnet"));
}

#[test]
fn a_link_named_jsonnet_suggests_no_command() {
    let project = Project::new(&[]);
    project.link("jsonnet", JITSONNET);
    assert!(!project.execute("jsonnet", "buidl").fails(&["buidl"]).contains("build"));
}

#[test]
fn any_flag_may_repeat_and_the_last_value_wins() {
    let project = Project::new(&[("main.jsonnet", "'text'"), ("std.jsonnet", "{ x: 1 }")]);
    let twice = |flags: &str| format!("{flags} {flags}");
    let flags = twice("-e --exec -ee --no-cache --no-optimise -c -s 9 -t 9 -J a");
    project.jitsonnet(&format!("{flags} --std missing --std std.jsonnet std.x")).prints("1\n");

    let flags = twice("--timings --no-cache --no-optimise");
    let build =
        "build main.jsonnet --emit ir --emit exe -o no -o main --depfile no --depfile main.d";
    project.jitsonnet(&format!("{build} {flags}")).exits(0);
    project.jitsonnet("deps main.jsonnet -o no -o list").prints("");
    let run = "--verify-sources no --verify-sources . -f yaml -f json -SS -o no -o out";
    project.execute("main", run).prints("");
    assert_eq!(project.read("out"), "text\n");
    assert!(project.has("main.d") && project.has("list") && !project.has("no"));

    project.jitsonnet("main.jsonnet main.jsonnet").fails(&["unexpected argument"]);
}
