//! The forms that all three dialects read alike. Each expected value is go-yaml's.

use serde_json::{Value, json};

use super::{GoJsonnet, Kubecfg, Tanka, check_as, fails_as, parse};

#[track_caller]
fn check(text: &str, expected: Value) {
    check_as(Tanka, text, json!([expected]));
    check_as(Kubecfg, text, json!([expected]));
    check_as(GoJsonnet, text, expected);
}

#[track_caller]
fn fails(text: &str, expected: &str) {
    for dialect in [GoJsonnet, Kubecfg, Tanka] {
        fails_as(dialect, text, expected);
    }
}

#[test]
fn blocks() {
    check("a:\n- - 1\n  - b: 2\n-\nc:", json!({"a": [[1, {"b": 2}], null], "c": null}));
    check(
        "? a\n? |\n  b\n: - 1\n? c\n  d\n: e: 2",
        json!({"a": null, "b\n": [1], "c d": {"e": 2}}),
    );
    check("a:\n|-\n  x", json!({"a": "x"}));
    fails("a: - b", "line 1, column 4: this list must start on a line of its own");
    fails("a:\n    b: 1\n  c: 2", "line 3, column 3: this line is not indented like");
    fails("a: 1\n  b: 2", "line 2, column 4: a key cannot end here");
    fails("a: 1\nb:2", "line 2, column 1: this key needs a colon");
    fails("a: 1\n- b", "line 2, column 1: expected a key");
    fails("- a\nb: 1", "line 2, column 1: expected `- `");
    fails("a: 'b' c", "line 1, column 8: expected the end of the line");
}

#[test]
fn brackets() {
    check("a: [\n1\n,{\"b\":2,c}, ]", json!({"a": [1, {"b": 2, "c": null}]}));
    check(
        "[a: [b: 1], ? c, d: , e:f]",
        json!([{"a": [{"b": 1}]}, {"c": null}, {"d": null}, "e:f"]),
    );
    check("{? a\n : 1, b:, c: &x\n !!str , d: *x}", json!({"a": 1, "b:": null, "c": "", "d": ""}));
    fails("[a?b]", "line 1, column 3: expected ',' or ']'");
    fails("{a\n: 1}", "line 2, column 1: expected ',' or '}'");
    fails("[a,,]", "expected a value, but found ','");
    fails("[a,\n...\n]", "found the end of the document");
    fails("{{ a }}", "a key cannot be a mapping");
}

#[test]
fn a_tag_takes_commas_and_square_brackets() {
    check("[!label, north]", json!(["north"]));
    check("{a: !list[0] 1}", json!({"a": "1"}));
    check("!!%69nt '1'", json!(1));
    fails("[!label]", "expected ',' or ']'");
    fails("{a: !label}", "expected a space after the tag");
    fails("!e!x a", "no %TAG directive defines `!e!`");
    fails("!%ff a", "must spell UTF-8");
}

#[test]
fn properties_on_an_earlier_line_belong_to_the_block() {
    check("- &m\n  &k a: 1\n- *m\n- *k: 2", json!([{"a": 1}, {"a": 1}, {"a": 2}]));
    check(
        "a: &x\n  !!str\n  1\nb: *x\nc: &y\nd: *y",
        json!({"a": "1", "b": "1", "c": null, "d": null}),
    );
    check("a: &l\n- 1\nb: *l", json!({"a": [1], "b": [1]}));
    fails("a: &x &y 1", "only one anchor");
    fails("- &x 1\n- &y *x", "an alias cannot have an anchor");
    fails("a: &x.y 1", "`&` needs a name");
    fails("a: *.txt", "text that starts with it needs quotes");
}

#[test]
fn an_anchor_does_not_change_what_is_accepted() {
    for first in ["z: 0\n", "z: &unused 0\n", "? z\n: !!int 0\n"] {
        check(&format!("{first}a: [\n1\n]\nb: 'x\ny'"), json!({"z": 0, "a": [1], "b": "x y"}));
        fails(&format!("{first}a: [b?]"), "expected ',' or ']'");
    }
}

#[test]
fn plain_and_quoted_scalars() {
    check("a: one\n\n  two\n  - three # no", json!({"a": "one\ntwo - three"}));
    check("- http://host/#top\n- ?x\n- :y\n- -z", json!(["http://host/#top", "?x", ":y", "-z"]));
    check("'it''s \n  \\n'", json!("it's \\n"));
    check("\"a\\tb\\u00e9\\x41 \\\n  c\n\n d\"", json!("a\tbéA c\nd"));
    fails("a: \"b\\/\"", "line 1, column 6: `\\/` is not an escape");
    fails("\"\\ud83d\\ude00\"", "which no surrogate is");
    fails("a: 'b\nc: d", "line 1, column 4: this quote is not closed");
    fails("a: @b", "text that starts with '@' needs quotes");
}

#[test]
fn block_scalars() {
    check("- |+\n  a\n    b\n\n- >-\n  a\n  b\n\n   c\n", json!(["a\n  b\n\n", "a b\n\n c"]));
    check("a: |1 # note\n\n   b\n", json!({"a": "\n  b\n"}));
    check("- |\n- >+\n\n", json!(["", "\n"]));
    fails("a: | b", "to start on the next line");
    fails("a: |0\n b", "found '0'");
}

#[test]
fn tabs_separate_but_do_not_indent() {
    check("a\t:\tb\tc\t# note\nd: [\n\t1,\n\t2]", json!({"a": "b\tc", "d": [1, 2]}));
    check("a: b\n \tc", json!({"a": "b c"}));
    for text in ["a:\n\tb: 1", "-\ta", "a: b\n\t\nc: d", "a: |\n\tb", "a: [b\n\t]"] {
        fails(text, "a tab cannot be used for indentation");
    }
}

#[test]
fn unicode_has_more_line_breaks() {
    check("a: 'b\u{85}c'\u{85}d: 1", json!({"a": "b c", "d": 1}));
    check(
        "a: 'b \u{2028} c'\u{2029}d: >\n e\u{2029} f\n",
        json!({"a": "b\u{2028}c", "d": "e\u{2029}f\n"}),
    );
}

#[test]
fn a_long_key_needs_a_question_mark() {
    let (longest, longer) = ("é".repeat(1024), "é".repeat(1025));
    check(&format!("{longest}: 1"), json!({longest: 1}));
    fails(&format!("{longer}: 1"), "over 1024 characters");
    check(&format!("? {longer}\n: 1"), json!({longer: 1}));
}

#[test]
fn a_text_may_stop_anywhere() {
    let text =
        "%TAG !e! é\n--- !e!%C3%A9 &a\n? \"é\\u00e9\\\n\"\n: [é: {*a, 'é'}]\né: >2+\n   é\n...";
    for (start, _) in text.char_indices() {
        for (len, _) in text[start..].char_indices() {
            for dialect in [GoJsonnet, Kubecfg, Tanka] {
                match parse(&text[start..start + len], dialect) {
                    Ok(tree) => assert!(!tree.nodes.is_empty()),
                    Err(error) => assert!(error.starts_with("line "), "{error}"),
                }
            }
        }
    }
}
