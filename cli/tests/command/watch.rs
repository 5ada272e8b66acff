//! `--watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::programs::{helm_call, stand_in};
use crate::support::{Expect, Project, assert_mentions};
use crate::tanka::{environments, export, set_objects};

/// Only a broken watcher takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Watcher {
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(command: &mut Command) -> Watcher {
        let mut child = command.arg("--watch").stdout(Stdio::null()).spawn().unwrap();
        let (stderr, (sender, lines)) =
            (BufReader::new(child.stderr.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || stderr.lines().try_for_each(|line| sender.send(line.unwrap())));
        Watcher { child, lines }
    }

    /// All that it says until it says `words`.
    #[track_caller]
    fn says(&self, words: &str) -> String {
        let mut said = String::new();
        while !said.contains(words) {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => said += &(line + "\n"),
                Err(cause) => panic!("{cause} before {words:?}, after:\n{said}"),
            }
        }
        said
    }

    fn resident_kibibytes(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim().trim_end_matches(" kB").parse().unwrap()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// As editors save. A watcher never sees half of it, so each save is one change.
fn save(project: &Project, name: &str, text: &str) {
    project.write("../saving", text);
    fs::create_dir_all(project.path(name).parent().unwrap()).unwrap();
    fs::rename(project.path("../saving"), project.path(name)).unwrap();
}

#[test]
fn run_survives_errors_and_sees_files_that_appear() {
    let project = Project::new(&[]);
    let watcher = Watcher::start(&mut project.jitsonnet("run main.jsonnet -J later -o out.json"));
    watcher.says("failed");
    save(&project, "main.jsonnet", "import 'value.json'");
    assert_mentions(&watcher.says("failed"), &["couldn't open import"]);
    for (name, text) in [("later/value.json", "1"), ("later/value.json", "2"), ("value.json", "3")]
    {
        save(&project, name, text);
        watcher.says("rendered");
        assert_eq!(project.read("out.json"), format!("{text}\n"));
    }
    save(&project, "value.json", "{");
    watcher.says("failed");
    assert_eq!(project.read("out.json"), "3\n");
    project.remove("value.json");
    watcher.says("rendered");
    assert_eq!(project.read("out.json"), "2\n");
}

#[test]
fn an_edit_stops_an_endless_evaluation() {
    let project =
        Project::of("local spin(n) = spin(n + 1) tailstrict; std.trace('begun', 0) + spin(0)");
    let watcher = Watcher::start(&mut project.jitsonnet("run main.jsonnet -o out.json"));
    watcher.says("begun");
    save(&project, "main.jsonnet", "1");
    assert!(!watcher.says("rendered").contains("failed"));
    assert_eq!(project.read("out.json"), "1\n");
}

#[test]
fn export_renders_only_what_an_edit_affects() {
    let project = environments(&["a", "b"]);
    project.write("chart/object.yaml", "{ apiVersion: v1, kind: Pod, metadata: { name: one } }");
    set_objects(&project, "b", &helm_call("../../chart", ""));
    let helm = stand_in(&project, "#!/bin/sh\ncat \"$3/object.yaml\"\n");
    let watcher = Watcher::start(project.jitsonnet(&export("")).envs(helm));
    let renders = |count, files: &[&str]| {
        watcher.says(&format!("rendered {count}"));
        let found: Vec<_> = project.texts("out").into_keys().collect();
        assert_eq!(found, [files, &["manifest.json"]].concat());
    };
    renders("2 of 2", &["a/app.yaml", "b/one.yaml"]);
    save(&project, "chart/object.yaml", "{ apiVersion: v1, kind: Pod, metadata: { name: two } }");
    renders("1 of 2", &["a/app.yaml", "b/two.yaml"]);
    save(&project, "envs/a/spec.json", "{");
    watcher.says("failed");
    save(&project, "envs/a/spec.json", r#"{ "spec": { "namespace": "aa" } }"#);
    renders("1 of 2", &["aa/app.yaml", "b/two.yaml"]);
    project.write("envs/new/spec.json", "{}");
    save(&project, "envs/new/main.jsonnet", "(import 'map.libsonnet')('new')");
    renders("1 of 3", &["aa/app.yaml", "b/two.yaml", "default/new.yaml"]);
    fs::rename(project.path("envs/a"), project.path("gone")).unwrap();
    renders("0 of 2", &["b/two.yaml", "default/new.yaml"]);
    project.remove("out");
    save(&project, "envs/new/spec.json", "{ }");
    renders("2 of 2", &["b/two.yaml", "default/new.yaml"]);
    project.jitsonnet(&export("--check")).envs(helm).prints("");
}

#[test]
fn render_follows_its_list_of_files() {
    let project = Project::new(&[("a.jsonnet", "1"), ("b.jsonnet", "2"), ("list", "a.jsonnet")]);
    let watcher = Watcher::start(&mut project.jitsonnet("render out --files-from list"));
    watcher.says("rendered 1 of 1");
    save(&project, "list", "a.jsonnet\nb.jsonnet");
    watcher.says("rendered 1 of 2");
    assert_eq!(project.read("out/b.json"), "2\n");
}

#[test]
fn memory_stays_flat_over_edits() {
    let edits = std::env::var("JITSONNET_EDITS").map_or(100, |count| count.parse().unwrap());
    let project = environments(&["a"]);
    let watcher = Watcher::start(&mut project.jitsonnet(&export("")));
    watcher.says("rendered");
    let edit = |number: u32| {
        // A text of 1 MB, and a loop that is hot enough for machine code.
        let code = format!(
            "local unread = '{}'; (import 'map.libsonnet')('' + std.foldl(function(n, i) n + 1, \
             std.range(1, 20000), {number}))",
            "x".repeat(1 << 20)
        );
        save(&project, "envs/a/main.jsonnet", &code);
        watcher.says("rendered");
        assert!(project.has(&format!("out/a/{}.yaml", 20000 + number)));
    };
    (0..20).for_each(edit);
    let early = watcher.resident_kibibytes();
    (20..edits).for_each(edit);
    let late = watcher.resident_kibibytes();
    assert!(late < early + 16 * 1024, "{early} KiB grew to {late} KiB");
}

#[test]
fn what_cannot_be_repeated_is_refused() {
    let project = Project::of("1");
    project.jitsonnet("run - --watch").fails(&["standard input"]);
    project.jitsonnet("run main.jsonnet -o out --check --watch").fails(&["--check"]);
    project.jitsonnet(&export("--watch --check")).fails(&["--check"]);
}
