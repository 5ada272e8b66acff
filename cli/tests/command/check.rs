//! `--check` and `--verify-sources`.

use crate::support::{Expect, Project, assert_mentions};

#[test]
fn drift_exits_3_with_a_diff_and_writes_nothing() {
    let project = Project::of("{ a: { k: 1, m: 2 }, b: 'new', c: 'same' }");
    project.jitsonnet("main.jsonnet -c -m out -f yaml").succeeds();
    let mut check = project.jitsonnet("main.jsonnet -c -m out -o /dev/stdout -f yaml --check");
    check.prints("");

    project.write("out/a.yaml", "k: 1\nm: 1\n");
    project.remove("out/b.yaml");
    let before = project.snapshot("");
    let changed = "--- out/a.yaml\n+++ out/a.yaml\n@@ -1,2 +1,2 @@\n k: 1\n-m: 1\n+m: 2\n";
    let missing = "--- /dev/null\n+++ out/b.yaml\n@@ -0,0 +1 @@\n+new\n";
    assert_eq!(check.exits(3).stdout, [changed, missing].concat());
    assert_eq!(project.snapshot(""), before);

    project.remove("out");
    check.exits(3);
    assert!(!project.has("out"));
}

#[test]
fn one_file_can_be_checked() {
    let project = Project::new(&[("out.json", "1\n")]);
    project.eval("-o out.json --check", "1").prints("");
    assert_mentions(&project.eval("-o out.json --check", "2").exits(3).stdout, &["-1\n+2\n"]);
    assert_eq!(project.read("out.json"), "1\n");
}

#[test]
fn an_error_is_not_drift() {
    let project = Project::new(&[]);
    project.eval("-o out.json --check", "error 'broken'").fails(&["broken"]);
    project.eval("--check", "1").fails(&["-o or -m"]);
}

#[test]
fn a_stale_executable_cannot_pass() {
    let sources = [
        ("main.jsonnet", "{ a: import 'x.libsonnet', b:: importstr 'note', c:: import 'later' }"),
        ("vendor/x.libsonnet", "1"),
        ("note", "text"),
    ];
    let project = Project::new(&sources);
    project.jitsonnet("build main.jsonnet -J lib -J vendor -J first").exits(0);
    project.execute("main", "-c -m out").succeeds();

    // Another checkout, as in a later CI job.
    let verify = |change: &dyn Fn(&Project)| {
        let checkout = Project::new(&sources);
        change(&checkout);
        let mut command = project.execute("main", "-m out --check --verify-sources");
        command.arg(checkout.path(""));
        (command, checkout)
    };
    verify(&|_| {}).0.prints("");
    for harmless in ["unrelated.libsonnet", "lib/x.libsonnet"] {
        verify(&|checkout| checkout.write(harmless, "2")).0.prints("");
    }
    for name in ["main.jsonnet", "vendor/x.libsonnet", "note"] {
        verify(&|checkout| checkout.write(name, "2")).0.fails(&[name, "has changed"]);
        verify(&|checkout| checkout.remove(name)).0.fails(&[name, "is gone"]);
    }
    for name in ["x.libsonnet", "first/x.libsonnet", "lib/later"] {
        verify(&|checkout| checkout.write(name, "2")).0.fails(&[name, "is new"]);
    }
}

#[test]
fn sources_given_by_absolute_path_cannot_vouch_for_another_folder() {
    let (project, edited) = (Project::of("1"), Project::of("2"));
    project.jitsonnet("build").arg(project.path("main.jsonnet")).prints("");
    project.execute("main", "--verify-sources .").prints("1\n");
    project.execute("main", "--verify-sources").arg(edited.path("")).fails(&["main.jsonnet"]);
}

#[test]
fn the_values_of_a_secret_stay_out_of_the_diff() {
    let secret = "{ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db' }, \
        data: { same: 'HUSH' }, stringData: { token: std.repeat('HUSH and more: ', 9) + '\\n' + v } }";
    for (flags, value) in [
        ("-o out/a.json", "secret"),
        ("-o out/a.yaml -f yaml", "{ kind: 'List', items: [secret] }"),
        ("-o out/a.json -y", "[{}, secret]"),
        ("-o out/a.yaml -y -f yaml", "[{}, secret]"),
        ("-o out/a.yaml -S", "std.manifestYamlStream([{}, secret])"),
        ("-o out/a.json -S", "std.manifestJsonMinified(secret)"),
        ("-o out/a.toml -S", "std.manifestToml(secret)"),
        ("-m out", "{ 'a.json': { inner: std.manifestYamlDoc(secret) } }"),
        ("-m out -f yaml", "{ a: { inner: std.toString(secret) } }"),
    ] {
        let project = Project::of(&format!("function(v) local secret = {secret}; {value}"));
        let run = |more: &str| project.jitsonnet(&format!("main.jsonnet -c {flags} {more}"));
        let added = run("-A v=HUSH1 --check").exits(3);
        run("-A v=HUSH1").succeeds();
        run("-A v=HUSH1 --check").prints("");
        for printed in [added, run("-A v=HUSH2 --check").exits(3)] {
            assert!(!printed.stdout.contains("HUSH"), "{flags}\n{}", printed.stdout);
            assert_mentions(&printed.stdout, &["token"]);
            assert_mentions(&printed.stderr, &["--show-secrets"]);
        }
        let shown = run("-A v=HUSH2 --check --show-secrets").exits(3);
        assert_mentions(&shown.stdout, &["HUSH1", "HUSH2"]);
    }
}

#[test]
fn an_executable_masks_a_secret_that_it_would_prune() {
    let project = Project::of("{ a: 1 }");
    project.write("out/old.yaml", "kind: Secret\ndata:\n  token: HUSH\n");
    project.jitsonnet("build main.jsonnet").prints("");
    let mut check = project.execute("main", "-m out -f yaml --check --prune");
    assert_mentions(&check.exits(3).stdout, &["-  token: ***\n"]);
    assert_mentions(&check.arg("--show-secrets").exits(3).stdout, &["-  token: HUSH\n"]);
}

#[test]
fn a_secret_that_is_split_into_a_file_for_each_field_is_masked() {
    for format in ["json", "yaml"] {
        let project = Project::of(
            "function(v, kind='Secret') { kind: kind, data: { a: 'HUSH' }, stringData: { token: v } }",
        );
        let run = |more| project.jitsonnet(&format!("main.jsonnet -c -m out -f {format} {more}"));
        let added = run("-A v=HUSH1 --check").exits(3);
        run("-A v=HUSH1").succeeds();
        let changed = run("-A v=HUSH2 --check").exits(3);
        assert_mentions(&changed.stdout, &["*** (changed)"]);
        for printed in [added, changed, run("-A v=HUSH2 -A kind=Other --check").exits(3)] {
            assert!(!printed.stdout.contains("HUSH"), "{}", printed.stdout);
            assert_mentions(&printed.stdout, &["token"]);
        }
        if format == "yaml" {
            let pruned = project.eval("-m out -f yaml --check --prune", "{ a: 1 }").exits(3);
            assert!(pruned.stdout.contains("-token: ***") && !pruned.stdout.contains("HUSH"));
        }
        run("-A v=SHOWN1 -A kind=ConfigMap").succeeds();
        assert_mentions(&run("-A v=SHOWN2 -A kind=ConfigMap --check").exits(3).stdout, &["SHOWN2"]);
    }
}

#[test]
fn drift_that_a_diff_does_not_show_is_explained() {
    let project = Project::of("1");
    for (old, cause) in [
        (&b"1\r\n"[..], "CRLF"),
        (b"\xEF\xBB\xBF1\n", "byte order mark"),
        (b"\xFF\xFE1\0\n\0", "UTF-16"),
    ] {
        project.write("out.json", old);
        let mut check = project.shell("\"$JITSONNET\" main.jsonnet -o out.json --check > diff");
        assert_mentions(&check.exits(3).stderr, &["note: out.json", cause]);
    }
    project.write("out.json", "2\n");
    assert_eq!(project.jitsonnet("main.jsonnet -o out.json --check").exits(3).stderr, "");
}
