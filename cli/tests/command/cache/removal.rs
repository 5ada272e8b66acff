//! What leaves the cache: old entries to keep its size, and all of ours with `cache clean`.

use std::fs::{File, FileTimes};
use std::time::{Duration, SystemTime};

use super::{ANSWER, BUILD, RUN, compiled, entries, own_folder, project};
use crate::support::{Expect, Project, assert_mentions, lacks};

const MEGABYTE: usize = 1 << 20;
const OTHER_BUILD: &str = "../cache/build-0123456789abcdef";

/// A program whose entry takes about a tenth of a megabyte.
fn large(n: usize) -> String {
    format!("local n = {n}; '{}' + n", "x".repeat(100_000))
}

fn run_within_a_megabyte(project: &Project, n: usize) {
    project.write("main.jsonnet", large(n));
    project.jitsonnet("main.jsonnet").env("JITSONNET_CACHE_MB", "1").succeeds();
}

fn size(project: &Project) -> usize {
    project.snapshot("../cache").values().map(Vec::len).sum()
}

#[test]
fn old_entries_are_evicted_to_keep_the_size() {
    let project = Project::new(&[]);
    run_within_a_megabyte(&project, 0);
    let foreign = ["../cache/notes.txt".to_owned(), own_folder(&project) + "/notes.txt"];
    foreign.iter().for_each(|name| project.write(name, "mine"));
    for n in 1..25 {
        run_within_a_megabyte(&project, n);
        assert!(size(&project) <= MEGABYTE);
    }
    assert_eq!(compiled(&project, "main.jsonnet")[0], 0);
    project.write("main.jsonnet", large(0));
    assert_eq!(compiled(&project, "main.jsonnet")[0], 1);
    foreign.iter().for_each(|name| assert_eq!(project.read(name), "mine"));
}

#[test]
fn an_entry_in_use_stays_whatever_its_access_time() {
    let project = Project::new(&[("kept.jsonnet", &large(100))]);
    project.jitsonnet("kept.jsonnet").succeeds();
    let kept = entries(&project);
    let day = Duration::from_hours(24);
    for n in 0..25 {
        for name in entries(&project) {
            let now = SystemTime::now();
            let accessed = if kept.contains(&name) { now - day } else { now + day };
            let file = File::open(project.path(&name)).unwrap();
            file.set_times(FileTimes::new().set_accessed(accessed)).unwrap();
        }
        run_within_a_megabyte(&project, n);
        assert_eq!(compiled(&project, "kept.jsonnet")[0], 0, "after {n} others");
    }
}

#[test]
fn the_size_holds_after_commands_that_fail() {
    let project = Project::new(&[]);
    let imports: Vec<String> = (0..15).map(|n| format!("import '{n}.libsonnet'")).collect();
    project.write("main.jsonnet", format!("[{}, error 'no']", imports.join(", ")));
    let commands = ["run", "build -o missing/main", "build -o 0.libsonnet", "build --emit ir -o ."];
    for (round, command) in commands.into_iter().enumerate() {
        (0..15).for_each(|n| project.write(&format!("{n}.libsonnet"), large(round * 15 + n)));
        project.jitsonnet(command).arg("main.jsonnet").env("JITSONNET_CACHE_MB", "1").exits(1);
        assert!((1..=MEGABYTE).contains(&size(&project)), "{command}: {}", size(&project));
    }
}

#[test]
fn entries_are_counted_again_if_the_ledger_is_lost() {
    let project = Project::new(&[]);
    for n in 0..15 {
        project.write("main.jsonnet", large(n));
        project.jitsonnet("main.jsonnet").succeeds();
    }
    project.remove(&(own_folder(&project) + "/ledger"));
    run_within_a_megabyte(&project, 15);
    assert!(size(&project) <= MEGABYTE);
}

#[test]
fn a_signal_leaves_no_temporary_file() {
    if lacks("strace") {
        return;
    }
    let project = Project::of(&large(0));
    // The third write is the first of the entry, after two to the ledger.
    let strace = "strace -f -o ../trace -e inject=write:signal=TERM:when=3";
    project.shell(&format!("{strace} \"$JITSONNET\" build main.jsonnet")).output().unwrap();
    let trace = project.read("../trace");
    assert_mentions(&trace, &["killed by SIGTERM"]);
    let lacks_unnamed_files = trace.contains("EOPNOTSUPP");
    assert!(lacks_unnamed_files || !project.files("../cache").concat().contains(".tmp"));
}

#[test]
fn entries_are_stored_where_a_file_cannot_be_linked() {
    if lacks("strace") {
        return;
    }
    let project = project();
    let strace = "strace -f -o ../trace -e inject=linkat:error=ENOENT";
    project.shell(&format!("{strace} \"$JITSONNET\" {RUN}")).prints(ANSWER);
    assert_eq!(compiled(&project, RUN), [0, 0]);
}

#[test]
fn other_builds_count_towards_the_size() {
    let project = Project::new(&[]);
    (0..6).for_each(|n| run_within_a_megabyte(&project, n));
    std::fs::rename(project.path(&own_folder(&project)), project.path(OTHER_BUILD)).unwrap();
    for n in 0..15 {
        run_within_a_megabyte(&project, n);
        assert!(size(&project) <= MEGABYTE);
    }
    assert!(!project.has(OTHER_BUILD));
}

#[test]
fn a_bad_size_gets_a_warning_and_the_default() {
    let project = project();
    for size in ["lots", "1G", "-1", "1.5", " 1", "99999999999999999999"] {
        for command in [RUN, BUILD] {
            let printed = project.jitsonnet(command).env("JITSONNET_CACHE_MB", size).exits(0);
            assert_mentions(&printed.stderr, &["warning: JITSONNET_CACHE_MB", size, "512"]);
            assert_eq!(printed.stderr.lines().count(), 1);
        }
    }
    assert_eq!(compiled(&project, RUN), [0, 0]);
    project.jitsonnet(RUN).env("JITSONNET_CACHE_MB", "").prints(ANSWER);

    project.write("factor.libsonnet", "{ n: 4 / 2 }");
    project.jitsonnet(RUN).env("JITSONNET_CACHE_MB", "0").prints(ANSWER);
    assert_eq!(entries(&project), [""; 0]);
}

#[test]
fn clean_removes_every_build_and_nothing_else() {
    let project = project();
    project.jitsonnet("cache clean").prints("");
    project.jitsonnet(RUN).prints(ANSWER);
    let own = own_folder(&project);
    std::fs::rename(project.path(&own), project.path(OTHER_BUILD)).unwrap();
    project.jitsonnet(RUN).prints(ANSWER);
    project.write(&format!("{own}/.tmp-0123456789abcdef"), "left by a process that was killed");

    let mut foreign = [
        "../cache/build-0000000000000001/ledger".to_owned(),
        "../cache/build-0000000000000001/shapes".to_owned(),
        "../cache/build-0000000000000002".to_owned(),
        "../cache/build-notes/a".to_owned(),
        "../cache/mine.txt".to_owned(),
        format!("{own}/folder/shapes"),
        format!("{own}/mine.txt"),
    ];
    foreign.iter().for_each(|name| project.write(name, "mine"));
    let empty = "../cache/build-0000000000000003";
    std::fs::create_dir(project.path(empty)).unwrap();
    project.jitsonnet("cache clean").prints("");
    foreign.sort();
    assert_eq!(project.files("../cache"), foreign);
    assert!(project.has(empty) && !project.has(OTHER_BUILD));
    project.jitsonnet(RUN).prints(ANSWER);
}

#[test]
fn clean_follows_no_link() {
    let project = project();
    project.jitsonnet(RUN).prints(ANSWER);
    std::fs::rename(project.path(&own_folder(&project)), project.path("saved")).unwrap();
    project.link(OTHER_BUILD, "../project/saved");
    let saved = project.snapshot("saved");
    project.jitsonnet("cache clean").prints("");
    assert!(project.snapshot("saved") == saved && project.has(OTHER_BUILD));
}
