use std::borrow::Cow;

use serde_json::{Value, json};

use super::Dialect::{self, GoJsonnet, Kubecfg, Tanka};
use super::{Node, Tree, parse};

mod dialects;
mod syntax;

fn to_json(tree: &Tree) -> Value {
    let mut values: Vec<Value> = Vec::new();
    for node in &tree.nodes {
        let child = |index: &u32| values[*index as usize].clone();
        values.push(match node {
            Node::Null => Value::Null,
            Node::Bool(value) => json!(value),
            Node::Number(value) if value.fract() == 0.0 && value.abs() < 1e15 => {
                json!(*value as i64)
            }
            Node::Number(value) => json!(value),
            Node::String(text) => json!(text),
            Node::Sequence(items) => tree.items[items.clone()].iter().map(child).collect(),
            Node::Mapping(entries) => tree.entries[entries.clone()]
                .iter()
                .map(|(key, value)| (&**key, child(value)))
                .collect(),
        });
    }
    values.pop().unwrap()
}

#[track_caller]
pub fn check_as(dialect: Dialect, text: &str, expected: Value) {
    let found = parse(text, dialect).map(|tree| to_json(&tree));
    assert_eq!(found, Ok(expected), "{dialect:?}: {text:?}");
}

#[track_caller]
fn fails_as(dialect: Dialect, text: &str, expected: &str) {
    let error = parse(text, dialect).map(drop).unwrap_err();
    assert!(error.contains(expected), "{dialect:?}: {error}");
}

#[track_caller]
fn check(text: &str, expected: Value) {
    check_as(GoJsonnet, text, expected);
}

#[track_caller]
fn fails(text: &str, expected: &str) {
    fails_as(GoJsonnet, text, expected);
}

#[test]
fn a_marker_makes_a_stream() {
    check("", json!(null));
    check("  \n# nothing\n", json!(null));
    check("---", json!([null]));
    check("--- 1\n---\t\n2\n...\n", json!([1, 2]));
    check("# licence\n---\na: 1", json!([null, {"a": 1}]));
    check("a: |\n  ---\n---b: 2", json!({"a": "---\n", "---b": 2}));
    check("- &a 1\n---\n- 2", json!([[1], [2]]));
}

#[test]
fn scalars_have_yaml_1_1_types() {
    check(
        "[y, No, ON, tRue, ~, Null, '1', <<]",
        json!([true, false, true, "tRue", null, null, "1", "<<"]),
    );
    check("[0644, 0o17, -0x1F, 0b11, 1_000, 089, +1]", json!([420, 15, -31, 3, 1000, 89, 1]));
    check("[1e3, .5, -1., 18446744073709551615]", json!([1000, 0.5, -1, 18446744073709551615.0]));
    for text in ["1e999", "12:30", "2001-01-01", "1.2.3", "0x", "-inf", "._5", "0x+1"] {
        check(text, json!(text));
    }
    fails("a:\n  - -.inf", "line 2, column 5: a number cannot be infinite");
}

#[test]
fn tags_choose_the_type() {
    check(
        "[!!str 1, !!int '2', !!float 3, !Ref 4, ! 5, !!null '']",
        json!(["1", 2, 3, "4", "5", null]),
    );
    check("!!binary |\n  aGk=\n", json!("hi"));
    check("!<tag:yaml.org,2002:bool> 'yes'", json!(true));
    fails("!!int 1.5", "not a valid !!int");
    fails("!!timestamp 2023-02-29", "not a valid !!timestamp");
    fails("!!binary '*'", "base64");
}

#[test]
fn keys_become_distinct_strings() {
    check(
        "{on: a, 0x10: b, 1.50: c, 1e6: d, 3.14159265359: e, -.inf: f}",
        json!({"true": "a", "16": "b", "1.5": "c", "1e+06": "d", "3.1415927": "e", "-.inf": "f"}),
    );
    let entries = vec![("b".into(), 2), ("a".into(), 1)];
    assert_eq!(parse("b: 1\na: 2\nb: 3", GoJsonnet).unwrap().entries, entries);
    fails("~: 1", "cannot be null");
    fails("[a]: 1", "a key cannot be a mapping or a sequence");
}

#[test]
fn aliases_share_and_merge() {
    assert_eq!(parse("[&a [1], *a]", GoJsonnet).unwrap().items, [0, 1, 1]);
    check("&k a: &v b\n*v : *k", json!({"a": "b", "b": "a"}));
    check("{a: 0, <<: [{a: 1, b: 1}, {a: 2, c: 2}], b: 3}", json!({"a": 1, "b": 3, "c": 2}));
    check("- &m {a: 1}\n- <<: *m\n  '<<': 2", json!([{"a": 1}, {"a": 1, "<<": 2}]));
    fails("<<: 1", "needs a mapping");
    fails("- &l [{a: 1}]\n- <<: *l", "not an alias of a list");
    check("[&a [&a 1, *a], *a]", json!([[1, 1], 1]));
    fails("&a [*a]", "its own anchor");
    fails("&a 1\n---\n*a", "line 3, column 1");
}

#[test]
fn files_read_as_people_save_them() {
    check("\u{feff}---\r\na: |\r\n  x\r\n\r\n  y\r\n---\r\nb\r\n", json!([{"a": "x\n\ny\n"}, "b"]));
    check("\u{feff}---\na: 1", json!({"a": 1}));
    check("a: 1\rb: 2\r", json!({"a": 1, "b": 2}));
    check("a: |\r\r\n  x\r\r\n  y\r\r\n", json!({"a": "x\ny\n"}));
    check("a:\t1", json!({"a": 1}));
    check("a: &x |\n  no final newline", json!({"a": "no final newline\n"}));
    fails("é\0:\0", "line 1, column 2: the control character U+0000");
    fails("a: 1\n---\né: b: c", "line 3, column 5");
}

#[test]
fn a_no_break_space_after_a_key_is_named() {
    let hint = |line| format!("; line {line} has a no-break space (U+00A0)");
    fails("a:\u{a0}1\nb: 2", &hint(1));
    fails("z:\n  a:\u{a0}1\n\n# comment\n  b: 2", &hint(2));
    fails("b: 2\na:\u{a0}1", &hint(2));
    fails("---\nb: 2\na:\u{a0}1\nc: 3\n", &hint(3));
    assert!(!parse("a: note:\u{a0}1\nb: c: d", GoJsonnet).unwrap_err().contains("no-break"));
}

#[test]
fn limits_are_named() {
    for opener in ["[", "{a: ", "[a: ", "- ", "&a [", "!tag {a: "] {
        fails(&opener.repeat(100_000), "limit of 10000 levels");
    }
    fails(&"? ".repeat(100_000), "a key cannot be a mapping");
    fails(&format!("&a\n{}", "- ".repeat(100_000)), "limit of 10000 levels");
    assert!(parse(&("&a [".repeat(10_000) + &"]".repeat(10_000)), GoJsonnet).is_ok());
    assert!(parse(&("[".repeat(10_000) + &"]".repeat(10_000)), GoJsonnet).is_ok());

    let chain = |levels, line: fn(usize) -> String| {
        "- &a0 {k: v}\n".to_owned() + &(0..levels).map(line).collect::<String>()
    };
    fails(
        &chain(99, |n| format!("- &a{} [*a{n}, *a{n}]\n", n + 1)),
        "aliases expand beyond the limit",
    );
    fails(&chain(99, |n| format!("- &a{} {{<<: [*a{n}, *a{n}]}}\n", n + 1)), "aliases expand");
    let long_scalar = format!("- &a {}\n", "x".repeat(1 << 20));
    fails(&(long_scalar + &"- *a\n".repeat(100)), "aliases expand");
    fails(&chain(20_000, |n| format!("- &a{} [*a{n}]\n", n + 1)), "limit");
    assert!(parse(&chain(20_000, |_| "- <<: *a0\n".to_owned()), GoJsonnet).is_ok());
}

#[test]
fn strings_are_borrowed_from_the_text() {
    let nodes = parse("- plain – text\n- &a 'quoted'\n- *a", GoJsonnet).unwrap().nodes;
    assert!(nodes[..3].iter().all(|node| matches!(node, Node::String(Cow::Borrowed(_)))));
}
