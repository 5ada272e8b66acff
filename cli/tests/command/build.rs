//! `jitsonnet build`, and executables that stand alone.

use serde_json::json;

use crate::support::{Expect, Project, assert_mentions, lacks};

fn with_imports() -> Project {
    let main = "{
        near: (import 'near.libsonnet').double(21),
        far: import 'far.libsonnet',
        data: import 'data.json',
        text: importstr 'note.txt',
        bytes: importbin 'note.txt',
    }";
    Project::new(&[
        ("src/app.jsonnet", main),
        ("src/near.libsonnet", "{ double(x):: x * 2 }"),
        ("src/data.json", r#"{ "a": [1, null] }"#),
        ("src/note.txt", "hi"),
        ("vendor/far.libsonnet", "std.join('-', std.map(std.toString, std.range(1, 3)))"),
    ])
}

#[test]
fn an_executable_needs_no_sources_tools_or_symbols() {
    let project = with_imports();
    let expected = json!({
        "near": 42, "far": "1-2-3", "data": { "a": [1, null] }, "text": "hi", "bytes": [104, 105],
    });
    project.jitsonnet("build src/app.jsonnet -J vendor").env("PATH", "").prints("");
    let by_run = project.jitsonnet("run src/app.jsonnet -J vendor").succeeds();

    project.write("src/note.txt", "changed");
    project.execute("app", "").prints(&by_run);
    ["src", "vendor", "../cache"].iter().for_each(|folder| project.remove(folder));
    project.execute("app", "").env_clear().env("PATH", "").gives(expected.clone());
    assert_eq!(project.files(".."), ["../project/app"]);

    if !lacks("strip") {
        project.command("strip", "app").prints("");
        project.execute("app", "").gives(expected);
        project.execute("app", "--ext-code x=1+1").prints(&by_run);
    }
}

#[test]
fn the_same_sources_give_the_same_bytes() {
    let (first, second) = (with_imports(), with_imports());
    let build = |project: &Project, threads, flags| {
        let mut command = project.jitsonnet("build src/app.jsonnet -J vendor -o out");
        command.args(str::split_whitespace(flags)).env("RAYON_NUM_THREADS", threads).prints("");
        project.bytes("out")
    };
    let (executable, object) = (build(&first, "1", ""), build(&first, "1", "--emit obj"));

    // This cache is filled in another order, by other programs and by a run.
    second.backdate("src/app.jsonnet");
    second.eval("", "[x * 2 for x in std.range(1, 9999)][5]").succeeds();
    second.jitsonnet("run src/app.jsonnet -J vendor").succeeds();
    assert!(build(&second, "4", "") == executable, "the executables differ");
    for (threads, flags) in [("2", "--emit obj"), ("7", "--emit obj --no-cache")] {
        assert!(build(&second, threads, flags) == object, "{threads} threads, {flags}");
    }
}

#[test]
fn a_bad_import_warns_and_fails_only_if_forced() {
    let project = Project::of(
        "function(pick) { fine: 1, gone: import 'gone.libsonnet', bad: import 'bad.libsonnet' }[pick]",
    );
    project.write("bad.libsonnet", "{ a: }");
    let warnings = project.jitsonnet("build main.jsonnet").exits(0).stderr;
    assert_mentions(&warnings, &["warning: ", "gone.libsonnet", "bad.libsonnet:1:6"]);

    project.write("gone.libsonnet", "'too late'");
    project.execute("main", "-A pick=fine").prints("1\n");
    project.execute("main", "-A pick=gone").fails(&["couldn't open import \"gone.libsonnet\""]);
    project.execute("main", "-A pick=bad").fails(&["bad.libsonnet:1:6", "expected an expression"]);
}

#[test]
fn many_bad_imports_take_a_few_lines() {
    let imports: String = (0..40).map(|n| format!("import 'gone{n}.libsonnet',")).collect();
    let project = Project::of(&format!("[{imports}]"));
    let warnings = project.jitsonnet("build main.jsonnet --emit obj").exits(0).stderr;
    assert!(warnings.lines().count() <= 6, "{warnings}");
    assert_mentions(&warnings, &["gone0.libsonnet", "37 more"]);
}

#[test]
fn a_fault_in_the_entry_file_fails_the_build() {
    for (code, message) in [("{ a: }", "expected an expression"), ("{ a:: b }", "Unknown variable")]
    {
        let project = Project::of(code);
        project.jitsonnet("build main.jsonnet").fails(&["main.jsonnet:1:", message]);
        project.jitsonnet("build main.jsonnet --emit ir").fails(&["main.jsonnet:1:", message]);
        assert_eq!(project.files(""), ["main.jsonnet"]);
    }
    Project::new(&[]).jitsonnet("build gone.jsonnet").fails(&["gone.jsonnet", "no such file"]);
}

#[test]
fn each_stage_can_be_listed() {
    let project = Project::of("function(width) { area: width * width }");
    for (stage, parts) in [
        ("ir", ["width", "area"]),
        ("clif", ["block0", "fmul"]),
        ("asm --target x86_64-linux", ["mulsd", "ret"]),
        ("asm --target aarch64-linux", ["fmul d", "ret"]),
    ] {
        let listing = project.jitsonnet(&format!("build main.jsonnet --emit {stage}")).succeeds();
        assert_mentions(&listing, &parts);
        project.jitsonnet(&format!("build main.jsonnet -o listing --emit {stage}")).prints("");
        assert_eq!(project.read("listing"), listing);
    }
    assert_eq!(project.files(""), ["listing", "main.jsonnet"]);
}

#[test]
fn an_executable_takes_the_flags_of_run() {
    let project = Project::of(
        "local depth(n) = if n == 0 then 0 else 1 + depth(n - 1);
        function(pick) {
            text: 'a',
            list: [1, { z: 1, a: 'no' }],
            files: { 'sub/a': { n: 1 } },
            deep: depth(200),
            native: std.native('sha256')('') + (import 'tk').env,
        }[pick]",
    );
    project.jitsonnet("build main.jsonnet -o program").prints("");
    for (status, flags) in [
        (0, "-A pick=text -S"),
        (0, "-A pick=text -S --no-trailing-newline"),
        (0, "-A pick=list -y"),
        (0, "-A pick=list -y -f yaml --preserve-order"),
        (0, "-A pick=deep"),
        (1, "-A pick=deep -s 20"),
        (1, "-A pick=deep -s 20 -t 4"),
        (0, "-A pick=native --natives tanka -V tanka.dev/environment=prod"),
        (1, "-A pick=native"),
        (3, "-A pick=files -m out -f yaml --check"),
        (1, "-A pik=text"),
        (1, ""),
    ] {
        let built = project.execute("program", flags).exits(status);
        let run = project.jitsonnet(&format!("main.jsonnet {flags}")).exits(status);
        assert_eq!((built.stdout, built.stderr), (run.stdout, run.stderr), "{flags}");
    }

    project.write("out/old.yaml", "");
    project.execute("program", "-A pick=files -c -m out -o list -f yaml --prune").exits(0);
    assert_eq!(project.files("out"), ["out/sub/a.yaml"]);
    assert_eq!(project.read("list"), "out/sub/a.yaml\n");
    project.execute("program", "-A pick=deep --profile folded --timings").exits(0);
    assert!(project.has("folded"));

    for flags in ["--unknown", "stray.jsonnet", "-s many", "-V", "-f toml"] {
        project.execute("program", flags).fails(&["error: "]);
    }
}
