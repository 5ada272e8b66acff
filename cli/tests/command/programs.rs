//! `helmTemplate` and `kustomizeBuild`. A script stands in for helm where a test looks at the call.

use serde_json::json;

use crate::support::{Expect, Project, assert_mentions, lacks};
use crate::tanka::{environments, export, set_objects};

const RECORDER: &str = r#"#!/bin/sh
{ printf '%s\n' "$@"; cat; echo end; } >> calls
printf 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: fromChart}\n---\n# nothing\n'
"#;

const INLINE: &str = "{
  apiVersion: 'tanka.dev/v1alpha1', kind: 'Environment', metadata: { name: 'web' },
  spec: { namespace: 'shop' },
  data: std.native('helmTemplate')('web', '../../charts/web', {
    calledFrom: std.thisFile, namespace: 'shop', values: { replicas: 2 },
  }),
}";

const TEMPLATE: &str = "apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  text: {{ .Values.greeting }} {{ .Values.replicas }} in {{ .Release.Namespace }}
";

pub fn helm_call(chart: &str, options: &str) -> String {
    format!(
        "std.native('helmTemplate')('web', '{chart}', {{ calledFrom: std.thisFile, {options} }})"
    )
}

/// Gives the variable that makes `script` stand in for helm.
pub fn stand_in(project: &Project, script: &str) -> [(&'static str, &'static str); 1] {
    project.write("helm", script);
    project.set_mode("helm", 0o755);
    [("TANKA_HELM_PATH", "./helm")]
}

#[test]
fn an_inline_environment_follows_an_edit_of_its_chart() {
    if lacks("helm") {
        return;
    }
    let project = Project::new(&[
        ("jsonnetfile.json", "{}"),
        ("envs/web/main.jsonnet", INLINE),
        ("charts/web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n"),
        ("charts/web/values.yaml", "greeting: hello\nreplicas: 1\n"),
        ("charts/web/templates/map.yaml", TEMPLATE),
    ]);
    project.jitsonnet(&export("")).prints("");
    let expected = "apiVersion: v1\ndata:\n  text: hello 2 in shop\nkind: ConfigMap\n\
                    metadata:\n  name: web\n  namespace: shop\n";
    assert_eq!(project.read("out/shop/web.yaml"), expected);

    project.write("charts/web/values.yaml", "greeting: howdy\n");
    project.jitsonnet(&export("--merge-strategy replace-envs")).prints("");
    assert_eq!(project.read("out/shop/web.yaml"), expected.replace("hello", "howdy"));

    project.write("charts/web/templates/map.yaml", "{{ fail \"the chart says no\" }}");
    project
        .jitsonnet(&export("--check"))
        .fails(&["the chart says no", "envs/web/main.jsonnet:(4:9)"]);
}

#[test]
fn kustomize_builds_an_overlay() {
    if lacks("kustomize") {
        return;
    }
    let project = Project::new(&[
        ("base/kustomization.yaml", "resources: [map.yaml]\n"),
        ("base/map.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app}\n"),
        ("overlay/kustomization.yaml", "resources: [../base]\nnamePrefix: prod-\n"),
        ("main.jsonnet", "std.native('kustomizeBuild')('overlay', { calledFrom: std.thisFile })"),
    ]);
    let object =
        json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "prod-app" } });
    let mut run = project.jitsonnet("main.jsonnet --natives tanka --allow-programs");
    run.gives(json!({ "config_map_prod_app": object }));
    project.remove("base/map.yaml");
    run.fails(&["kustomize build", "map.yaml", "main.jsonnet:1:"]);
}

#[test]
fn options_are_whole_arguments_and_values_go_to_standard_input() {
    let options = "namespace: 'a b; $(touch injected)', apiVersions: ['x/v1', 'y/v2'], \
        kubeVersion: '1.30', noHooks: true, skipTests: true, values: { password: 'hunter2' }, \
        nameFormat: '{{ .metadata.name | lower }}'";
    let project = Project::of(&format!("std.objectFields({})", helm_call("chart", options)));
    project.write("chart/Chart.yaml", "");
    let mut run = project.jitsonnet("main.jsonnet --natives tanka --allow-programs");
    run.envs(stand_in(&project, RECORDER)).gives(json!(["fromchart"]));
    let expected = format!(
        "template\nweb\n{}\n--values\n-\n--api-versions=x/v1\n--api-versions=y/v2\n--include-crds\n\
         --skip-tests\n--kube-version=1.30\n--no-hooks\n--namespace=a b; $(touch injected)\n\
         password: hunter2\nend\n",
        project.path("chart").display()
    );
    assert_eq!(project.read("calls"), expected);
    assert!(!project.has("injected"));
}

#[test]
fn identical_calls_are_made_once_in_a_run() {
    let project = environments(&["a", "b", "c", "d"]);
    project.write("chart/Chart.yaml", "");
    for (name, size) in [("a", 1), ("b", 1), ("c", 2), ("d", 1)] {
        set_objects(
            &project,
            name,
            &helm_call("../../chart", &format!("values: {{ size: {size} }}")),
        );
    }
    let helm = stand_in(&project, RECORDER);
    project.jitsonnet(&export("")).envs(helm).prints("");
    assert_eq!(project.files("out").len(), 5);
    assert_eq!(project.read("calls").matches("end\n").count(), 2);
    project.jitsonnet(&export("--check")).envs(helm).prints("");
    assert_eq!(project.read("calls").matches("end\n").count(), 4);
}

#[test]
fn run_and_executables_start_nothing_unless_allowed() {
    let project = Project::of(&format!("std.objectFields({})", helm_call("chart", "")));
    project.write("chart/Chart.yaml", "");
    project.jitsonnet("build main.jsonnet").prints("");
    let helm = stand_in(&project, RECORDER);
    let commands = || {
        [
            project.jitsonnet("main.jsonnet --natives tanka"),
            project.execute("main", "--natives tanka"),
        ]
    };
    for mut command in commands() {
        command.envs(helm).fails(&["helmTemplate runs helm", "--allow-programs"]);
        command.env("JITSONNET_ALLOW_PROGRAMS", "0").fails(&["not allowed"]);
    }
    assert!(!project.has("calls"));
    for (mut by_flag, mut by_variable) in commands().into_iter().zip(commands()) {
        let keys = json!(["config_map_from_chart"]);
        by_flag.envs(helm).arg("--allow-programs").gives(keys.clone());
        by_variable.envs(helm).env("JITSONNET_ALLOW_PROGRAMS", "1").gives(keys);
    }
}

#[test]
fn faults_name_their_cause_and_the_call() {
    let project = Project::of(&helm_call("chart", ""));
    let mut run = project.jitsonnet("main.jsonnet --natives tanka --allow-programs");
    run.env("TANKA_HELM_PATH", "./helm").fails(&["cannot find \"chart\" from main.jsonnet"]);
    project.write("chart/Chart.yaml", "");
    run.fails(&["cannot run ./helm", "TANKA_HELM_PATH", "main.jsonnet:1:"]);
    let twice = "printf 'apiVersion: v1\\nkind: A\\nmetadata: {name: a}\\n---\\n%.0s' 1 2";
    for (script, fault) in [
        ("echo its own words >&2; exit 7", "exit status: 7\nits own words"),
        ("echo 'a: ['", "not valid YAML"),
        ("echo 'a: 1'", "document 1 from helm is invalid"),
        ("printf '\\377'", "not UTF-8"),
        (twice, "two objects have the key \"a_a\""),
    ] {
        stand_in(&project, &format!("#!/bin/sh\n{script}\n"));
        run.fails(&[fault, "main.jsonnet:1:"]);
    }
    project.write("main.jsonnet", helm_call("chart", "").replace("'web'", "'--post-renderer=sh'"));
    run.fails(&["for a flag"]);

    project.write("main.jsonnet", helm_call("chart", ""));
    stand_in(&project, "#!/bin/sh\necho a warning >&2\n");
    assert_mentions(&run.exits(0).stderr, &["a warning"]);
}

#[test]
fn pruning_refuses_a_folder_that_a_program_has_read() {
    let project = Project::of(&helm_call("out/chart", ""));
    project.write("out/chart/values.yaml", "");
    let helm = stand_in(&project, RECORDER);
    for command in ["run main.jsonnet -m out", "render out main.jsonnet"] {
        let arguments = format!("{command} -f yaml --prune --natives tanka --allow-programs");
        project.jitsonnet(&arguments).envs(helm).fails(&["--prune refuses", "values.yaml"]);
    }
    assert_eq!(project.files("out"), ["out/chart/values.yaml"]);
}

#[test]
fn a_timeout_ends_the_program() {
    let project = environments(&["a"]);
    set_objects(&project, "a", &helm_call(".", ""));
    let helm = stand_in(&project, "#!/bin/sh\necho $$ > pid\nexec sleep 600\n");
    project.jitsonnet(&export("--timeout 3s")).envs(helm).fails(&["--timeout", "main.jsonnet:1"]);
    project.shell("kill -0 $(cat pid) 2>/dev/null || echo gone").prints("gone\n");
}
