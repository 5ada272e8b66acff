//! Tables of templates beside what they give for one object.

mod errors;
mod functions;
mod limits;
mod syntax;

use serde_json::{Value as Json, json};

use crate::{Error, Template};

fn object() -> Json {
    json!({
        "apiVersion": "apps/v1",
        "kind": "StatefulSet",
        "metadata": {"name": "db-2", "labels": {"tier": "back", "example.com/team": "data"}},
        "replicas": 3,
        "ports": [80, "dns", null],
        "none": [],
        "status": null,
    })
}

fn render(text: &str) -> Result<String, Error> {
    let env = json!({"metadata": {"name": "eu/test"}, "spec": {"namespace": "shop"}});
    Template::parse(text, &["env", "resourceIndex"])?.render(&object(), &[&env, &json!(7)])
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for &(text, expected) in cases {
        let rendered = render(text).map_err(|error| error.to_string());
        assert_eq!(rendered.as_deref(), Ok(expected), "{text}");
    }
}

/// Each template comes with a part of its message.
#[track_caller]
fn check_errors(cases: &[(&str, &str)]) {
    for &(text, expected) in cases {
        let message = render(text).expect_err(text).to_string();
        assert!(message.contains(expected), "{text:.200} gave: {message}");
    }
}

#[test]
fn only_the_fields_in_use_may_be_read() {
    let all = ["a", "b", "c"];
    for (text, expected) in [
        ("a", ""),
        ("{{.a.b}}{{env.c}}", "a"),
        ("{{if .a}}{{.b}}{{end}}", "ab"),
        ("{{with .a}}{{.b}}{{.}}{{else}}{{.c}}{{end}}", "ac"),
        ("{{with .a}}{{else with .b}}{{.c}}{{end}}", "ab"),
        ("{{range .a}}{{$.b}}{{.c}}{{end}}", "ab"),
        (r#"{{index . "a"}}"#, "abc"),
        ("{{with .a}}{{$x := $}}{{end}}", "abc"),
    ] {
        let template = Template::parse(text, &["env"]).unwrap();
        let read: String = all.into_iter().filter(|field| template.may_read(field)).collect();
        assert_eq!(read, expected, "{text}");
    }
}

#[test]
fn a_constant_without_a_value_is_an_error() {
    let template = Template::parse("{{env.a}}", &["env"]).unwrap();
    assert!(template.render(&object(), &[]).is_err());
}

#[test]
fn threads_may_share_a_template() {
    fn shared<T: Send + Sync>() {}
    shared::<Template>();
}
