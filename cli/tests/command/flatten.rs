//! `--flatten`.

use crate::support::{Expect, Project};

const NESTED: &str = "
local object(kind, name) = { apiVersion: 'apps/v1', kind: kind, metadata: { name: name } };
{
  b: [null, { list: { apiVersion: 'v1', kind: 'List', items: [object('B', 'x:y/z')] } }],
  a: object('A', 'x') { metadata+: { namespace: 'shop' } },
  hidden:: 1,
}";
const A: &str = "apiVersion: apps/v1\nkind: A\nmetadata:\n  name: x\n  namespace: shop\n";
const B: &str = "apiVersion: apps/v1\nkind: B\nmetadata:\n  name: x:y/z\n";

#[test]
fn objects_become_a_stream_or_files_in_executables_too() {
    let project = Project::of(NESTED);
    project.jitsonnet("build main.jsonnet").prints("");
    for is_built in [false, true] {
        let run = |flags: &str| match is_built {
            true => project.execute("main", &format!("--flatten {flags}")),
            false => project.jitsonnet(&format!("main.jsonnet --flatten {flags}")),
        };
        run("-f yaml").prints(&format!("---\n{A}---\n{B}"));
        assert!(run("").succeeds().starts_with("---\n{\n   \"apiVersion\""));
        run("-f yaml -c -m out")
            .prints("out/apps-v1.A-shop.x.yaml\nout/apps-v1.B-default.x:y-z.yaml\n");
        assert_eq!(project.texts("out").into_values().collect::<Vec<_>>(), [A, B]);
        run("-f yaml -m out --check --prune").prints("");
        run("-c -m out --name-format {{.kind}}/{{.kind|lower}}")
            .prints("out/A/a.json\nout/B/b.json\n");
        project.remove("out");
    }
}

#[test]
fn faults_name_their_place() {
    let project = Project::of(NESTED);
    project
        .eval("--flatten", "{ a: { replicas: 3 } }")
        .fails(&["at .a.replicas", "must be hidden"]);
    let mut same_name = project.jitsonnet("main.jsonnet --flatten -m . --name-format same");
    same_name.fails(&["\"same.json\"", "at .a\n", "at .b[1].list.items[0]"]);
    project.jitsonnet("main.jsonnet --flatten -m . --name-format ../x").fails(&["`..`"]);
    project.jitsonnet("main.jsonnet --flatten -S").fails(&["--string"]);
    project.jitsonnet("main.jsonnet --name-format x").fails(&["needs --flatten and -m"]);
}
