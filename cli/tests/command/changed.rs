//! `--changed`: only the entry files that a list of changed files can affect.

use crate::programs::{helm_call, stand_in};
use crate::support::{Expect, Project, assert_mentions};
use crate::tanka::{add_environment, environments, export, set_objects};

/// The names of the environments that `list` affects.
#[track_caller]
fn affected(project: &Project, list: impl AsRef<[u8]>) -> String {
    project.write("list", list);
    let mut command = project.jitsonnet(&export("--changed list --list"));
    let listed =
        command.env("TANKA_HELM_PATH", "./helm").env("TANKA_KUSTOMIZE_PATH", "./helm").succeeds();
    listed.lines().map(|path| path.split('/').nth(1).unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn imports_lead_from_a_file_to_its_entries() {
    let project = environments(&["a", "b", "c"]);
    set_objects(&project, "a", "if true then map('app') else import 'unread.libsonnet'");
    set_objects(&project, "b", "map(importstr 'kube/name.txt')");
    project.write("lib/unread.libsonnet", "import 'deleted.libsonnet'");
    project.write("vendor/example.com/kube/name.txt", "app");
    project.link("vendor/kube", "example.com/kube");
    for (list, expected) in [
        ("", ""),
        ("README.md\nlib/unused.libsonnet\n", ""),
        ("lib/map.libsonnet", "a b c"),
        ("envs/c/main.jsonnet\n./envs/b/spec.json", "b c"),
        ("lib/unread.libsonnet", "a"),
        ("lib/deleted.libsonnet", "a"),
        ("vendor/example.com/kube/name.txt", "b"),
        ("vendor/kube", "b"),
        ("vendor/example.com/kube/other.txt", ""),
        // These would shadow an import, or did until they were deleted.
        ("envs/c/map.libsonnet", "c"),
        ("lib/kube/name.txt", "b"),
        ("vendor/map.libsonnet", ""),
        // This would move the root.
        ("envs/a/jsonnetfile.json", "a"),
        ("jsonnetfile.lock.json", "a b"),
    ] {
        assert_eq!(affected(&project, list), expected, "{list}");
    }
    set_objects(&project, "c", "a syntax error, import 'x'");
    assert_eq!(affected(&project, "envs/c/main.jsonnet"), "c");
}

#[test]
fn lists_are_read_as_git_and_editors_write_them() {
    let project = environments(&["a", "b"]);
    set_objects(&project, "a", "map(importstr 'ä \"q\".txt')");
    for list in [
        "\"lib/\\303\\244 \\\"q\\\".txt\"\n",
        "lib/ä \"q\".txt\0other\0",
        "\u{feff}lib/ä \"q\".txt\r\n\r\n",
        &format!("{}\n", project.path("lib/ä \"q\".txt").display()),
    ] {
        assert_eq!(affected(&project, list), "a", "{list}");
    }
    for (list, fault) in [
        (&b"M\tlib/map.libsonnet\n"[..], "line 1 holds a tab"),
        (b"\xff\xfea\0", "UTF-16"),
        (b"one\rtwo\r", "line 1 holds a carriage return"),
        (b"one\ntwo \n", "line 2 starts or ends with a space"),
    ] {
        project.write("list", list);
        project.jitsonnet(&export("--changed list")).fails(&[fault]);
    }
    // Git's paths start at the top of its work tree.
    project.write("../.git/HEAD", "");
    assert_eq!(affected(&project, "project/envs/b/spec.json"), "b");
}

#[test]
fn charts_and_kustomizations_lead_to_those_that_call_them() {
    let project = environments(&["a", "b", "c", "d"]);
    stand_in(&project, "#!/bin/sh\n");
    for file in ["charts/one/Chart.yaml", "charts/two/Chart.yaml", "base/kustomization.yaml"] {
        project.write(file, "");
    }
    project.write("overlay/kustomization.yaml", "resources:\n- ../base\n");
    set_objects(&project, "a", &helm_call("../../charts/one", ""));
    set_objects(&project, "b", &helm_call("../../charts/' + 'two", ""));
    set_objects(
        &project,
        "c",
        "std.native('kustomizeBuild')('../../overlay', { calledFrom: std.thisFile })",
    );
    for (list, expected) in [
        ("charts/one/templates/deleted.yaml", "a"),
        ("charts/two/files/rules.libsonnet", "b"),
        ("chartfile.yaml", "a b"),
        ("base/map.yaml", "c"),
        ("README.md", ""),
    ] {
        assert_eq!(affected(&project, list), expected, "{list}");
    }
}

#[test]
fn an_update_gives_what_a_whole_export_would() {
    let project = environments(&["a", "b", "c"]);
    project.jitsonnet(&export("")).prints("");
    set_objects(&project, "a", "map('renamed')");
    set_objects(&project, "b", "std.trace('b was evaluated', map('app'))");
    project.remove("envs/c");
    add_environment(&project, "d");
    project.write("list", "envs/a/main.jsonnet\nenvs/c/main.jsonnet\nenvs/d/main.jsonnet\n");
    let diff = project.jitsonnet(&export("--changed list --check")).exits(3).stdout;
    assert_mentions(&diff, &["--- out/a/app.yaml", "--- out/c/app.yaml", "+++ out/d/app.yaml"]);
    project.jitsonnet(&export("--changed list")).prints("");
    project.jitsonnet(&export("--changed list --check")).prints("");
    assert_mentions(&project.jitsonnet(&export("--check")).exits(0).stderr, &["b was evaluated"]);
    project.jitsonnet(&export("--changed list --skip-manifest")).fails(&["manifest.json"]);
}

#[test]
fn what_a_program_reads_is_found_through_links_and_lenient_yaml() {
    let project = environments(&["a", "b"]);
    stand_in(&project, "#!/bin/sh\n");
    project.write("chart/Chart.yaml", "");
    project.write("lib/rules.libsonnet", "{}");
    project.link("chart/rules", "../lib/rules.libsonnet");
    set_objects(&project, "a", &helm_call("../../chart", ""));
    assert_eq!(affected(&project, "lib/rules.libsonnet"), "a");
    assert_eq!(affected(&project, "lib/other.libsonnet"), "");

    project.write("overlay/kustomization.yaml", "resources: []\nresources: [../base]\n");
    let call = "std.native('kustomizeBuild')('../../overlay', { calledFrom: std.thisFile })";
    set_objects(&project, "b", call);
    assert_eq!(affected(&project, "base/map.yaml"), "b");
}

#[test]
fn the_checkout_need_not_be_the_working_folder() {
    let project = environments(&["a", "b"]);
    project.write(".git/HEAD", "");
    project.write("../list", "envs/b/spec.json");
    let mut from_above = project.jitsonnet("export out project/envs -r --changed list --list");
    from_above.current_dir(project.path("..")).prints("project/envs/b/main.jsonnet\n");
}

#[test]
fn projects_that_share_a_folder_keep_each_others_files() {
    let project = Project::new(&[("one/jsonnetfile.json", "{}"), ("two/jsonnetfile.json", "{}")]);
    let write = |folder: &str, name: &str| {
        let object = format!("{{ apiVersion: 'v1', kind: 'Pod', metadata: {{ name: '{name}' }} }}");
        project.write(&format!("{folder}/spec.json"), "{}");
        project.write(&format!("{folder}/main.jsonnet"), object);
    };
    for paths in ["one two", "."] {
        for folder in ["one/same", "two/same", "one/a", "two/b"] {
            write(folder, &folder.replace('/', "-"));
        }
        let export = format!("export out {paths} -r --format={{{{.metadata.name}}}}");
        project.jitsonnet(&export).prints("");
        let update = |changed: &str| {
            project.write("list", format!("{changed}/main.jsonnet"));
            project.jitsonnet(&format!("{export} --changed list")).prints("");
            project.jitsonnet(&format!("{export} --check")).prints("");
        };
        for folder in ["one/a", "one/same"] {
            write(folder, &format!("new-{}", folder.replace('/', "-")));
            update(folder);
        }
        for folder in ["two/same", "two/b", "one/a", "one/same"] {
            project.remove(folder);
            update(folder);
        }
        assert!(project.files("out").is_empty());
    }
}

#[test]
fn an_object_that_moves_to_another_entry_is_drift() {
    let project = environments(&["a", "b"]);
    project.jitsonnet(&export("")).prints("");
    project.write("envs/a/spec.json", r#"{ "spec": { "namespace": "b" } }"#);
    set_objects(&project, "b", "map('other')");
    project.write("list", "envs/a/spec.json");
    assert_mentions(
        &project.jitsonnet(&export("--changed list --check")).exits(3).stdout,
        &["out/manifest.json"],
    );
}
