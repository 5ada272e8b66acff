//! `jitsonnet deps`.

use crate::support::{Expect, Project, assert_mentions};

#[test]
fn deps_lists_resolved_imports_without_the_inputs() {
    let project = Project::new(&[
        ("a.jsonnet", "{ unused:: import 'z.libsonnet', b: import 'b.jsonnet' }"),
        ("b.jsonnet", "[importstr 'text', importbin 'link']"),
        ("lib/z.libsonnet", "[import 'data.json', import 'z.libsonnet']"),
        ("lib/data.json", "{}"),
        ("text", "import 'not followed'"),
        ("real/bytes", ""),
    ]);
    project.link("link", "real/bytes");
    let list = |names: &[&str]| -> String {
        names.iter().map(|name| format!("{}\n", project.path(name).display())).collect()
    };
    let all = ["b.jsonnet", "lib/data.json", "lib/z.libsonnet", "real/bytes", "text"];
    project.jitsonnet("deps -J lib a.jsonnet").prints(&list(&all));
    project.jitsonnet("deps a.jsonnet b.jsonnet -o list").env("JSONNET_PATH", "lib").prints("");
    assert_eq!(project.read("list"), list(&all[1..]));
    project.jitsonnet("deps lib/data.json").prints("");
}

#[test]
fn deps_fails_rather_than_list_too_little() {
    let project = Project::of("import 'lib.libsonnet'");
    project.jitsonnet("deps main.jsonnet").fails(&["main.jsonnet", "lib.libsonnet"]);
    project.write("lib.libsonnet", "{");
    project.jitsonnet("deps main.jsonnet").fails(&["lib.libsonnet:1:"]);
    project.jitsonnet("deps gone.jsonnet").fails(&["gone.jsonnet"]);
}

#[test]
fn deps_and_build_know_the_imports_of_other_tools() {
    for import in ["kubecfg.libsonnet", "internal:///kubecfg.libsonnet", "binary://logo.png"] {
        let project = Project::of(&format!("import '{import}'"));
        let lacking = "does not provide kubecfg's";
        project.jitsonnet("deps main.jsonnet").fails(&[import, lacking]);
        assert_mentions(&project.jitsonnet("build main.jsonnet").exits(0).stderr, &[lacking]);
        let at_run_time = project.execute("main", "--natives kubecfg").fails(&[]);
        assert_eq!(at_run_time.matches(lacking).count(), 1);
    }
    Project::of("import 'tk'").jitsonnet("deps main.jsonnet").prints("");
}

#[test]
fn deps_and_build_overwrite_no_source() {
    let project = Project::new(&[("main.jsonnet", "import 'lib'"), ("lib", "{}"), ("std", "{}")]);
    let before = project.snapshot("");
    for arguments in [
        "deps main.jsonnet -o main.jsonnet",
        "deps main.jsonnet -o ./lib",
        "build main.jsonnet --std std --std lib -o std",
    ] {
        project.jitsonnet(arguments).fails(&["would overwrite the source"]);
    }
    assert_eq!(project.snapshot(""), before);
}
