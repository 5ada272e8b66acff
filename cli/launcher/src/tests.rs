//! Runs the command line and the API on JSON documents, which need no compiler.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{ArgMatches, Command};
use jitsonnet_runtime::{Content, Error, ImportKind, Loader, Source, Variable, json};

use crate::execute::execute;
use crate::files::Rendered;
use crate::flags::{Options, arguments, search_paths, try_parse};
use crate::program::{Runnable, evaluate};

struct Data<'a>(&'a str);

impl Runnable for Data<'_> {
    fn load(&self, run: &mut dyn FnMut(&dyn Loader, Content)) {
        let extents = json::validate(self.0, json::Rules::Import).unwrap();
        run(self, Content::Json(json::Document { text: self.0, extents: &extents }));
    }

    fn inputs(&self, _: &[String]) -> Vec<PathBuf> {
        Vec::new()
    }

    fn search_paths(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}

impl Loader for Data<'_> {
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

fn matches<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<ArgMatches, clap::Error> {
    try_parse(
        Command::new("test").no_binary_name(true).args(arguments()),
        words.into_iter().map(Into::into),
    )
}

fn options(flags: &str) -> Result<Options, String> {
    let matches = matches(flags.split_whitespace()).map_err(|error| error.to_string())?;
    Options::from_matches(&matches).map_err(|error| error.message)
}

/// The output, each file after its name, or the error.
fn render(flags: &str, json: &str) -> String {
    let options = options(flags).unwrap();
    let settings = options.settings(&Arc::default(), None);
    match evaluate(&Data(json), &settings, |cx, value| options.layout.render(cx, value)) {
        Ok(Rendered::Single(text)) => text,
        Ok(Rendered::Multi(files)) => {
            files.iter().map(|(name, text)| format!("<{name}>{text}")).collect()
        }
        Err(error) => error.render_plain(0),
    }
}

#[test]
fn output_flags_combine() {
    for (flags, json, expected) in [
        ("", "[1]", "[\n   1\n]\n"),
        ("--no-trailing-newline", "1", "1"),
        ("-S -S", r#""a\n""#, "a\n\n"),
        ("-y", r#"[1, "a"]"#, "---\n1\n---\n\"a\"\n...\n"),
        ("-yS", r#"["a"]"#, "---\n\"a\"\n...\n"),
        ("-y", "[]", ""),
        ("-y -f yaml", r#"[{"a": 1}, "b"]"#, "---\na: 1\n---\nb\n"),
        ("-f yaml -f json", r#""a""#, "\"a\"\n"),
        ("-y -m d", r#"{"b": 1, "a": 2}"#, "<a>2\n<b>1\n"),
        ("--preserve-order -m d", r#"{"b": 1, "a": 2}"#, "<b>1\n<a>2\n"),
        ("-S --no-trailing-newline -m d", r#"{"a": "x"}"#, "<a>x"),
        ("-f yaml -m d", r#"{"a": 1, "b.yml": 2, "c/": 3}"#, "<a.yaml>1\n<b.yml>2\n<c/>3\n"),
    ] {
        assert_eq!(render(flags, json), expected, "{flags} {json}");
    }
}

#[test]
fn yaml_keeps_a_final_newline_that_is_part_of_a_string() {
    let flags = "-f yaml --no-trailing-newline";
    assert_eq!(render(flags, r#"{"a": "x\n"}"#), "a: |\n  x\n");
    assert_eq!(render(flags, r#"{"a": "x\n", "b": 1}"#), "a: |\n  x\nb: 1");
}

#[test]
fn a_result_of_the_wrong_type_is_named() {
    assert!(render("-y", "{}").ends_with("the result is an object\n"));
    assert!(render("-m d", "[]").ends_with("the result is an array\n"));
    assert_eq!(
        render("-S -m d", r#"{"a": 1}"#),
        "RUNTIME ERROR: expected string result, got: number\n\tField \"a\"\n"
    );
}

#[test]
fn files_share_one_size_limit() {
    // Indentation makes each file far larger than its value.
    let nested = "[".repeat(500) + &"]".repeat(500);
    let files = |count| {
        let fields = (0..count).map(|name| format!("\"{name}\": {nested}"));
        render("-m d --max-memory 8M", &format!("{{{}}}", Vec::from_iter(fields).join(",")))
    };
    assert!(files(2).starts_with("<0>["));
    assert!(files(20).starts_with("RUNTIME ERROR: text grew past"));
}

#[test]
fn variables_keep_their_order_across_kinds() {
    let options =
        options("--ext-code x=-1 -A y=1 -V -x=a=b --ext-code x=2 --max-memory 3KiB").unwrap();
    let settings = options.settings(&Arc::default(), None);
    let given = settings.external_variables.iter().map(|(name, variable)| match variable {
        Variable::Text(text) => format!("{name} text {text}"),
        Variable::Code(code) => format!("{name} code {code}"),
        _ => unreachable!(),
    });
    assert_eq!(Vec::from_iter(given), ["x code -1", "-x text a=b", "x code 2"]);
    assert_eq!((settings.top_level_arguments.len(), settings.max_memory), (1, Some(3072)));
}

#[test]
fn bad_flags_are_refused() {
    for flags in [
        "-s 0",
        "-t -1",
        "--max-memory 0",
        "--max-memory 1.5G",
        "--max-memory 99999999999G",
        "-V JITSONNET_NEVER_SET",
        "--tla-code-file x",
        "-y --no-trailing-newline",
        "-S -f yaml",
    ] {
        assert!(options(flags).is_err(), "{flags}");
    }
    for flag in ["-o", "-m", "-J"] {
        assert!(matches([flag, ""]).is_err(), "{flag}");
    }
    assert!(options("--gc-min-objects 1 --gc-growth-trigger 2.0 -s 99999999999").is_ok());
}

#[test]
fn the_last_search_path_comes_first() {
    let paths = search_paths(&matches(["-Ja", "--jpath", "b"]).unwrap());
    assert_eq!(paths[..2], [PathBuf::from("b"), PathBuf::from("a")]);
}

#[test]
fn the_status_tells_drift_from_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("out.json");
    let run = |flag, json| {
        let matches = matches([flag, "-o", file.to_str().unwrap()]).unwrap();
        execute(&Data(json), &Options::from_matches(&matches).unwrap(), None).status
    };
    assert_eq!(run("-c", "1"), ExitCode::SUCCESS);
    assert_eq!(run("--check", "1"), ExitCode::SUCCESS);
    assert_eq!(run("--check", "2"), ExitCode::from(3));
    assert_eq!(run("-S", "2"), ExitCode::FAILURE);
    assert_eq!(fs::read_to_string(&file).unwrap(), "1\n");
}
