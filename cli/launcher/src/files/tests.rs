use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::{Contents, Error, Outcome, Plan, Rendered, deliver_from, diff, replace};

/// A working folder inside a temporary one, so that keys have somewhere to escape to.
struct Project {
    root: tempfile::TempDir,
    dir: PathBuf,
}

impl Project {
    /// Each file holds `old\n`.
    fn with(files: &[&str]) -> Self {
        let root = tempfile::tempdir().unwrap();
        let dir = root.path().canonicalize().unwrap().join("project");
        fs::create_dir_all(dir.join("out")).unwrap();
        for file in files {
            fs::create_dir_all(dir.join(file).parent().unwrap()).unwrap();
            fs::write(dir.join(file), "old\n").unwrap();
        }
        Self { root, dir }
    }

    fn link(&self, name: &str, target: &str) {
        symlink(target, self.dir.join(name)).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.dir.join(name)).unwrap()
    }

    fn metadata(&self, name: &str) -> fs::Metadata {
        fs::symlink_metadata(self.dir.join(name)).unwrap()
    }

    fn snapshot(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let entries = walkdir::WalkDir::new(self.root.path()).into_iter().flatten();
        entries
            .map(|entry| {
                let contents = entry.file_type().is_file().then(|| fs::read(entry.path()).unwrap());
                (entry.into_path(), contents)
            })
            .collect()
    }

    fn run(&self, plan: Plan, rendered: &Rendered) -> (Outcome, String, String) {
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let outcome = deliver_from(&self.dir, &plan, rendered, &mut stdout, &mut stderr).unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (outcome, text(stdout), text(stderr))
    }

    fn run_into(
        &self,
        plan: Plan,
        rendered: &Rendered,
        fault: io::ErrorKind,
    ) -> Result<Outcome, Error> {
        deliver_from(&self.dir, &plan, rendered, &mut Failing(fault), &mut io::sink())
    }

    #[track_caller]
    fn refuses(&self, plan: Plan, rendered: &Rendered, reason: &str) {
        let before = self.snapshot();
        let mut stdout = Vec::new();
        let error =
            deliver_from(&self.dir, &plan, rendered, &mut stdout, &mut io::sink()).unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
        assert_eq!(self.snapshot(), before);
        assert_eq!(stdout, b"");
    }
}

struct Failing(io::ErrorKind);

impl Write for Failing {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(self.0.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn single() -> Rendered {
    Rendered::Single("new\n".into())
}

fn keys(keys: &[&str]) -> Rendered {
    Rendered::Multi(keys.iter().map(|&key| (key.into(), "new\n".into())).collect())
}

fn to_file(path: &str) -> Plan<'_> {
    Plan { output_file: Some(Path::new(path)), ..Plan::default() }
}

fn to_dir(path: &str) -> Plan<'_> {
    Plan { multi_dir: Some(Path::new(path)), ..Plan::default() }
}

fn creating(mut plan: Plan) -> Plan {
    plan.create_dirs = true;
    plan
}

fn checking(mut plan: Plan) -> Plan {
    plan.check = true;
    plan
}

fn pruning(mut plan: Plan) -> Plan {
    plan.prune = true;
    plan
}

#[test]
fn single_output_goes_to_stdout_or_a_file() {
    let project = Project::with(&[]);
    assert_eq!(project.run(Plan::default(), &single()).1, "new\n");
    project.refuses(to_file("a b/é.json"), &single(), "pass -c");
    project.refuses(to_file("out"), &single(), "is a directory");
    project.refuses(to_file("fresh/"), &single(), "is a directory");
    assert_eq!(project.run(creating(to_file("a b/é.json")), &single()).1, "");
    assert_eq!(project.read("a b/é.json"), "new\n");
}

#[test]
fn files_are_listed_as_spelled() {
    let project = Project::with(&[]);
    for folder in ["out", "out/"] {
        let (_, list, _) = project.run(creating(to_dir(folder)), &keys(&["/abs", "a", "b/c"]));
        assert_eq!(list, "out//abs\nout/a\nout/b/c\n");
    }
    assert_eq!(project.read("out/abs"), "new\n");
    let plan = Plan { output_file: Some(Path::new("list")), ..to_dir("out") };
    assert_eq!(project.run(plan, &keys(&["a"])).1, "");
    assert_eq!(project.read("list"), "out/a\n");
    project.refuses(plan, &keys(&["../list"]), "the same file");
}

#[test]
fn replacing_keeps_permissions_and_spares_open_readers() {
    let project = Project::with(&["a"]);
    fs::set_permissions(project.dir.join("a"), Permissions::from_mode(0o662)).unwrap();
    let reader = File::open(project.dir.join("a")).unwrap();
    project.run(to_file("a"), &single());
    assert_eq!(io::read_to_string(reader).unwrap(), "old\n");
    assert_eq!(project.read("a"), "new\n");
    assert_eq!(project.metadata("a").mode() & 0o777, 0o662);
}

#[test]
fn new_files_get_the_usual_permissions() {
    let project = Project::with(&["usual"]);
    project.run(to_file("a"), &single());
    assert_eq!(project.metadata("a").mode(), project.metadata("usual").mode());
}

#[test]
fn write_protection_counts_as_it_does_for_a_plain_write() {
    let project = Project::with(&["a"]);
    let path = project.dir.join("a");
    fs::set_permissions(&path, Permissions::from_mode(0o444)).unwrap();
    let writable = File::options().write(true).open(&path).is_ok();
    assert_eq!(
        replace(&[(&path, Contents { parts: &[b"new"], executable: false })]).is_ok(),
        writable
    );
    assert_eq!(project.metadata("a").mode() & 0o777, 0o444);
}

#[test]
fn unchanged_files_keep_their_time_unless_named_by_output_file() {
    let project = Project::with(&[]);
    project.run(to_dir("out"), &keys(&["a"]));
    let then = SystemTime::UNIX_EPOCH + Duration::from_secs(1000);
    File::open(project.dir.join("out/a")).unwrap().set_modified(then).unwrap();
    project.run(to_dir("out"), &keys(&["a"]));
    assert_eq!(project.metadata("out/a").modified().unwrap(), then);
    project.run(to_file("out/a"), &single());
    assert_ne!(project.metadata("out/a").modified().unwrap(), then);
}

#[test]
fn links_are_written_through() {
    let project = Project::with(&["../real"]);
    project.link("out/a", "../../real");
    project.link("out/b", "dangling");
    project.link("out/cycle", "cycle");
    project.run(to_dir("out"), &keys(&["a", "b"]));
    assert!(project.metadata("out/a").is_symlink() && project.metadata("out/b").is_symlink());
    assert_eq!(project.read("../real"), "new\n");
    assert_eq!(project.read("out/dangling"), "new\n");
    project.refuses(to_dir("out"), &keys(&["cycle"]), "symbolic links");
}

#[test]
fn descriptors_are_written_in_place() {
    let project = Project::with(&["redirected"]);
    let file = File::options().read(true).write(true).open(project.dir.join("redirected")).unwrap();
    project.link("stdout", &format!("/dev/fd/{}", file.as_raw_fd()));
    project.run(to_file("stdout"), &single());
    assert_eq!(file.metadata().unwrap().ino(), project.metadata("redirected").ino());
    assert_eq!(project.read("redirected"), "new\n");

    let (mut reader, writer) = io::pipe().unwrap();
    let path = format!("/dev/fd/{}", writer.as_raw_fd());
    project.run(to_file(&path), &single());
    let mut received = [0; 4];
    reader.read_exact(&mut received).unwrap();
    assert_eq!(&received, b"new\n");
    project.refuses(checking(to_file(&path)), &single(), "files to compare");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_device_changes_no_file() {
    let project = Project::with(&["out/a.json", "out/stale.json"]);
    project.link("out/z", "/dev/full");
    project.refuses(to_file("out/z"), &single(), "out/z: No space left");
    let plan = pruning(creating(to_dir("out")));
    project.refuses(plan, &keys(&["a.json", "b/c/d", "z"]), "No space left");
}

#[test]
fn a_bad_key_changes_no_file() {
    let project = Project::with(&["out/a", "out/folder/file"]);
    project.link("out/alias", "a");
    let long = format!("fresh/{}", "x".repeat(300));
    for (key, reason) in [
        ("", "not a file name"),
        ("b/", "not a file name"),
        ("b/.", "not a file name"),
        ("..", "not a file name"),
        ("b\0", "not a file name"),
        ("./a", "the same file"),
        ("b/../a", "the same file"),
        ("alias", "the same file"),
        ("new//file", "the same file"),
        ("new", "both a file and the folder"),
        ("folder", "is a directory"),
        ("folder/file/x", "Not a directory"),
        (&long, "too long"),
    ] {
        project.refuses(creating(to_dir("out")), &keys(&["a", "new/file", key]), reason);
    }
    project.refuses(to_dir("out"), &keys(&["a", "new/file"]), "pass -c");
}

#[test]
fn keys_leave_the_folder_only_for_visible_project_paths() {
    let project = Project::with(&["../other/deep/file", ".git/config"]);
    project.link("out/deep", "../../other/deep");
    project.link("vendored", "../other");
    project.link("git", ".git");
    let plan = creating(to_dir("out"));
    project.run(plan, &keys(&["../kustomization", ".hidden", "../out/.too", "../a/b"]));
    assert_eq!(project.read("kustomization"), "new\n");
    let escapes = [
        "../../x",
        "../../project2/x",
        "/../../x",
        "missing/../../../x",
        "../.git/config",
        "../a/.env",
        "../git/config",
        "../vendored/x",
        "deep/../x",
    ];
    for key in escapes {
        project.refuses(plan, &keys(&["first", key]), "--allow-outside-dir");
        project.refuses(checking(plan), &keys(&[key]), "--allow-outside-dir");
    }
    for key in escapes {
        project.run(Plan { allow_outside_dir: true, ..plan }, &keys(&[key]));
    }
    assert_eq!(project.read("../x"), "new\n");
}

#[test]
fn check_reports_drift_and_writes_nothing() {
    let project = Project::with(&["out/a.json", "out/stale.json"]);
    let rendered = keys(&["a.json", "sub/b.json"]);
    let plan = pruning(creating(to_dir("out")));
    let before = project.snapshot();
    let (outcome, stdout, stderr) = project.run(checking(plan), &rendered);
    assert_eq!(outcome, Outcome::Drift);
    assert_eq!(
        stdout,
        "--- out/a.json\n+++ out/a.json\n@@ -1 +1 @@\n-old\n+new\n\
         --- /dev/null\n+++ out/sub/b.json\n@@ -0,0 +1 @@\n+new\n\
         --- out/stale.json\n+++ /dev/null\n@@ -1 +0,0 @@\n-old\n"
    );
    assert_eq!(stderr, "would prune out/stale.json\n");
    assert_eq!(project.snapshot(), before);

    project.run(creating(to_dir("out")), &rendered);
    assert_eq!(project.run(checking(to_dir("out")), &rendered).0, Outcome::Done);
    assert_eq!(project.run(checking(plan), &rendered).0, Outcome::Drift);
    let empty = Rendered::Single(String::new());
    assert_eq!(project.run(checking(to_file("no/file")), &empty).0, Outcome::Drift);
    project.refuses(checking(Plan::default()), &single(), "pass -o or -m");
}

#[test]
fn prune_removes_only_leftovers() {
    let project = Project::with(&[
        "out/stale.yaml",
        "out/sub/stale.yaml",
        "out/README.md",
        "out/other.json",
        "out/other.yml",
        "out/.hidden.yaml",
        "out/.git/a.yaml",
        "out/folder.yaml/notes",
        "out/behind-link.yaml",
        "mine/a.yaml",
    ]);
    project.link("out/mine", "../mine");
    project.link("out/link.yaml", "../mine/a.yaml");
    project.link("out/a.yaml", "behind-link.yaml");
    let plan = Plan { output_file: Some(Path::new("out/list.yaml")), ..to_dir("out") };
    let rendered = keys(&["a.yaml", "sub/../b.yaml", "c.md"]);
    project.run(plan, &rendered);
    let mut expected = project.snapshot();
    expected.retain(|path, _| !path.ends_with("stale.yaml"));
    let (_, _, stderr) = project.run(pruning(plan), &rendered);
    assert!(stderr.starts_with("pruned out/stale.yaml\npruned out/sub/stale.yaml\nwarning: "));
    assert_eq!(project.snapshot(), expected);
    project.run(pruning(creating(to_dir("fresh"))), &keys(&["a.json"]));
}

#[test]
fn prune_refuses_folders_that_are_not_only_output() {
    let project = Project::with(&["out/data.json", "lib/a.libsonnet"]);
    project.link("alias.json", "out/data.json");
    project.link("out/lib", "../lib");
    project.link("here", ".");
    let (plan, rendered) = (pruning(to_dir("out")), keys(&["a.json"]));
    project.refuses(plan, &keys(&[]), "produced no files");
    project.refuses(pruning(to_file("a")), &single(), "pass -m");
    for folder in [".", "..", "here", "out/.."] {
        project.refuses(pruning(to_dir(folder)), &rendered, "the working folder");
    }
    for input in ["out/data.json", "alias.json", "out/lib/a.libsonnet"] {
        project.refuses(Plan { inputs: &[input.into()], ..plan }, &rendered, "the input");
    }
    for path in ["out", "out/lib", "out/missing"] {
        project.refuses(
            Plan { search_paths: &[path.into()], ..plan },
            &rendered,
            "the search path",
        );
    }
    let (inputs, search_paths) = (&["out/../lib/a.libsonnet".into()], &[".".into()]);
    project.run(Plan { inputs, search_paths, ..plan }, &rendered);
}

#[test]
fn a_closed_pipe_changes_neither_files_nor_verdict() {
    let project = Project::with(&["out/stale.json"]);
    let (plan, rendered) = (pruning(to_dir("out")), keys(&["a.json"]));
    let verdict = project.run_into(checking(plan), &rendered, io::ErrorKind::BrokenPipe);
    assert_eq!(verdict.unwrap(), Outcome::Drift);
    let full = project.run_into(plan, &rendered, io::ErrorKind::StorageFull);
    assert!(!full.unwrap_err().is_closed_pipe());
    assert!(project.dir.join("out/stale.json").exists());
    let closed = project.run_into(plan, &rendered, io::ErrorKind::BrokenPipe);
    assert!(closed.unwrap_err().is_closed_pipe());
    assert!(!project.dir.join("out/stale.json").exists());
}

#[test]
fn replace_joins_parts_and_makes_executables() {
    let project = Project::with(&["existing"]);
    for name in ["existing", "fresh"] {
        replace(&[(&project.dir.join(name), Contents { parts: &[b"a", b"b"], executable: true })])
            .unwrap();
        assert_eq!(project.read(name), "ab");
        assert_ne!(project.metadata(name).mode() & 0o100, 0);
    }
}

fn diff_of(old: &str, new: &str) -> String {
    let mut out = Vec::new();
    diff::unified(
        &mut out,
        Path::new("f"),
        [Some(old.as_bytes()), Some(new.as_bytes())],
        &Default::default(),
    );
    String::from_utf8(out).unwrap().replacen("--- f\n+++ f\n", "", 1)
}

#[test]
fn diffs_have_context_and_mark_a_missing_newline() {
    assert_eq!(
        diff_of("a\n1\n2\n3\n4\n5\n6\n7\nz\n", "1\n2\n3\n4\n5\n6\n7\nz"),
        "@@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n\
         @@ -6,4 +5,4 @@\n 5\n 6\n 7\n-z\n+z\n\\ No newline at end of file\n"
    );
    assert_eq!(diff_of("a\nb\nc\n", "A\nb\nc\nb\n"), "@@ -1,3 +1,4 @@\n-a\n+A\n b\n c\n+b\n");
}

#[test]
fn large_diffs_are_quick() {
    let text = |line: fn(usize) -> String| (0..50_000).map(line).collect::<String>();
    let old = text(|n| format!("name: item-{n}\nversion: 1\n"));
    let start = Instant::now();
    let bumped = diff_of(&old, &text(|n| format!("name: item-{n}\nversion: 2\n")));
    assert_eq!(bumped.matches("\n-").count(), 50_000);
    diff_of(&old, &text(|n| format!("name: item-{}\nversion: 1\n", n * 7919 % 50_000)));
    assert!(start.elapsed() < Duration::from_secs(10));
}
