//! `--natives`.

use serde_json::json;

use crate::support::{Expect, Project};

#[test]
fn the_flag_or_the_environment_chooses_them() {
    let project = Project::of("[std.native(name) != null for name in ['sha256', 'manifestYaml']]");
    let mut command = project.jitsonnet("main.jsonnet");
    command.gives(json!([false, false]));
    command.env("JITSONNET_NATIVES", "other").fails(&["JITSONNET_NATIVES", "tanka"]);
    command.env("JITSONNET_NATIVES", "tanka").gives(json!([true, false]));
    command.args(["--natives", "kubecfg"]).gives(json!([false, true]));
}

#[test]
fn each_gives_what_its_tool_gives() {
    let (both, tanka, kubecfg) = (&["tanka", "kubecfg"][..], &["tanka"][..], &["kubecfg"][..]);
    let digest = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    let project = Project::new(&[]);
    for (tools, name, arguments, expected) in [
        (both, "parseJson", r#"'{"a": [1]}'"#, json!({ "a": [1] })),
        (both, "parseYaml", r"'a: 1\n---\nb: 2'", json!([{ "a": 1 }, { "b": 2 }])),
        (tanka, "parseYaml", r"'- >\n  on\n---'", json!([["on\n"], null])),
        (tanka, "parseYaml", r"'on: |\n  end'", json!([{ "on": "end" }])),
        (kubecfg, "parseYaml", r"'on: |\n  end\n--- # more'", json!([{ "true": "end\n" }])),
        (both, "escapeStringRegex", "'a.b-c'", json!(r"a\.b-c")),
        (both, "regexMatch", "'b+', 'abbc'", json!(true)),
        (both, "regexSubst", "regex='(b+)', src='abbcb', repl='<$1>'", json!("a<bb>c<b>")),
        (tanka, "manifestJsonFromJson", r#"'{"a":1}', 2"#, json!("{\n  \"a\": 1\n}\n")),
        (tanka, "manifestYamlFromJson", r#"'{"a":[1]}'"#, json!("a:\n    - 1\n")),
        (tanka, "sha256", "'abc'", json!(digest)),
        (kubecfg, "manifestJson", "{ a: 1 }, 2", json!("{\n  \"a\": 1\n}\n")),
        (kubecfg, "manifestYaml", "{ a: [1] }", json!("a:\n- 1\n")),
    ] {
        let code = format!("std.native('{name}')({arguments})");
        for tool in tools {
            project.eval(&format!("--natives {tool}"), &code).gives(expected.clone());
        }
    }
}

#[test]
fn tk_is_the_environment_for_tanka_alone() {
    let project = Project::of("(import 'tk').env.name");
    let mut command = project.jitsonnet("main.jsonnet --ext-code tanka.dev/environment={name:'a'}");
    command.fails(&["couldn't open import \"tk\"", "--natives tanka"]);
    command.env("JITSONNET_NATIVES", "kubecfg").fails(&["couldn't open import \"tk\""]);
    command.env("JITSONNET_NATIVES", "tanka").gives(json!("a"));
}

#[test]
fn those_of_kubecfg_that_we_lack_say_so_when_called() {
    let project = Project::new(&[]);
    for (name, arguments) in [
        ("parseHelmChart", "[], 'release', 'namespace', {}, {}"),
        ("resolveImage", "'busybox'"),
        ("validateJSONSchema", "obj={}, schema={}"),
    ] {
        let native = format!("std.native('{name}')");
        project.eval("--natives kubecfg", &format!("std.type({native})")).gives(json!("function"));
        let mut call = project.eval("--natives kubecfg", &format!("{native}({arguments})"));
        call.fails(&["jitsonnet does not provide", name, "kubecfg"]);
    }
}

#[test]
fn imports_that_only_kubecfg_answers_say_so() {
    let project = Project::new(&[]);
    for (import, advice) in [
        ("import 'kubecfg.libsonnet'", "built-in library: copy"),
        ("import 'internal:///kubecfg.libsonnet'", "built-in library: copy"),
        ("importstr 'https://example.invalid/a.txt'", "download"),
        ("import 'oci://example.invalid/bundle:v1'", "download"),
        ("import 'kustomize+https://example.invalid/base'", "render"),
        ("import 'binary://chart.tgz'", "importbin"),
        ("import 'file:///a.libsonnet'", "path alone"),
    ] {
        let mut command = project.eval("--natives kubecfg", import);
        command.fails(&["jitsonnet does not provide kubecfg's", advice]);
    }
    project.eval("run", "import 'kubecfg.libsonnet'").fails(&["built-in", "--natives kubecfg"]);
}

#[test]
fn a_copy_of_the_kubecfg_library_is_an_ordinary_file() {
    let project = Project::new(&[("good/kubecfg.libsonnet", "1"), ("bad/kubecfg.libsonnet", "[")]);
    let import = "import 'kubecfg.libsonnet'";
    project.eval("--natives kubecfg -J good", import).gives(json!(1));
    let broken = project.eval("--natives kubecfg -J bad", import).exits(1);
    assert!(!broken.stderr.contains("built-in"), "{}", broken.stderr);
}
