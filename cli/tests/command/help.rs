//! What the commands say about themselves.

use crate::support::{Expect, JITSONNET, Project, assert_mentions, lacks};

pub const COMMANDS: [&str; 11] = [
    "run",
    "build",
    "export",
    "show",
    "render",
    "merge",
    "fmt",
    "deps",
    "cache",
    "completions",
    "man",
];

#[test]
fn the_version_names_the_language_too() {
    let project = Project::new(&[]);
    project.link("jsonnet", JITSONNET);
    let expected = concat!("jitsonnet ", env!("CARGO_PKG_VERSION"), " (Jsonnet 0.22.0)\n");
    project.jitsonnet("--version").prints(expected);
    project.jitsonnet("-v").prints(expected);
    project.execute("jsonnet", "--version").prints(expected);
}

#[test]
fn help_has_examples_and_covers_every_command() {
    let project = Project::new(&[]);
    for arguments in ["--help", "-h", "help"] {
        let help = project.jitsonnet(arguments).succeeds();
        assert_mentions(&help, &COMMANDS);
        assert_mentions(&help, &["Examples:\n  jitsonnet "]);
    }
    for command in COMMANDS {
        for arguments in [format!("{command} --help"), format!("help {command}")] {
            let help = project.jitsonnet(&arguments).succeeds();
            assert_mentions(&help, &[&format!("Usage: jitsonnet {command}")]);
        }
    }
}

#[test]
fn completions_know_the_commands_and_flags() {
    let project = Project::new(&[]);
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = project.jitsonnet("completions").arg(shell).succeeds();
        assert_mentions(&script, &["jitsonnet", "build", "depfile", "tla-code-file"]);
    }
    if !lacks("bash") {
        project.write("script", project.jitsonnet("completions bash").succeeds());
        project.command("bash", "-n script").prints("");
    }
}

#[test]
fn the_manual_has_every_flag() {
    let project = Project::new(&[]);
    let manual = project.jitsonnet("man").succeeds().replace("\\-", "-");
    assert_mentions(&manual, &[".TH jitsonnet 1", ".SH NAME", ".SH EXAMPLES"]);
    for command in COMMANDS {
        let help = project.jitsonnet(command).arg("--help").succeeds();
        let flags = help.split([' ', '\n', ',', ';', '[']).filter(|word| word.starts_with("--"));
        assert_mentions(&manual, &flags.collect::<Vec<_>>());
    }
}

#[test]
fn an_executable_names_its_source_and_parameters() {
    let code = "local unused = 1; function(region, replicas=3) error 'not evaluated'";
    let project = Project::new(&[("envs/prod.jsonnet", code)]);
    project.jitsonnet("build envs/prod.jsonnet").prints("");
    assert_mentions(
        &project.execute("prod", "--help").succeeds(),
        &["envs/prod.jsonnet", "  region\n", "  replicas (optional)\n", "Usage: prod", "--tla-str"],
    );
}
