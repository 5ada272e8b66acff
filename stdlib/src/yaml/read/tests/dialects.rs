//! Where go-jsonnet, kubecfg and Tanka part ways. Each expected value is that tool's.

use serde_json::{Value, json};

use super::{GoJsonnet, Kubecfg, Tanka, check_as, fails_as};

/// The results of go-jsonnet, kubecfg and Tanka, in that order: a value, or part of an error.
#[track_caller]
fn compare(text: &str, results: [Result<Value, &str>; 3]) {
    for (dialect, result) in [GoJsonnet, Kubecfg, Tanka].into_iter().zip(results) {
        match result {
            Ok(value) => check_as(dialect, text, value),
            Err(error) => fails_as(dialect, text, error),
        }
    }
}

#[track_caller]
fn gives(text: &str, values: [Value; 3]) {
    compare(text, values.map(Ok));
}

#[test]
fn empty_documents() {
    gives("", [json!(null), json!([]), json!([])]);
    gives("# note\n", [json!(null), json!([null]), json!([])]);
    gives("# note\n---\n1", [json!([null, 1]), json!([null, 1]), json!([1])]);
    gives("1\n---\n", [json!([1, null]), json!([1]), json!([1, null])]);
    gives("1\n---\n\n", [json!([1, null]), json!([1, null]), json!([1, null])]);
    gives("1\n---\n---\n2", [json!([1, null, 2]), json!([1, 2]), json!([1, null, 2])]);
    gives("---\n---\n1", [json!([null, 1]), json!([null, 1]), json!([null, 1])]);
}

#[test]
fn text_after_a_marker() {
    compare(
        "1\n--- 2",
        [Ok(json!([1, 2])), Err("line 2, column 1: Kubernetes"), Ok(json!([1, 2]))],
    );
    gives("a\n---# note\nb", [json!("a ---# note b"), json!(["a", "b"]), json!(["a ---# note b"])]);
    fails_as(Kubecfg, "a: 1\n----: 2", "only a comment");
    compare("...\n1", [Err("no document to end"), Err("no document"), Err("no document")]);
}

#[test]
fn text_after_the_root() {
    for (text, root) in [
        ("[1]\n[2]", json!([1])),
        ("'x' A", json!("x")),
        ("  a: 1\nb: 2", json!({"a": 1})),
        ("1\n...\n2", json!(1)),
        ("|\nx", json!("")),
    ] {
        compare(text, [Ok(root.clone()), Ok(json!([root])), Err("line ")]);
    }
    for text in ["a\nb: c", "'x' A: b", "[1]\n'open", "[1] @", "!tag\n'x' y: z", "[1] - 2"] {
        compare(text, [Err("line "), Err("line "), Err("line ")]);
    }
}

#[test]
fn rare_line_breaks_hide_a_marker_from_the_tools_that_cut() {
    for text in ["1\r---\n2", "1\u{85}---\n2", "1\u{2028}---\n2"] {
        gives(text, [json!(1), json!([1]), json!([1, 2])]);
    }
    compare("1\n---\r2", [Ok(json!(1)), Err("only a comment"), Ok(json!([1, 2]))]);
    gives("1\r\r\n---\r\r\n2", [json!(1), json!([1, 2]), json!([1, 2])]);
    gives("|+\u{85}", [json!("\n"), json!(["\n"]), json!([""])]);
}

#[test]
fn directives() {
    let text = "%YAML 1.1\n%TAG !e! tag:yaml.org,2002:\n--- \n!e!int '1'";
    compare(text, [Err("only Tanka's"), Err("only Tanka's"), Ok(json!([1]))]);
    fails_as(Tanka, &format!("{text}\n--- !e!int 2"), "no %TAG directive defines");
    fails_as(Tanka, "%YAML 1.2\n---", "only version 1.1");
    fails_as(Tanka, "%YAML 1.1\n%YAML 1.1\n---", "line 2, column 1: this directive repeats");
    fails_as(Tanka, "%YAML 1.1\na", "expected `---`");
    fails_as(Tanka, "%OTHER\n---", "must be `%YAML 1.1` or");
}

#[test]
fn only_tanka_keeps_anchors_between_documents() {
    compare("&a 1\n---\n*a", [Err("no anchor &a"), Err("no anchor &a"), Ok(json!([1, 1]))]);
}

#[test]
fn only_tanka_leaves_the_last_line_unended() {
    gives("|\n x", [json!("x\n"), json!(["x\n"]), json!(["x"])]);
    gives(">+\n x\n ", [json!("x\n\n"), json!(["x\n\n"]), json!(["x\n"])]);
}

#[test]
fn only_tanka_allows_tabs_between_comments() {
    compare("# a\n\t# b\n1", [Err("a tab"), Err("a tab"), Ok(json!([1]))]);
}

#[test]
fn scalars() {
    let v2 = json!([true, "1", "2001-2-3", "0o-7"]);
    gives(
        "[yes, ! 1, 2001-2-3, 0o-7]",
        [v2.clone(), json!([v2]), json!([["yes", 1, "2001-02-03T00:00:00Z", -7]])],
    );
    fails_as(Tanka, "!!bool yes", "not a valid !!bool");
}

#[test]
fn tanka_rewrites_timestamps() {
    for (text, expected) in [
        ("2024-02-29t1:2:3.500-05:30", "2024-02-29T01:02:03.5-05:30"),
        ("2024-02-29  10:20:30,1234567891", "2024-02-29T10:20:30.123456789Z"),
        ("2024-01-01T00:00:00.0+00:00", "2024-01-01T00:00:00Z"),
        ("!!timestamp '2024-1-1'", "2024-01-01T00:00:00Z"),
        ("'2024-01-01'", "2024-01-01"),
    ] {
        check_as(Tanka, text, json!([expected]));
    }
    for text in ["1900-02-29", "2024-01-01T10:20:30", "2024-01-01 24:00:00", "2024-01-01 1:2:3Z"] {
        check_as(Tanka, text, json!([text]));
    }
}

#[test]
fn keys() {
    let twice = Err("line 3, column 1: Tanka does not allow the key \"a\" twice");
    let last = json!({"a": 2, "b": {"a": 0}});
    compare("a: 1\nb: {a: 0}\n'a': 2", [Ok(last.clone()), Ok(json!([last])), twice]);
    let many: String = (0..40).map(|n| format!("k{}: 0\n", n % 39)).collect();
    fails_as(Tanka, &many, "line 40, column 1");
    for key in ["80", "true", "2001-02-03"] {
        let object = json!({key: 1});
        let refused = Err("only strings as keys");
        compare(&format!("{key}: 1"), [Ok(object.clone()), Ok(json!([object])), refused]);
    }
    fails_as(Tanka, "!tag a: 1", "only strings as keys");
}

#[test]
fn merges() {
    let v2 = json!({"a": 1, "b": 3, "c": 1});
    gives(
        "{a: 0, <<: [{a: 1, b: 1, c: 1}, {c: 2}], b: 3}",
        [v2.clone(), json!([v2]), json!([{"a": 0, "b": 3, "c": 1}])],
    );
    let both = json!({"a": 1, "b": 2});
    compare("<<: {a: 1}\n<<: {b: 2}", [Ok(both.clone()), Ok(json!([both])), Err("twice")]);
    fails_as(Tanka, "a: 1\n<<: [2]", "line 2, column 1: `<<` needs a mapping");
}
