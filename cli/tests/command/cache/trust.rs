//! The cache holds machine code, so nothing that another user could have written is used.

use std::os::unix::fs::{MetadataExt, lchown};

use super::{ANSWER, BUILD, RUN, compiled, entries, own_folder, project};
use crate::support::{Expect, Project, assert_mentions, lacks};

const NOBODY: u32 = 65534;

fn filled() -> Project {
    let project = project();
    project.jitsonnet(RUN).prints(ANSWER);
    project
}

/// The run gives the right answer and one warning.
#[track_caller]
fn warns(project: &Project, parts: &[&str]) {
    let printed = project.jitsonnet(RUN).exits(0);
    assert_eq!((&*printed.stdout, printed.stderr.lines().count()), (ANSWER, 1), "{parts:?}");
    assert_mentions(&printed.stderr, &["warning: ", "cache"]);
    assert_mentions(&printed.stderr, parts);
}

fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap()
}

#[test]
fn it_is_private_whatever_the_umask() {
    let project = project();
    project.shell(&format!("umask 0; \"$JITSONNET\" {RUN}")).prints(ANSWER);
    for name in project.files("../cache").iter().chain([&own_folder(&project), &"../cache".into()])
    {
        assert_eq!(project.mode(name) & 0o077, 0, "{name}");
    }
}

#[test]
fn a_folder_that_others_can_write_to_is_neither_read_nor_written() {
    let project = filled();
    let before = project.snapshot("../cache");
    project.write("factor.libsonnet", "{ n: 4 / 2 }");
    for folder in ["../cache".to_owned(), own_folder(&project)] {
        for mode in [0o720, 0o702, 0o1777] {
            project.set_mode(&folder, mode);
            let reason =
                format!("{} is writable by other users (mode {mode:o})", last_part(&folder));
            warns(&project, &[&reason]);
            for command in [BUILD, "cache dir"] {
                assert_mentions(&project.jitsonnet(command).exits(0).stderr, &[&reason]);
            }
            assert!(compiled(&project, RUN)[0] >= 3);
            project.jitsonnet(RUN).arg("--no-cache").prints(ANSWER);
            assert!(project.snapshot("../cache") == before);
        }
        project.set_mode(&folder, 0o755);
    }
    assert_eq!(compiled(&project, RUN)[0], 1);
}

#[test]
fn an_entry_that_others_can_write_to_is_replaced() {
    let project = filled();
    for name in entries(&project).into_iter().rev() {
        project.set_mode(&name, 0o660);
        warns(&project, &[last_part(&name), "writable by other users"]);
        project.jitsonnet(RUN).prints(ANSWER);
    }
    entries(&project).iter().for_each(|name| project.set_mode(name, 0o606));
    warns(&project, &["writable by other users"]);
    assert_eq!(compiled(&project, RUN), [0, 0]);
}

#[test]
fn what_another_user_owns_is_refused() {
    let project = filled();
    let owner = project.path("../cache").metadata().unwrap().uid();
    if owner != 0 {
        // Only root can give files away, but anyone can find a folder of root's.
        let printed = project.jitsonnet(RUN).env("JITSONNET_CACHE_DIR", "/").exits(0);
        return assert_mentions(&printed.stderr, &["/ is owned by another user (uid 0)"]);
    }
    let give = |name: &str, user| lchown(project.path(name), Some(user), None).unwrap();
    let folder = own_folder(&project);
    // The index is spoilt last, since the bundles that it named are then never opened.
    for name in entries(&project).iter().rev().chain([&folder, &"../cache".into()]) {
        give(name, NOBODY);
        warns(&project, &[last_part(name), "owned by another user (uid 65534)"]);
        give(name, owner);
    }

    let before = project.snapshot("../cache");
    give(&folder, NOBODY);
    assert_mentions(&project.jitsonnet("cache clean").exits(0).stderr, &["was not removed"]);
    assert!(project.snapshot("../cache") == before);
}

#[test]
fn only_the_root_may_be_a_link() {
    let project = filled();
    let replace_with_link = |name: &str, moved: &str| {
        std::fs::rename(project.path(name), project.path(moved)).unwrap();
        project.link(name, project.path(moved).to_str().unwrap());
    };
    let (folder, entry) = (own_folder(&project), entries(&project).remove(0));
    replace_with_link("../cache", "root");
    assert_eq!(compiled(&project, RUN), [0, 0]);
    replace_with_link(&entry, "entry");
    warns(&project, &[last_part(&entry), "symbolic link"]);

    replace_with_link(&format!("{folder}/ledger"), "ledger");
    let ledger = project.bytes("ledger");
    project.write("factor.libsonnet", "{ n: 4 / 2 }");
    warns(&project, &["ledger is a symbolic link"]);
    assert_eq!(project.bytes("ledger"), ledger);

    replace_with_link(&folder, "folder");
    warns(&project, &[last_part(&folder), "symbolic link"]);
}

#[test]
fn a_named_pipe_is_not_waited_for() {
    if lacks("mkfifo") {
        return;
    }
    let project = filled();
    let names = project.files("../cache");
    names.iter().for_each(|name| project.remove(name));
    project.command("mkfifo", "").args(&names).prints("");
    warns(&project, &["not a regular file"]);
    assert_eq!(compiled(&project, RUN), [0, 0]);
}
