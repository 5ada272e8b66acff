use serde_json::{Value, json};

use super::Dialect::{self, V2, V2Unfolded, V3};
use super::{Emitter, sort_keys};
use crate::yaml::read::Dialect::{Kubecfg, Tanka};
use crate::yaml::read::tests::check_as;

fn emit(emitter: &mut Emitter, dialect: Dialect, value: &Value) {
    match value {
        Value::Null => emitter.null(),
        Value::Bool(value) => emitter.boolean(*value),
        Value::Number(value) => emitter.number(value.as_f64().unwrap()),
        Value::String(text) => emitter.string(text),
        Value::Array(items) => {
            emitter.begin_sequence(items.len());
            items.iter().for_each(|item| emit(emitter, dialect, item));
            emitter.end_sequence();
        }
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().collect();
            sort_keys(dialect, &mut fields, |field| field.0);
            emitter.begin_mapping(fields.len());
            for (key, value) in fields {
                emitter.key(key);
                emit(emitter, dialect, value);
            }
            emitter.end_mapping();
        }
    }
}

fn yaml(dialect: Dialect, value: &Value) -> String {
    let mut out = String::new();
    let mut emitter = Emitter::new(dialect, &mut out);
    emit(&mut emitter, dialect, value);
    emitter.finish();
    out
}

#[track_caller]
fn check(dialect: Dialect, value: Value, expected: &str) {
    assert_eq!(yaml(dialect, &value), expected);
}

#[test]
fn collections() {
    let value = json!({"a": [[1, true], {"b": [null], "c": {"d": "x\ny"}}], "e": {}, "f": []});
    check(
        V2,
        value.clone(),
        "a:\n- - 1\n  - true\n- b:\n  - null\n  c:\n    d: |-\n      x\n      y\ne: {}\nf: []\n",
    );
    check(
        V3,
        value,
        "a:\n    - - 1\n      - true\n    - b:\n        - null\n      c:\n        d: |-\n            x\n            y\n\
         e: {}\nf: []\n",
    );
}

#[test]
fn long_and_multiline_keys() {
    let (fits, long) = ("k".repeat(128), "k".repeat(129));
    check(V2, json!({&fits: 1}), &format!("{fits}: 1\n"));
    check(V2, json!({&long: [1, 2]}), &format!("? {long}\n: - 1\n  - 2\n"));
    check(V3, json!({"a\nb": {"c": 1, "d": 2}}), "? |-\n    a\n    b\n:   c: 1\n    d: 2\n");
}

#[test]
fn strings() {
    let plain = [
        "a b",
        "a:b",
        "a#b",
        "-a",
        "?a",
        "::0",
        "é",
        "=",
        "<<",
        "1.2.3",
        "1e999",
        "12:60",
        "2023-02-29",
    ];
    for text in plain {
        check(V2Unfolded, json!(text), &format!("{text}\n"));
    }
    for text in ["- a", "-", "?", "*", "a: b", "a #b", "a:", " a", "a ", "---a", "...", "\"", "{}"]
    {
        check(V2Unfolded, json!(text), &format!("'{text}'\n"));
    }
    let typed = [
        "",
        "y",
        "Off",
        "~",
        "1.0",
        "0x1f",
        "1_000",
        "-.inf",
        "12:30",
        "2024-02-29",
        "2001-1-2T3:04:05.6Z",
    ];
    for text in typed {
        check(V2Unfolded, json!(text), &format!("\"{text}\"\n"));
    }
    for (text, expected) in [
        ("'a'", "'''a'''\n"),
        ("a\n", "|\n  a\n"),
        ("a\n\n", "|+\n  a\n\n"),
        (" a\n\nb", "|2-\n   a\n\n  b\n"),
        ("a \nb", "\"a \\nb\"\n"),
        ("a\n\tb", "\"a\\n\\tb\"\n"),
        ("\"\\\0\x01\r\u{85}é😀", "\"\\\"\\\\\\0\\x01\\r\\Né\\U0001F600\"\n"),
    ] {
        check(V2Unfolded, json!(text), expected);
    }
    check(V3, json!("a\n\tb"), "|-\n    a\n    \tb\n");
}

#[test]
fn only_v2_folds() {
    let line = "word ".repeat(15) + "a " + "last";
    let value = json!([format!("{line} next")]);
    check(V2, value.clone(), &format!("- {line}\n  next\n"));
    check(V2, json!([format!("{line}  \t")]), &format!("- \"{line}\n  \\ \\t\"\n"));
    for dialect in [V2Unfolded, V3] {
        check(dialect, value.clone(), &format!("- {line} next\n"));
    }
}

#[test]
fn numbers() {
    for (value, expected) in [
        (-0.0, ["0", "0", "-0"]),
        (0.1, ["0.1"; 3]),
        (0.00001, ["1e-05"; 3]),
        (999999.0, ["999999"; 3]),
        (1e6, ["1000000", "1000000", "1e+06"]),
        (1234567.5, ["1.2345675e+06"; 3]),
        (2f64.powi(63), ["9223372036854775808", "9223372036854776000", "9.223372036854776e+18"]),
        (2f64.powi(-25), ["2.9802322387695312e-08"; 3]),
        (-1e100, ["-1e+100"; 3]),
    ] {
        for (dialect, expected) in [V2Unfolded, V2, V3].into_iter().zip(expected) {
            check(dialect, json!(value), &format!("{expected}\n"));
        }
    }
}

#[test]
fn departures_from_go_yaml() {
    // It writes a merge key.
    check(V2, json!({"<<": 1}), "\"<<\": 1\n");
    // It writes a line break that only YAML 1.1 knows.
    check(V2, json!("a\u{2028}b"), "\"a\\Lb\"\n");
    // v3 drops a leading newline, gives the hint 4 whatever the indentation, and none before a tab.
    check(V3, json!({"a": "\nb"}), "a: |4-\n\n    b\n");
    check(V3, json!([" a\n"]), "- |2\n   a\n");
    check(V3, json!({"a": "\tb\n"}), "a: |4\n    \tb\n");
}

#[test]
fn key_order() {
    for (dialect, expected) in [
        (V2, &["_", "2", "10", "B", "a", "a_b", "a2", "a02", "a10", "aB", "é"][..]),
        (V2, &["a1-", "a1b"]),
        (V2, &["a19", "a100", "a101"]),
        (V3, &["a_b", "a1b", "a1-", "aB"]),
    ] {
        let mut keys = expected.to_vec();
        keys.sort_unstable();
        sort_keys(dialect, &mut keys, |key| key);
        assert_eq!(keys, expected);
    }
}

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    fn string(&mut self) -> String {
        let pieces: Vec<_> = " ; ; ;\n;\n;\t;\r;:;#;-;?;';\";\\;---;...;<<;|;>;[;};,;&;*;!;%;~;a;no;y;null;0;1;7;.;e;_;0x;+;\
             é;😀;\0;\u{7f};\u{85};\u{a0};\u{2028};\u{feff};2001-02-03;some words that fill up half of a line"
            .split(';')
            .collect();
        let longest = [3, 6, 24][self.below(3)];
        (0..self.below(longest)).map(|_| pieces[self.below(pieces.len())]).collect()
    }

    fn value(&mut self, depth: usize) -> Value {
        match self.below(if depth == 0 { 1 } else { 3 }) {
            0 => self.string().into(),
            1 => (0..self.below(4)).map(|_| self.value(depth - 1)).collect(),
            _ => (0..self.below(4)).map(|_| (self.string(), self.value(depth - 1))).collect(),
        }
    }
}

#[test]
fn sorting_survives_cycles() {
    let mut random = Random(1);
    let mut key =
        || (0..4).map(|_| ["0", "1", "9", "b", "-", "9999999999"][random.below(6)]).collect();
    let mut keys: Vec<String> = (0..2000).map(|_| key()).collect();
    keys.sort();
    let mut sorted = keys.clone();
    sort_keys(V2, &mut sorted, |key| key);
    sorted.sort();
    assert_eq!(sorted, keys);
}

#[test]
fn every_string_reads_back() {
    let mut random = Random(2);
    for _ in 0..5000 {
        let value = random.value(3);
        for dialect in [V2Unfolded, V2, V3] {
            let text = yaml(dialect, &value);
            // Between them, these give other types to `no`, dates and `<<` that lack quotes.
            for reader in [Kubecfg, Tanka] {
                check_as(reader, &text, json!([value]));
            }
        }
    }
}
