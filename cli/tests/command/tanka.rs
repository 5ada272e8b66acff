//! `export` and `show`. The files in `tanka/expected` are what Tanka gave for `tanka/project`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{Expect, Project, assert_mentions, lacks};

const FORMAT: &str =
    "--format={{env.spec.namespace}}/{{.kind}}-{{or .metadata.name .metadata.generateName}}";
const BY_NAMESPACE: &str = "--format={{env.spec.namespace}}/{{.metadata.name}}";

fn fixture() -> Project {
    let project = Project::new(&[]);
    project.copy_in("cli/tests/command/tanka/project", ".");
    project.copy_in("cli/tests/command/tanka/expected", "expected");
    project
}

/// Static environments, each with the namespace of its name and one ConfigMap, `app`.
pub fn environments(names: &[&str]) -> Project {
    let map = "function(name) { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: name } }";
    let project = Project::new(&[("jsonnetfile.json", "{}"), ("lib/map.libsonnet", map)]);
    names.iter().for_each(|name| add_environment(&project, name));
    project
}

pub fn add_environment(project: &Project, name: &str) {
    project.write(
        &format!("envs/{name}/spec.json"),
        json!({ "spec": { "namespace": name } }).to_string(),
    );
    set_objects(project, name, "map('app')");
}

pub fn set_objects(project: &Project, name: &str, code: &str) {
    let code = format!("local map = import 'map.libsonnet'; {code}");
    project.write(&format!("envs/{name}/main.jsonnet"), code);
}

/// The arguments for an export of [`environments`] to `out`.
pub fn export(flags: &str) -> String {
    format!("export out envs -r {BY_NAMESPACE} {flags}")
}

fn owners(project: &Project) -> Value {
    serde_json::from_str(&project.read("out/manifest.json")).unwrap()
}

#[test]
fn an_export_has_the_names_and_bytes_of_tanka() {
    let project = fixture();
    project.jitsonnet("export out environments --recursive").arg(FORMAT).prints("");
    assert_eq!(project.texts("out"), project.texts("expected/export"));
    project.jitsonnet("export expected/export environments -r --check").arg(FORMAT).prints("");

    let mut from_within = project.jitsonnet("export ../../again .. -r -p 1");
    from_within.arg(FORMAT).current_dir(project.path("environments/bare")).prints("");
    assert_eq!(project.texts("again"), project.texts("out"));

    project.jitsonnet("export plain environments/bare --extension yml --skip-manifest").prints("");
    assert_eq!(project.files("plain"), ["plain/v1.ConfigMap-only.yml"]);
}

#[test]
fn show_has_the_order_and_bytes_of_tanka() {
    let project = fixture();
    let show =
        |arguments| project.jitsonnet(&format!("show --dangerous-allow-redirect {arguments}"));
    show("environments/static").prints(&project.read("expected/static.yaml"));
    show("environments/static/vendor").prints(&project.read("expected/static.yaml"));
    let inline = project.read("expected/inline.yaml");
    show("environments/inline --name web/east --tla-str version=2").prints(&inline);
    show("environments/inline/main.jsonnet --name test").succeeds();
    show("environments/inline").fails(&["--name", "\n  web/east\n  web/east-test"]);
    show("environments/inline --name west").fails(&["\"west\"", "web/east"]);
    show("environments").fails(&["no main.jsonnet", "--recursive"]);
    show("missing").fails(&["cannot read missing"]);
}

#[test]
fn an_inline_environment_may_be_in_a_list() {
    let project = environments(&[]);
    let environment = "map('web') { kind: 'Environment', data: map('app') }";
    set_objects(
        &project,
        "a",
        &format!("{{ apiVersion: 'v1', kind: 'List', items: [{environment}] }}"),
    );
    project.jitsonnet(&export("")).prints("");
    assert!(project.has("out/default/app.yaml"));
}

#[test]
fn show_prints_to_a_pipe_only_when_asked() {
    let project = fixture();
    let mut show = project.jitsonnet("show environments/bare");
    let printed = show.exits(0);
    assert_eq!(printed.stdout, "");
    assert_mentions(&printed.stderr, &["--dangerous-allow-redirect"]);
    assert_mentions(
        &show.env("TANKA_DANGEROUS_ALLOW_REDIRECT", "true").succeeds(),
        &["name: only"],
    );
    if !lacks("script") {
        assert_mentions(&project.on_terminal("show environments/bare").succeeds(), &["name: only"]);
    }
}

#[test]
fn flags_choose_environments_and_objects() {
    let project = fixture();
    let exported = |flags: &[&str]| {
        let mut command = project.jitsonnet("export out environments -r --skip-manifest");
        command
            .arg("--format={{env.spec.namespace}}.{{.kind}}.{{.metadata.name}}")
            .args(flags)
            .prints("");
        let names = project.texts("out").into_keys().map(|name| name.replace(".yaml", ""));
        let names = names.collect::<Vec<_>>().join(" ");
        project.remove("out");
        names
    };
    let (east, test) = ("east.Gadget.web", "east-test.Gadget.web");
    for (flags, expected) in [
        (&["-t", "gadget/.*"][..], &*format!("{test} {east}")),
        (&["-t", "gadget/we"], ""),
        (&["-t", "gadget/.*", "--name", "web/east"], east),
        (&["-t", "gadget/.*,service/cart", "-l", "tier=prod"], "east.Gadget.web shop.Service.cart"),
        (&["--target", "!widget/.*", "--selector", "tier notin (prod), tier"], test),
        (&["-l", "!tier"], "default.ConfigMap.only"),
        (&["-t", "service/.*", "-t", "gadget/.*", "-l", "zone>2"], "shop.Service.cart"),
    ] {
        assert_eq!(exported(flags), expected, "{flags:?}");
    }
    project.jitsonnet("export out environments -r -l a=(").fails(&["--selector", "a=("]);
    project.jitsonnet("export out environments -r -t (").fails(&["--target ("]);
    project.jitsonnet("export out environments/bare environments/static").fails(&["--recursive"]);
}

#[test]
fn flags_that_tune_tanka_are_ignored() {
    let flags = "-c cache -e .* --mem-ballast-size-bytes 9 --jsonnet-implementation go \
                 --log-level debug --max-stack 0 --parallel 8 --skip-manifest=false";
    let project = environments(&["a"]);
    project.jitsonnet(&export(flags)).prints("");
    assert_eq!(project.files("out"), ["out/a/app.yaml", "out/manifest.json"]);
    assert!(!project.has("cache"));
}

#[test]
fn variables_reach_the_environments() {
    let project = environments(&["a"]);
    set_objects(&project, "a", "function(t, u) map(std.extVar('v') + std.extVar('w') + t + u)");
    project.jitsonnet(&export("-V v=a --ext-code w=1+1 -A t=c --tla-code u=2*2")).prints("");
    assert!(project.has("out/a/a2c4.yaml"));
}

#[test]
fn a_check_finds_changed_new_and_stale_files() {
    let project = environments(&["a", "b", "c"]);
    project.jitsonnet(&export("")).prints("");
    project.write("out/.gitattributes", "");
    project.jitsonnet(&export("--check")).prints("");

    project.write("out/stray.yaml", "left: over\n");
    assert_mentions(&project.jitsonnet(&export("--check")).exits(3).stdout, &["-left: over"]);
    set_objects(&project, "a", "[map('app') { data: { new: 'x' } }, map('added')]");
    project.remove("envs/c");
    let before = project.snapshot("out");
    let diff = project.jitsonnet(&export("--check")).exits(3).stdout;
    assert_mentions(&diff, &["+  new: x", "+++ out/a/added.yaml", "--- out/c/app.yaml"]);
    assert!(!diff.contains("out/b/app.yaml"));
    assert_eq!(project.snapshot("out"), before);

    project.remove("out");
    project.jitsonnet(&export("--check")).exits(3);
    assert!(!project.has("out"));
}

#[test]
fn a_check_masks_secrets() {
    let project = environments(&["a"]);
    set_objects(&project, "a", "map('app') { kind: 'Secret', stringData: { key: 'hunter2' } }");
    assert!(!project.jitsonnet(&export("--check")).exits(3).stdout.contains("hunter2"));
    assert!(
        project.jitsonnet(&export("--check --show-secrets")).exits(3).stdout.contains("hunter2")
    );
}

#[test]
fn strategies_say_what_becomes_of_old_files() {
    let project = environments(&["a", "b", "c"]);
    let one =
        |name, flags| project.jitsonnet(&format!("export out envs/{name} {BY_NAMESPACE} {flags}"));
    one("a", "").prints("");
    one("b", "").fails(&["out is not empty", "--merge-strategy"]);
    one("b", "--merge-strategy fail-on-conflicts").prints("");
    one("c", "--merge").prints("");
    one("b", "--merge").fails(&["out/b/app.yaml", "already exists, from envs/b/main.jsonnet"]);

    set_objects(&project, "b", "map('renamed')");
    project.write("out/notes.txt", "ours");
    let flags = "--merge-strategy replace-envs --merge-deleted-envs envs/c/main.jsonnet";
    one("b", flags).prints("");
    assert_eq!(
        project.files("out"),
        ["out/a/app.yaml", "out/b/renamed.yaml", "out/manifest.json", "out/notes.txt"]
    );
    let expected =
        json!({ "a/app.yaml": "envs/a/main.jsonnet", "b/renamed.yaml": "envs/b/main.jsonnet" });
    assert_eq!(owners(&project), expected);

    project.write("out/c/app.yaml", "ours");
    one("c", "--merge-strategy replace-envs").fails(&["out/c/app.yaml", "not in manifest.json"]);
}

#[test]
fn every_failure_is_reported_in_order_and_no_file_changes() {
    let project = environments(&["a", "b", "c", "d"]);
    project.jitsonnet(&export("")).prints("");
    let before = project.snapshot("out");
    set_objects(
        &project,
        "a",
        "if std.foldl(function(n, i) n + i, std.range(0, 2e5), 0) > 0 then error 'slow'",
    );
    set_objects(&project, "b", "map('fine')");
    set_objects(&project, "d", "{ settings: { replicas: 3 } }");
    let message = project.jitsonnet(&export("--merge-strategy replace-envs")).fails(&[
        "slow",
        "expected a Kubernetes object at .settings.replicas",
        "2 of 4 entry files failed, and no file was changed",
    ]);
    let headings: Vec<_> = message.lines().filter(|line| line.starts_with("In ")).collect();
    assert_eq!(headings, ["In envs/a/main.jsonnet:", "In envs/d/main.jsonnet:"]);
    assert_eq!(project.snapshot("out"), before);
}

#[test]
fn invalid_objects_are_named_by_their_place() {
    let project = environments(&["a"]);
    for (code, fault) in [
        ("{ x: map(null) }", "at .x is invalid: metadata.name is missing"),
        (
            "[map('a') { metadata+: { labels: { n: 1 } } }]",
            "metadata.labels[\"n\"] must be a string",
        ),
        ("{ 'a b': { apiVersion: 'v1', kind: 'List', items: [1] } }", "at [\"a b\"].items[0]"),
        ("local endless = { again: endless }; endless", "max stack frames exceeded"),
    ] {
        set_objects(&project, "a", code);
        project.jitsonnet(&export("")).fails(&[fault]);
    }
}

#[test]
fn no_name_leaves_the_folder_or_is_used_twice() {
    let project = environments(&["a", "b"]);
    let clash = project.jitsonnet("export out envs -r").fails(&["\"v1.ConfigMap-app.yaml\""]);
    assert_mentions(&clash, &["in envs/a/main.jsonnet", "in envs/b/main.jsonnet"]);
    set_objects(&project, "a", "{ one: map('x/y'), other: map('x-y') }");
    project.jitsonnet(&export("")).fails(&["a/x-y.yaml", ".one in", ".other in"]);

    for name in ["..", "..\\u0007..\\u0007x"] {
        set_objects(&project, "a", &format!("map('{name}')"));
        project.jitsonnet("export out envs/a --format {{.metadata.name}}/x").fails(&["`..`"]);
    }
    assert!(!project.has("out") && !project.has("x.yaml"));
    set_objects(&project, "a", "map('../../etc')");
    project.jitsonnet("export out envs/a --format /{{.metadata.name}} --skip-manifest").prints("");
    assert_eq!(project.files("out"), ["out/..-..-etc.yaml"]);

    project.write("out/manifest.json", r#"{ "../jsonnetfile.json": "envs/a/main.jsonnet" }"#);
    project.jitsonnet(&export("--merge-strategy replace-envs")).fails(&["manifest.json", "`..`"]);
    assert!(project.has("jsonnetfile.json"));
}

#[test]
fn a_function_that_we_lack_is_named() {
    let project = environments(&["a"]);
    project.jitsonnet("export out envs/a --format {{.kind|b64enc}}").fails(&["--format", "b64enc"]);
}

#[test]
fn settings_are_read_as_people_save_them() {
    let project = environments(&["a"]);
    let spec = "envs/a/spec.json";
    project.write(spec, "\u{feff}{\r\n \"Spec\": { \"namespace\": \"n\" }\r\n}\r\n");
    project.jitsonnet(&export("")).prints("");
    assert!(project.has("out/n/app.yaml"));
    for (contents, fault) in [
        (&b"\xff\xfe{\0}\0"[..], "UTF-16"),
        (b"{ \"spec\": {}, }", "line 1 column 15"),
        (b"", "EOF"),
        (b"{ \"spec\": { \"namespace\": 1 } }", "spec.namespace must be a string"),
    ] {
        project.write(spec, contents);
        project.jitsonnet(&export("--check")).fails(&[spec, fault]);
    }
    project.remove("jsonnetfile.json");
    project.jitsonnet(&export("--check")).fails(&["not in a Tanka project"]);
}

#[test]
fn shards_merge_into_the_result_of_one_run() {
    let project = environments(&["a", "b", "c", "d", "e", "f"]);
    project.jitsonnet(&export("")).prints("");
    let mut listed = BTreeMap::new();
    for shard in 1..=3 {
        let flags = format!("envs -r {BY_NAMESPACE} --shard {shard}/3");
        project.jitsonnet(&format!("export shard-{shard} {flags}")).prints("");
        project.jitsonnet(&format!("export out {flags} --check")).prints("");
        let list = project.jitsonnet(&format!("export out {flags} --list")).succeeds();
        listed.extend(list.lines().map(|line| (line.to_owned(), shard)));
    }
    // The first eight bytes of the SHA-256 of each path, modulo three. No release may change these.
    assert_eq!(listed.into_values().collect::<Vec<_>>(), [2, 1, 1, 2, 1, 3]);
    project.jitsonnet("merge merged shard-1 shard-2 shard-3").prints("");
    assert_eq!(project.texts("merged"), project.texts("out"));
    project.jitsonnet("merge out shard-1 shard-2 shard-3 --check").prints("");
    project.jitsonnet("merge out shard-1 shard-2 --check").exits(3);
    project.jitsonnet("merge out shard-1").fails(&["not empty"]);
    project.jitsonnet("merge twice shard-1 out").fails(&["two outputs have the file name"]);

    project.remove("envs/a");
    project.jitsonnet(&export("--check --shard 2/3")).exits(3);
    project.jitsonnet(&export("--shard 0/3")).fails(&["from 1 to N"]);
}

#[test]
fn a_terminal_shows_progress() {
    if lacks("script") {
        return;
    }
    let project = environments(&["a", "b"]);
    set_objects(&project, "b", "local spin(n) = spin(n + 1) tailstrict; spin(0)");
    let shown = project.on_terminal("export out envs -r -p 1 --timeout 1500ms").exits(1).stdout;
    assert_mentions(&shown, &["1 of 2 entry files"]);
}

#[test]
fn no_link_leads_an_export_out_of_its_folder() {
    let project = environments(&["a"]);
    let update = export("--merge-strategy replace-envs");
    project.write("elsewhere/kept.yaml", "kept");
    project.write("out/manifest.json", "{}");
    project.link("out/a", "../elsewhere");
    project.jitsonnet(&update).fails(&["symbolic link", "out/a/app.yaml"]);
    project.write("out/manifest.json", r#"{ "a/kept.yaml": "envs/a/main.jsonnet" }"#);
    set_objects(&project, "a", "{}");
    project.jitsonnet(&update).fails(&["symbolic link", "out/a/kept.yaml"]);
    assert_eq!(project.files("elsewhere"), ["elsewhere/kept.yaml"]);

    // The folder itself may be a link.
    project.remove("out");
    project.remove("elsewhere/kept.yaml");
    project.link("out", "elsewhere");
    set_objects(&project, "a", "map('app')");
    project.jitsonnet(&update).prints("");
    assert!(project.has("elsewhere/a/app.yaml"));
}
