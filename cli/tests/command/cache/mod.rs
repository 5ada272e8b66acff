//! The compile cache: never stale, and never more than a cost in speed.

mod removal;
mod secrets;
mod trust;

use serde_json::json;

use crate::support::{Expect, Printed, Project, assert_mentions};

const ANSWER: &str = "400020000\n";

/// Three files, with a loop that is worth machine code.
fn project() -> Project {
    Project::new(&[
        ("main.jsonnet", "(import 'sum.libsonnet')(20000) * (import 'factor.libsonnet').n"),
        ("lib/sum.libsonnet", "function(n) std.foldl(function(a, b) a + b, std.range(1, n), 0)"),
        ("lib/factor.libsonnet", "{ n: 1 + 1 }"),
    ])
}

const RUN: &str = "run -J lib main.jsonnet";
const BUILD: &str = "build -J lib main.jsonnet --emit obj";

/// How many files, and how many shapes, a command compiles.
fn compiled(project: &Project, arguments: &str) -> [usize; 2] {
    let timings = project.jitsonnet(arguments).arg("--timings").exits(0).stderr;
    ["files:", "shapes:"].map(|row| {
        let row = timings.lines().find(|line| line.starts_with(row)).unwrap();
        row.split(", ").find_map(|count| count.strip_suffix(" compiled")).unwrap().parse().unwrap()
    })
}

fn entries(project: &Project) -> Vec<String> {
    project.files("../cache").into_iter().filter(|name| !name.ends_with("/ledger")).collect()
}

/// The folder that this build of the compiler made.
fn own_folder(project: &Project) -> String {
    entries(project)[0].rsplit_once('/').unwrap().0.to_owned()
}

#[test]
fn an_edit_recompiles_one_file() {
    let project = project();
    let [files, shapes] = compiled(&project, RUN);
    assert!(files >= 3 && shapes >= 1, "{files} files, {shapes} shapes");
    assert_eq!(compiled(&project, RUN), [0, 0]);
    let timings = project.jitsonnet(RUN).arg("--timings").exits(0).stderr;
    assert_mentions(&timings, &["files: 3 read, 0 compiled, 3 cache hits"]);
    project.write("lib/factor.libsonnet", "{ n: 1 + 2 }");
    assert_eq!(compiled(&project, RUN)[0], 1);
}

#[test]
fn run_and_build_share_it() {
    let project = project();
    project.jitsonnet(BUILD).prints("");
    assert_eq!(compiled(&project, RUN), [0, 0]);
    project.write("lib/factor.libsonnet", "{ n: 1 + 2 }");
    project.jitsonnet(RUN).succeeds();
    assert_eq!(compiled(&project, BUILD)[0], 0);
}

#[test]
fn run_compiles_only_what_is_forced() {
    let project = project();
    project.write("main.jsonnet", "[import 'sum.libsonnet', 1][1]");
    assert_eq!(compiled(&project, RUN)[0], 1);
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let project = project();
    for (code, answer) in [("{ n: 1 + 1 }", ANSWER), ("{ n: 1 - 1 }", "0\n")] {
        project.write("lib/factor.libsonnet", code);
        project.backdate("lib/factor.libsonnet");
        project.jitsonnet(RUN).prints(answer);
    }
}

#[test]
fn a_file_that_shadows_an_import_is_seen() {
    let project = project();
    project.jitsonnet(RUN).prints(ANSWER);
    project.write("factor.libsonnet", "{ n: 0 }");
    project.jitsonnet(RUN).prints("0\n");
    project.remove("factor.libsonnet");
    project.jitsonnet(RUN).prints(ANSWER);
}

#[test]
fn it_holds_neither_results_nor_paths() {
    let code = "[std.thisFile, importstr 'name', std.extVar('x')]";
    let project = Project::new(&[("a/main.jsonnet", code), ("b/main.jsonnet", code)]);
    for (folder, secret) in [("a", "secret-1"), ("b", "secret-2"), ("b", "secret-3")] {
        project.write(&format!("{folder}/name"), secret);
        let main = format!("{folder}/main.jsonnet");
        project.jitsonnet(&format!("{main} -V x={secret}")).gives(json!([main, secret, secret]));
    }
    for (name, bytes) in project.snapshot("../cache") {
        assert!(!String::from_utf8_lossy(&bytes).contains("secret-"), "{name}");
    }
}

#[test]
fn any_damaged_entry_is_rebuilt() {
    let project = project();
    project.jitsonnet(RUN).prints(ANSWER);
    let (names, before) = (entries(&project), project.snapshot("../cache"));
    assert!(names.len() >= 3, "{names:?}");
    for (name, other) in names.iter().zip(names.iter().cycle().skip(1)) {
        let sound = project.bytes(name);
        let flipped = |at: usize| {
            let mut bytes = sound.clone();
            bytes[at] ^= 1;
            bytes
        };
        for damaged in [
            flipped(0),
            flipped(sound.len() / 2),
            flipped(sound.len() - 1),
            Vec::new(),
            sound[..sound.len() - 8].to_vec(),
            [&sound[..], &[0; 8]].concat(),
            vec![0; sound.len()],
            project.bytes(other),
        ] {
            project.write(name, &damaged);
            project.jitsonnet(RUN).prints(ANSWER);
            assert_eq!(compiled(&project, RUN), [0, 0], "{name}");
            before.iter().for_each(|(name, bytes)| project.write(name, bytes));
        }
    }
}

#[test]
fn a_long_index_forgets_its_oldest_records() {
    let project = project();
    project.jitsonnet(RUN).prints(ANSWER);
    let index = own_folder(&project) + "/index";
    project.write(&index, [vec![0; 2 << 20], project.bytes(&index)].concat());
    project.write("factor.libsonnet", "{ n: 4 / 2 }");
    assert_eq!(compiled(&project, RUN)[0], 1);
    assert!(project.bytes(&index).len() < 3 << 19);
    assert_eq!(compiled(&project, RUN)[0], 0);
}

#[test]
fn an_unusable_folder_costs_only_speed() {
    let project = project();
    for folder in ["main.jsonnet", "main.jsonnet/cache", "/dev/null"] {
        project.jitsonnet(RUN).env("JITSONNET_CACHE_DIR", folder).prints(ANSWER);
        project.jitsonnet(BUILD).env("JITSONNET_CACHE_DIR", folder).prints("");
    }
    project.jitsonnet(RUN).env_clear().prints(ANSWER);

    // A limit on file size stands in for a full disk, and binds root too.
    project.shell(&format!("ulimit -f 0; \"$JITSONNET\" {RUN}")).prints(ANSWER);
    assert_eq!(entries(&project), [""; 0]);

    project.jitsonnet(RUN).prints(ANSWER);
    let folder = own_folder(&project);
    project.set_mode(&folder, 0o500);
    project.write("factor.libsonnet", "{ n: 0 }");
    project.jitsonnet(RUN).prints("0\n");
    project.set_mode(&folder, 0o700);
}

#[test]
fn no_cache_neither_reads_nor_writes() {
    let project = project();
    let (run, build) = (format!("{RUN} --no-cache"), format!("{BUILD} --no-cache"));
    let cold = [compiled(&project, &run), compiled(&project, &build)];
    assert!(!project.has("../cache"));
    project.jitsonnet(BUILD).prints("");
    assert_eq!([compiled(&project, &run), compiled(&project, &build)], cold);
}

#[test]
fn dir_follows_the_environment() {
    let project = project();
    let mut command = project.jitsonnet("cache dir");
    command.env_clear().fails(&["JITSONNET_CACHE_DIR"]);
    command.env("HOME", "/home/user").prints("/home/user/.cache/jitsonnet\n");
    command.env("XDG_CACHE_HOME", "/caches").prints("/caches/jitsonnet\n");
    command.env("JITSONNET_CACHE_DIR", "/chosen").prints("/chosen\n");

    project.jitsonnet(RUN).env_clear().env("HOME", project.path("home")).prints(ANSWER);
    assert!(!project.files("home/.cache/jitsonnet").is_empty());
}

#[test]
fn sixteen_processes_share_an_empty_cache() {
    let project = project();
    let code = "(import 'main.jsonnet') + std.extVar('n')";
    let start = |n| project.eval(&format!("-J lib --ext-code n={n}+0"), code).spawn().unwrap();
    let children: Vec<_> = (0..16).map(start).collect();
    for (n, child) in children.into_iter().enumerate() {
        let printed = Printed::with_status(0, child.wait_with_output().unwrap(), &n);
        assert_eq!((printed.stdout, printed.stderr), (format!("{}\n", 400020000 + n), "".into()));
    }
    assert_eq!(compiled(&project, RUN)[0], 0);
    project.jitsonnet(RUN).prints(ANSWER);
}
