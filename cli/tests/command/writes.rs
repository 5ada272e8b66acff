//! What `-o` and `-m` do to the files that are there.

use std::fs::File;
use std::io::{Write, read_to_string};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;

use crate::support::{Expect, Project, assert_mentions, lacks};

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
    assert_eq!(project.modified("same"), then);
    assert_ne!(project.modified("changed"), then);
}

#[test]
fn the_output_file_gets_a_new_time_even_if_unchanged() {
    let project = Project::new(&[("same", "1\n"), ("list", "./same\n")]);
    let [then, _] = ["same", "list"].map(|name| project.backdate(name));
    project.eval("-o same --check", "1").prints("");
    project.eval("-m . -o list", "{ same: 1 }").prints("");
    assert_eq!(project.modified("same"), then);
    assert_ne!(project.modified("list"), then);
    project.eval("-o same", "1").prints("");
    assert_ne!(project.modified("same"), then);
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

const ACL: &str = "system.posix_acl_access";

/// The kernel's form of an ACL by which `user` may read too.
fn acl_for(user: u32) -> Vec<u8> {
    let entries = [(1, 6, !0), (2, 4, user), (4, 0, !0), (16, 4, !0), (32, 0, !0)];
    let words = entries.into_iter().flat_map(|(tag, rights, id)| [tag | rights << 16, id]);
    [2].into_iter().chain(words).flat_map(u32::to_le_bytes).collect()
}

#[test]
fn a_replaced_file_keeps_its_acl_and_attributes_and_gains_none() {
    let project = Project::new(&[("main.jsonnet", "{ a: 1, b: 2 }"), ("out/a", ""), ("out/b", "")]);
    let attributes = [(ACL, acl_for(4321)), ("user.origin", b"kept".to_vec())];
    if attributes
        .iter()
        .any(|(name, value)| xattr::set(project.path("out/a"), name, value).is_err())
    {
        return pass_over("the temporary folder has no extended attributes");
    }
    xattr::set(project.path("out"), "system.posix_acl_default", &acl_for(9876)).unwrap();
    for flags in ["main.jsonnet -m out", "main.jsonnet -o out/a", "build main.jsonnet -o out/a"] {
        let before = project.bytes("out/a");
        project.jitsonnet(flags).succeeds();
        assert!(project.bytes("out/a") != before);
        let get = |file, name| xattr::get(project.path(file), name).unwrap();
        assert_eq!(get("out/a", "user.origin").unwrap(), b"kept");
        assert_eq!(get("out/a", ACL).unwrap()[12..20], acl_for(4321)[12..20]);
        assert_eq!(get("out/b", ACL), None);
    }
}

fn pass_over(reason: &str) {
    _ = writeln!(std::io::stderr(), "passing over a test of writes: {reason}");
}

#[test]
fn a_file_keeps_its_owner_whoever_writes_it() {
    let project = Project::new(&[("out/theirs", "a longer old text"), ("out/z", "old")]);
    if chown(project.path("out/theirs"), Some(4321), Some(4321)).is_err() {
        return pass_over("only root can make files of other users");
    }
    let owner = || project.path("out/theirs").metadata().map(|it| (it.uid(), it.gid())).unwrap();
    project.eval("-m out", "{ theirs: 'written by root' }").succeeds();
    assert_eq!(owner(), (4321, 4321));

    project.shell("cp \"$JITSONNET\" copy").prints("");
    for (name, mode) in [("..", 0o755), ("", 0o755), ("copy", 0o755), ("out", 0o1777)] {
        project.set_mode(name, mode);
    }
    project.set_mode("out/theirs", 0o666);
    let as_stranger = |code| {
        let mut command = project.execute("copy", "--no-cache -m out -e");
        command.arg(code).uid(9876).gid(9876);
        command
    };
    let before = project.snapshot("out");
    as_stranger("{ mine: 1, theirs: 2, z: 3 }").fails(&["out/z", "Permission denied"]);
    assert_eq!(project.snapshot("out"), before);
    as_stranger("{ mine: 1, theirs: 2 }").succeeds();
    assert_eq!((project.read("out/theirs"), owner()), ("2\n".into(), (4321, 4321)));
    assert_eq!(project.files("out"), ["out/mine", "out/theirs", "out/z"]);
}

const THREE_FILES: &str = "main.jsonnet --no-cache -c -m out";

fn three_files() -> Project {
    let program = "{ a: 1, 'new/b': 2, z: 3 }";
    Project::new(&[("main.jsonnet", program), ("out/a", "old"), ("out/z", "old")])
}

/// Runs the compiler with `faults` put into its system calls, in the notation of `strace`.
fn with_faults(project: &Project, faults: &[&str], arguments: &str) -> Command {
    let faults: String = faults.iter().map(|fault| format!("-e inject={fault} ")).collect();
    project.shell(&format!(
        "ulimit -c 0; exec strace -y -o ../trace {faults} \"$JITSONNET\" {arguments}"
    ))
}

#[test]
fn a_signal_leaves_all_files_old_or_all_new_and_still_kills() {
    if lacks("strace") {
        return;
    }
    let signals = [("HUP", 1), ("INT", 2), ("QUIT", 3), ("USR1", 10), ("ALRM", 14), ("TERM", 15)];
    // The tests themselves may run in the background, or under `nohup`.
    let is_fatal = |name| {
        !Project::new(&[])
            .shell(&format!("ulimit -c 0; kill -{name} $$"))
            .status()
            .unwrap()
            .success()
    };
    for (name, number) in signals.into_iter().filter(|(name, _)| is_fatal(*name)) {
        let project = three_files();
        let before = project.snapshot("");
        let killed_at = |call| {
            let fault = format!("{call}:signal={name}:when=2");
            let status = with_faults(&project, &[&fault], THREE_FILES).output().unwrap().status;
            assert_eq!(status.signal(), Some(number));
        };
        killed_at("write");
        assert_eq!(project.snapshot(""), before);
        assert!(!project.has("out/new"));
        killed_at("/^rename");
        assert_eq!(project.files("out"), ["out/a", "out/new/b", "out/z"]);
        assert_eq!(project.read("out/z"), "3\n");
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    if lacks("strace") {
        return;
    }
    let project = three_files();
    let strace = "strace -o ../trace -e inject=write:signal=HUP:when=2";
    project.shell(&format!("trap '' HUP; {strace} \"$JITSONNET\" {THREE_FILES}")).succeeds();
    assert_mentions(&project.read("../trace"), &["SIGHUP {"]);
    assert_eq!(project.read("out/z"), "3\n");
}

#[test]
fn a_refused_rename_takes_back_those_before_it() {
    if lacks("strace") {
        return;
    }
    let refused = "/^rename:error=EPERM:when=3";
    // The second is a file system without hard links.
    for faults in [&[refused][..], &[refused, "/^link:error=EPERM"]] {
        let project = three_files();
        let (before, then) = (project.snapshot(""), project.backdate("out/a"));
        with_faults(&project, faults, THREE_FILES).fails(&["out/z", "not permitted"]);
        assert_eq!(project.snapshot(""), before);
        assert!(!project.has("out/new"));
        assert!(faults.len() > 1 || project.modified("out/a") == then);
    }
}

#[test]
fn an_error_on_close_changes_no_file() {
    if lacks("strace") {
        return;
    }
    for arguments in [
        THREE_FILES,
        "main.jsonnet --no-cache -o out/a",
        "main.jsonnet --no-cache --profile out/a",
        "build main.jsonnet --no-cache -o out/a --depfile out/z",
    ] {
        let rehearsal = three_files();
        with_faults(&rehearsal, &[], arguments).exits(0);
        let trace = rehearsal.read("../trace");
        let closes: Vec<_> = trace.lines().filter(|line| line.starts_with("close(")).collect();
        let last = closes.iter().rposition(|line| line.contains("/.jitsonnet-")).unwrap();

        let project = three_files();
        let (before, fault) =
            (project.snapshot(""), format!("close:error=EDQUOT:when={}", last + 1));
        assert_mentions(&with_faults(&project, &[&fault], arguments).exits(1).stderr, &["quota"]);
        assert!(project.snapshot("") == before, "{arguments}");
    }
}
