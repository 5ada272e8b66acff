//! `--format yaml` and `--preserve-order`.

use serde_json::json;

use crate::support::{Expect, Project};

#[test]
fn the_layout_is_that_of_gojsontoyaml() {
    let project = Project::of(
        "{
            a10: [[1, 2], { b: [], c: {} }],
            a2: [0.1, 1e-5, 1234567.5, 1e15, null],
            clientAuthType: ['', 'no', '1.0', '12:30', '*', 'a: b', 'plain text'],
            client_ca: { kept: 'a\\nb\\n', stripped: 'a\\nb', spaced: 'a \\nb' },
        }",
    );
    let expected = r#"a2:
- 0.1
- 1e-05
- 1.2345675e+06
- 1000000000000000
- null
a10:
- - 1
  - 2
- b: []
  c: {}
client_ca:
  kept: |
    a
    b
  spaced: "a \nb"
  stripped: |-
    a
    b
clientAuthType:
- ""
- "no"
- "1.0"
- "12:30"
- '*'
- 'a: b'
- plain text
"#;
    project.jitsonnet("main.jsonnet --format yaml").prints(expected);
}

#[test]
fn a_stream_starts_each_document_with_a_marker() {
    Project::of("[{ kind: 'A' }, { kind: 'B' }]")
        .jitsonnet("main.jsonnet -y -f yaml")
        .prints("---\nkind: A\n---\nkind: B\n");
}

#[test]
fn files_get_a_suffix_unless_they_have_one() {
    let project =
        Project::of("{ [name]: { k: 1 } for name in ['a', 'b.yaml', 'c.yml', 'd.json'] }");
    let expected = "out/a.yaml\nout/b.yaml\nout/c.yml\nout/d.json.yaml\n";
    project.jitsonnet("main.jsonnet -c -m out -f yaml").prints(expected);
    expected.lines().for_each(|name| assert_eq!(project.read(name), "k: 1\n"));
}

#[test]
fn awkward_strings_read_back() {
    let pieces =
        ["", " ", "\n", "\t", "\r", "-", ":", "#", "'", "\"", "y", "0", "---", "é😀", "\u{85}"];
    let pairs = pieces.iter().flat_map(|first| pieces.map(|second| format!("{first}{second}")));
    let value: serde_json::Value = pairs.map(|text| (text.clone(), json!([text]))).collect();
    let project = Project::of(&value.to_string());
    project.jitsonnet("main.jsonnet -f yaml -o out.yaml").prints("");
    project
        .eval("--natives tanka", "std.native('parseYaml')(importstr 'out.yaml')[0]")
        .gives(value);
}

#[test]
fn preserve_order_follows_the_source() {
    let project = Project::new(&[
        (
            "main.jsonnet",
            "{ z: 1, m: import 'data.json' } + { a: { [k]: 0 for k in ['q', 'p'] }, z: 2 }",
        ),
        ("data.json", r#"{ "d": 1, "c": 2 }"#),
    ]);
    let yaml = "z: 2\nm:\n  d: 1\n  c: 2\na:\n  q: 0\n  p: 0\n";
    project.jitsonnet("main.jsonnet --preserve-order -f yaml").prints(yaml);
    let keys = |arguments| {
        project.jitsonnet(arguments).succeeds().replace(|c: char| !c.is_alphabetic(), "")
    };
    assert_eq!(keys("main.jsonnet --preserve-order"), "zmdcaqp");
    assert_eq!(keys("main.jsonnet"), "apqmcdz");
}
