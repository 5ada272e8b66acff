//! Files as people save them.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde_json::json;

use crate::support::{Expect, Project};

#[test]
fn a_byte_order_mark_is_skipped_except_by_importstr() {
    let project = Project::new(&[
        ("main.jsonnet", "\u{feff}[import 'a.libsonnet', import 'b.json', importstr 'b.json']"),
        ("a.libsonnet", "\u{feff}1 + 1"),
        ("b.json", "\u{feff}[3]"),
    ]);
    let expected = json!([2, [3], "\u{feff}[3]"]);
    project.jitsonnet("main.jsonnet").gives(expected.clone());
    project.shell("\"$JITSONNET\" - < main.jsonnet").gives(expected.clone());
    project.jitsonnet("build main.jsonnet").prints("");
    project.execute("main", "").gives(expected);
}

#[test]
fn crlf_works_everywhere() {
    let project = Project::new(&[]);
    let save = |name, text: &str| project.write(name, text.replace('\n', "\r\n"));
    save("a.json", "{\n  \"a\": 1\n}\n");
    save("a.yaml", "a: |\n  x\n\n  y\n");
    save(
        "main.jsonnet",
        "// one\n# two\n[\n|||\n  x\n\n  y\n|||,\nimport 'a.json',\nstd.parseYaml(importstr 'a.yaml'),\n]\n",
    );
    // As in go-jsonnet, a text block keeps its line ends.
    project
        .jitsonnet("main.jsonnet")
        .gives(json!(["x\r\n\r\ny\r\n", { "a": 1 }, { "a": "x\n\ny\n" }]));
    save("main.jsonnet", "\n\nerror 'x'\n");
    project.jitsonnet("main.jsonnet").fails(&["main.jsonnet:3:1-10"]);
}

#[test]
fn a_comment_that_runs_past_lone_crs_is_named() {
    let project = Project::new(&[]);
    for text in ["// one\r{}\r", "{\r  a: 1, /* x */ # one\r}\r"] {
        project.write("main.jsonnet", text);
        project.jitsonnet("main.jsonnet").fails(&["end in CR alone"]);
    }
    for text in ["{ // one\r\n", "{\r/* # one\r two */\r"] {
        project.write("main.jsonnet", text);
        project.jitsonnet("main.jsonnet").fails(&["found the end of the file"]);
    }
}

#[test]
fn utf16_is_named() {
    let project = Project::new(&[]);
    for text in ["\u{feff}{ \"a\": 1 }", "{ \"a\": 1 }"] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
            project.write("wide.json", &bytes);
            for arguments in ["wide.json", "build wide.json", "-e import'wide.json'"] {
                project.jitsonnet(arguments).fails(&["wide.json", "UTF-16"]);
            }
            project.eval("", "std.parseJson(importstr 'wide.json')").fails(&["UTF-16"]);
            project.eval("", "importbin 'wide.json'").gives(json!(bytes));
        }
    }
}

#[test]
fn each_invalid_byte_becomes_a_replacement_character() {
    let project = Project::new(&[]);
    project.write("bad.json", b"\"a\xffb\xe2\x82c\"");
    project.write("main.jsonnet", b"/* \xff */ ['\xff', import 'bad.json', importstr 'bad.json']");
    let text = "a\u{fffd}b\u{fffd}\u{fffd}c";
    project.jitsonnet("main.jsonnet").gives(json!(["\u{fffd}", text, format!("\"{text}\"")]));
    let variable = OsStr::from_bytes(b"x=\xff");
    project.jitsonnet("-e std.extVar('x') -V").arg(variable).gives(json!("\u{fffd}"));
}

#[test]
fn paths_may_hold_spaces_and_any_script() {
    let (main, library) = ("my project/конфиг 1.jsonnet", "ライブラリ 😀");
    let project = Project::new(&[
        (main, "{ 'ملف 1': [std.thisFile, import 'é t.libsonnet'] }"),
        ("ライブラリ 😀/é t.libsonnet", "1"),
    ]);
    project.jitsonnet("build").args([main, "-J", library]).prints("");
    let mut run = project.jitsonnet("run");
    run.args([main, "-J", library]).env("JITSONNET_CACHE_DIR", "キャッシュ 1");
    for mut command in [run, project.execute("конфиг 1", "")] {
        command.args(["-c", "-m", "出力 1", "-f", "yaml"]).prints("出力 1/ملف 1.yaml\n");
        assert_eq!(project.read("出力 1/ملف 1.yaml"), format!("- {main}\n- 1\n"));
        project.remove("出力 1");
    }
}
