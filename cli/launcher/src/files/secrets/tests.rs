use std::path::Path;

use super::masks;
use crate::files::diff;

fn diff_of(old: &[u8], new: &[u8]) -> String {
    let mut out = Vec::new();
    diff::unified(&mut out, Path::new("f"), [Some(old), Some(new)], &masks([old, new], false));
    String::from_utf8_lossy(&out).replacen("--- f\n+++ f\n", "", 1)
}

const SECRET: &str = "apiVersion: v1\ndata:\n  same: HUSH0\n  token: HUSH1\nkind: Secret\n\
                      metadata:\n  name: db\n";

/// In each, `token` is `HUSH1`, and whatever else is secret has `HUSH` in it too.
const FORMS: &[&str] = &[
    SECRET,
    "{\n   \"data\": {\n      \"same\": \"HUSH0\",\n      \"token\": \"HUSH1\"\n   },\n   \"kind\": \"Secret\"\n}\n",
    r#"{"data":{"a":"HUSH\"}","token":"HUSH1"},"kind":"\u0053ecret"}"#,
    "{\"kind\":\"Service\"}\n{\"kind\":\"Secret\",\"data\":{\"token\":\"HUSH1\"}}\n",
    "---\nkind: Service\n---\n\"kind\": \"Secret\"\n\"stringData\":\n  \"token\": \"HUSH1\"\n...\n",
    "kind: Secret\r\nstringData:\r\n  token: HUSH1\r\n",
    "kind: Secret # HUSH\nstringData: {token: HUSH1, b: 'HUSH'', HUSH'}\n",
    "kind: Secret\nstringData:\n  # HUSH\n  token: |\n    HUSH: a\n\n    ---\n    # HUSH\n    1\n    2\n    HUSH1\n",
    "kind: Secret\nstringData:\n  token: HUSH\n    * HUSH1\n  b: \"HUSH\n    HUSH: x\"\n",
    "kind: Secret\nstringData:\n  token:\n    HUSH:\n    - HUSH1\n",
    "kind: Secret\nstringData:\ntoken: HUSH1\n",
    "kind: Secret\nmetadata:\n  stringData:\n    token: HUSH1\n",
    "items:\n- data:\n    token: HUSH1\n  kind: Secret\nkind: List\n",
    "items:\n- data:\n    token: HUSH1\nkind: SecretList\n",
    "a:\n  b:\n  - - kind: Secret\n      data:\n        token: HUSH1\n",
    "kind: ConfigMap\nkind: Secret\ndata:\n  token: HUSH1\n",
    "kind: ConfigMap\ndata:\n  a.yaml: |\n    kind: Secret\n    data:\n      token: HUSH1\n",
    r#""data:\n  token: HUSH1\nkind: Secret\n""#,
    r#"["\"{\\\"data\\\":{\\\"token\\\":\\\"HUSH1\\\"},\\\"kind\\\":\\\"Secret\\\"}\""]"#,
    "kind: Secret\nmetadata:\n  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: |\n      {\"data\":{\"token\":\"HUSH1\"},\"kind\":\"Secret\"}\n",
    "shared: &a HUSH0\nkind: Secret\ndata:\n  b: *a\n  token: HUSH1\n",
    "kind: Secret\ndata:\n<<<<<<< HEAD\n  token: HUSH1\n=======\n  token: |\n    HUSH: 2\n>>>>>>> theirs\n",
    "kind: Secret\ndata:\n\ttoken: HUSH1\n  {{ HUSH }}\n",
    "kind = \"Secret\"\n\n[stringData]\n  token = \"HUSH1\"\n",
    "#!/bin/sh\nkubectl apply -f - <<END\nkind: Secret\ndata:\n  token: HUSH1\nEND\n",
    "{\n  \"apiVersion\": \"v1\",\n  \"data\": {\n    \"token\": \"HUSH1",
];

#[test]
fn every_form_hides_its_values_and_names_the_changed_key() {
    for form in FORMS {
        let changed = form.replace("HUSH1", "HUSH2");
        for (old, new) in [(*form, &*changed), (form, ""), ("", form)] {
            let diff = diff_of(old.as_bytes(), new.as_bytes());
            let names_key = |line: &str| line.starts_with(['-', '+']) && line.contains("token");
            assert!(!diff.contains("HUSH") && diff.lines().any(names_key), "{form}\n{diff}");
        }
        for other in FORMS {
            let diff = diff_of(form.as_bytes(), other.as_bytes());
            assert!(!diff.contains("HUSH"), "{form}\n{other}\n{diff}");
        }
    }
}

#[test]
fn only_the_changed_key_is_marked() {
    assert_eq!(
        diff_of(SECRET.as_bytes(), SECRET.replace("HUSH1", "|\n    a\n    b").as_bytes()),
        "@@ -1,7 +1,7 @@\n apiVersion: v1\n data:\n   same: ***\n-  token: *** (changed)\n\
         +  token: *** (changed)\n kind: Secret\n metadata:\n   name: db\n"
    );
    let line =
        |value| format!("{{\"kind\":\"Secret\",\"data\":{{\"a\":\"1\",\"b\":\"{value}\"}}}}\n");
    let diff = diff_of(line(2).as_bytes(), line(3).as_bytes());
    assert!(diff.ends_with("{\"a\":***,\"b\":*** (changed)}}\n"), "{diff}");
}

#[test]
fn a_damaged_file_shows_no_value() {
    for form in &FORMS[..2] {
        let text = form.as_bytes();
        for at in 0..text.len() {
            let (before, after) = text.split_at(at);
            let mut damaged = vec![before.to_vec(), [before, &after[1..]].concat()];
            let insertions = [&b" "[..], b"\n", b"\"", b"#", b"{", b"\t", b"\xff", b"\n---\n"];
            damaged.extend(insertions.map(|inserted| [before, inserted, after].concat()));
            for old in damaged {
                let diff = diff_of(&old, text);
                assert!(!diff.contains("HUSH"), "{}\n{diff}", String::from_utf8_lossy(&old));
            }
        }
    }
}

#[test]
fn a_secret_stays_one_when_it_is_disguised() {
    let wide: Vec<u8> = SECRET.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let commented: String = SECRET.lines().map(|line| format!("# {line}\n")).collect();
    let deep = format!("{}{{kind: Secret, data: {{a: HUSH}}}}", "[".repeat(100_000));
    assert!(!diff_of(&wide, b"").contains("H\0U"));
    for (old, new) in [
        (&*commented, ""),
        (&deep, ""),
        (&SECRET.replace("Secret", "ConfigMap"), SECRET),
        ("token: HUSH1\n", SECRET),
        ("HUSH1\n", SECRET),
        (&SECRET.replace("Secret", "ConfigMap").replace("db", "renamed"), SECRET),
        ("a: \"- data:\\n    b: HUSH\\n\n    \\ kind: Secret\"\n", ""),
    ] {
        let diff = diff_of(old.as_bytes(), new.as_bytes());
        assert!(!diff.contains("HUSH"), "{diff}");
    }
}

#[test]
fn what_is_not_a_secret_is_shown() {
    let map = "data:\n  a: SHOWN\nkind: ConfigMap\nmetadata:\n  name: db\n";
    for new in [
        map,
        &format!("{SECRET}---\n{map}"),
        &format!("{SECRET}  labels:\n    a: SHOWN\n"),
        &format!("{SECRET}{{ broken\n---\n{map}"),
        "kind: Gateway\nrefs:\n- kind: Secret\n  group: SHOWN\ndata: SHOWN\n",
        "kind: SecretStore\ndata:\n  a: SHOWN\n",
        "apiVersion: vault.example/v1\nkind: Secret\nspec: SHOWN\n",
        "some text\ndata: SHOWN\n",
    ] {
        let diff = diff_of(new.replace("SHOWN", "BEFORE").as_bytes(), new.as_bytes());
        assert!(diff.contains("SHOWN") && diff.contains("BEFORE"), "{diff}");
    }
    let diff = diff_of(map.as_bytes(), format!("{map}---\n{SECRET}").as_bytes());
    assert!(!diff.contains("\n-"), "{diff}");
}
