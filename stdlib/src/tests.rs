//! Calls builtins on JSON arguments, collecting garbage at every allocation. Whatever needs
//! Jsonnet source is tested by the programs in `testdata/std`.

use jitsonnet_runtime::json::{self, Document};
use jitsonnet_runtime::{
    Content, Error, Eval, Frame, ImportKind, Lazy, Loader, Native, Settings, Source, Value,
    evaluate,
};
use serde_json::{Value as Json, json};

use crate::natives::{kubecfg, tanka};
use crate::{BUILTINS, SOURCE, SOURCE_FIELDS, find, yaml};

struct NoFiles;

impl Loader for NoFiles {
    fn import(&self, _: Option<usize>, _: &str, _: ImportKind) -> Result<Content<'_>, Error> {
        unreachable!()
    }

    fn snippet(&self, _: &str, _: &str) -> Result<Content<'_>, Error> {
        unreachable!()
    }

    fn library(&self) -> Result<Vec<Content<'_>>, Error> {
        unreachable!()
    }

    fn source(&self, _: usize) -> Option<Source<'_>> {
        None
    }
}

fn with_values<R>(
    array: &str,
    preserve_order: bool,
    run: impl for<'v> FnOnce(&Frame<'v>, &[Value<'v>]) -> Eval<R>,
) -> Result<R, String> {
    let settings = Settings { collect_always: true, preserve_order, ..Settings::default() };
    let extents = json::validate(array, json::Rules::ParseJson).unwrap();
    let entry = Content::Json(Document { text: array, extents: &extents });
    let result = evaluate(&NoFiles, entry, &settings, |cx, array| {
        let elements = array.as_array().unwrap().elements();
        let values = elements.iter().map(|element| element.force(cx)).collect::<Eval<Vec<_>>>()?;
        let result = run(cx, &values);
        std::hint::black_box(array);
        result
    });
    result.map_err(|error| error.message)
}

fn call<'v>(cx: &Frame<'v>, name: &str, values: &[Value<'v>]) -> Eval<Value<'v>> {
    let arguments = std::array::from_fn(|at| values.get(at).copied().map(Lazy::from));
    (BUILTINS[find(name).unwrap()].call)(cx, &arguments)
}

fn builtin(name: &str, arguments: Json) -> Result<Json, String> {
    with_values(&arguments.to_string(), false, |cx, values| {
        json::to_serde(cx, call(cx, name, values)?)
    })
}

fn native(natives: Vec<Native>, name: &str, arguments: Json) -> Result<Json, String> {
    let native = natives.iter().find(|native| native.name == name).unwrap();
    with_values(&arguments.to_string(), false, |cx, values| {
        json::to_serde(cx, (native.call)(cx, values)?)
    })
}

#[test]
fn every_name_is_defined_once() {
    assert!(BUILTINS.is_sorted_by(|a, b| a.name < b.name));
    assert!(SOURCE_FIELDS.iter().all(|name| find(name).is_none()));
    let mut defined: Vec<_> = SOURCE
        .lines()
        .filter(|line| line.contains(":: "))
        .filter_map(|line| line.trim().split(['(', ':']).next())
        .collect();
    defined.sort_unstable();
    assert_eq!(defined, SOURCE_FIELDS);
}

#[test]
fn types_give_the_signature() {
    let get = BUILTINS[find("get").unwrap()];
    assert_eq!((get.parameters.len(), get.required, get.lazy), (4, 2, 0b0100));
}

#[test]
fn errors_name_the_function_and_parameter() {
    let message = "std.md5: `s` must be a string, got an array";
    assert_eq!(builtin("md5", json!([[]])).unwrap_err(), message);
}

#[test]
fn huge_results_fail_before_allocating() {
    assert!(builtin("repeat", json!(["xx", 2e9])).is_err());
    assert!(builtin("repeat", json!([[1], 2e9])).is_err());
    assert!(builtin("range", json!([-2e9, 2e9])).is_err());
}

#[test]
fn shortest_numbers_round_ties_to_even() {
    let tie = (1u64 << 50) as f64 + 0.25;
    assert_eq!(builtin("manifestJson", json!([tie])).unwrap(), "1125899906842624.2");
}

#[test]
fn yaml_output_keeps_source_order_only_if_asked() {
    let arguments = r#"[{"b10": 1, "gone": 2, "b9": [3]}, {"gone": null, "a": {}, "b10": 4}]"#;
    fn write<'v>(cx: &Frame<'v>, values: &[Value<'v>]) -> Eval<String> {
        let mut out = String::new();
        yaml::write_document(cx, call(cx, "mergePatch", values)?, &mut out).map(|()| out)
    }
    assert_eq!(with_values(arguments, false, write).unwrap(), "a: {}\nb9:\n- 3\nb10: 4\n");
    assert_eq!(with_values(arguments, true, write).unwrap(), "b10: 4\nb9:\n- 3\na: {}\n");
}

#[test]
fn regex_natives_match_replace_quote_and_complain() {
    let call = |name, arguments| native(tanka(), name, arguments);
    assert_eq!(call("regexMatch", json!([r"^\pL{1,253}$", "ab"])).unwrap(), true);
    assert_eq!(call("regexSubst", json!([r"(\w+)", "aé1", "<$1>"])).unwrap(), "<a>é<1>");
    assert_eq!(call("escapeStringRegex", json!(["a-b.c#"])).unwrap(), r"a-b\.c#");
    let message = call("regexMatch", json!(["é(a", ""])).unwrap_err();
    assert!(message.ends_with("`regex` is not a valid pattern: `(a` at character 2 is not closed"));
}

#[test]
fn natives_lay_json_out_as_go_does() {
    let text = r#" {"b":[ ],"a":[1.0,"\"]"]} "#;
    let expected = "{\n \"b\": [],\n \"a\": [\n  1.0,\n  \"\\\"]\"\n ]\n}\n";
    assert_eq!(native(tanka(), "manifestJsonFromJson", json!([text, 1])).unwrap(), expected);
    assert_eq!(native(tanka(), "manifestJsonFromJson", json!(["1e999", 1])).unwrap(), "1e999\n");
    let message = native(tanka(), "manifestJsonFromJson", json!(["  [x]", 1])).unwrap_err();
    assert!(message.ends_with("at byte 3"), "{message}");
    let expected = "[\n\"\\u003c\",\n1e+21,\n1e-7,\n{}\n]\n";
    assert_eq!(
        native(kubecfg(), "manifestJson", json!([["<", 1e21, 1e-7, {}], 0])).unwrap(),
        expected
    );
}

#[test]
fn each_tool_reads_yaml_with_its_own_version() {
    let text = json!(["# note\n---\non: no\na: 1\n<<: {a: 2}\n"]);
    assert_eq!(native(tanka(), "parseYaml", text.clone()).unwrap(), json!([{"on": "no", "a": 1}]));
    assert_eq!(
        native(kubecfg(), "parseYaml", text).unwrap(),
        json!([null, {"true": false, "a": 2}])
    );
    assert_eq!(native(tanka(), "parseYaml", json!(["a"])).unwrap(), json!(["a"]));
    assert_eq!(native(kubecfg(), "parseYaml", json!([""])).unwrap(), json!([]));
}
