//! What `-o` and `-m` do to the files that are there.

use std::fs::File;
use std::io::read_to_string;

use crate::support::{Expect, Project};

#[test]
fn an_error_changes_no_file() {
    let project = Project::new(&[("out/a", "old"), ("out/folder/kept", "old")]);
    let before = project.snapshot("");
    project.eval("-o out/a", "[1, error 'late']").fails(&["late"]);
    project.eval("-c -m out", "{ a: 1, 'new/b': 2, z: error 'late' }").fails(&["late"]);
    project.eval("-m out", "{ a: 1, folder: 2 }").fails(&["out/folder"]);
    project.eval("-m out", "{ a: 1, 'new/b': 2 }").fails(&["out/new/b", "-c"]);
    assert_eq!(project.snapshot(""), before);
    assert!(!project.has("out/new"));
}

#[test]
fn a_file_is_replaced_whole_and_keeps_its_permissions() {
    for (flags, code) in [("-o out/a", "1"), ("-m out", "{ a: 1 }")] {
        let project = Project::new(&[("out/a", "old")]);
        project.set_mode("out/a", 0o640);
        let reader = File::open(project.path("out/a")).unwrap();
        project.eval(flags, code).succeeds();
        assert_eq!(read_to_string(reader).unwrap(), "old");
        assert_eq!((project.read("out/a"), project.mode("out/a")), ("1\n".into(), 0o640));
        assert_eq!(project.files(""), ["out/a"]);
    }
}

#[test]
fn a_new_file_follows_the_umask() {
    let project = Project::of("1");
    project.shell("umask 027; \"$JITSONNET\" main.jsonnet -c -o new/out").prints("");
    assert_eq!([project.mode("new"), project.mode("new/out")], [0o750, 0o640]);
}

#[test]
fn an_unchanged_file_keeps_its_time() {
    let project = Project::new(&[("same", "1\n"), ("changed", "1\n")]);
    let [then, _] = ["same", "changed"].map(|name| project.backdate(name));
    project.eval("-m .", "{ same: 1, changed: 2 }").prints("./changed\n./same\n");
    project.eval("-o same", "1").prints("");
    assert_eq!(project.modified("same"), then);
    assert_ne!(project.modified("changed"), then);
}

#[test]
fn links_and_devices_are_written_through() {
    let project = Project::new(&[("real/a", "old")]);
    project.link("out/a", "../real/a");
    project.link("dangling", "real/b");
    project.eval("-m out", "{ a: 1 }").prints("out/a\n");
    project.eval("-o dangling", "2").prints("");
    assert!(project.path("out/a").is_symlink() && project.path("dangling").is_symlink());
    assert_eq!([project.read("real/a"), project.read("real/b")], ["1\n", "2\n"]);

    project.eval("-o /dev/stdout", "3").prints("3\n");
    project.shell("\"$JITSONNET\" -e 4 -o /dev/stdout > captured").prints("");
    assert_eq!(project.read("captured"), "4\n");
}

#[test]
fn two_keys_cannot_name_one_file() {
    let project = Project::new(&[]);
    project.eval("-c -m out", "{ a: 1, './a': 2 }").fails(&["same file"]);
    project.eval("-c -m out -f yaml", "{ a: 1, 'a.yaml': 2 }").fails(&["same file"]);
    project.eval("-c -m out", "{ a: 1, 'a/b': 2 }").fails(&["both a file and the folder"]);
    assert!(!project.has("out"));
}

#[test]
fn a_key_leaves_the_folder_only_for_a_visible_path_nearby() {
    let project = Project::new(&[("out/kept", "")]);
    project.eval("-m out", "{ '../kustomization': 1 }").succeeds();
    assert!(project.has("kustomization"));

    for (key, file) in [("../../above", "../above"), ("../.git/config", ".git/config")] {
        let code = format!("{{ '{key}': 1 }}");
        project.eval("-c -m out", &code).fails(&[key, "--allow-outside-dir"]);
        assert!(!project.has(file));
        project.eval("-c -m out --allow-outside-dir", &code).succeeds();
        assert!(project.has(file));
    }

    let absolute = project.path("absolute").display().to_string();
    project.eval("-c -m out", &format!("{{ '{absolute}': 1 }}")).succeeds();
    assert!(project.has(&format!("out{absolute}")) && !project.has("absolute"));
}
