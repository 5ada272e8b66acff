//! Opening what the user has named: files, folders, standard input and code.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jitsonnet_explain::Rerun;
use jitsonnet_launcher::value_path::ValuePath;
use jitsonnet_objects::Checked;
use jitsonnet_repository::Evaluator;
use jitsonnet_runtime::{Error, Eval, Frame, Value, json};
use jitsonnet_syntax::SourceFile;
use rayon::prelude::*;

use super::lines::Lines;
use super::source::Source;
use super::text::{Text, cannot_read};

/// How much of a text tells its form.
const TELLING_BYTES: u64 = 4 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Jsonnet,
    Yaml,
    Json,
    JsonLines,
}

impl Form {
    /// By a name's extension, or as a flag gives it.
    pub fn named(name: &str) -> Option<Form> {
        match &*name.to_ascii_lowercase() {
            "jsonnet" | "libsonnet" => Some(Form::Jsonnet),
            "yaml" | "yml" => Some(Form::Yaml),
            "json" => Some(Form::Json),
            "jsonl" | "ndjson" => Some(Form::JsonLines),
            _ => None,
        }
    }

    pub fn of_path(path: &Path) -> Option<Form> {
        Form::named(path.extension()?.to_str()?)
    }

    /// As in kubectl, a text that starts with a bracket is JSON.
    fn of_start(start: &str) -> Form {
        let start = start.trim_start();
        let first_line = start.lines().next().unwrap_or_default();
        if !start.starts_with(['{', '[']) || start.contains("\n---") {
            Form::Yaml
        } else if Checked::new(first_line.into()).is_ok() {
            Form::JsonLines
        } else {
            Form::Json
        }
    }
}

pub enum Input {
    /// With no form, its start tells whether it is YAML, JSON or JSON Lines.
    File(PathBuf, Option<Form>),
    /// A file that the search of a folder has come upon, and which need not hold objects.
    InFolder(PathBuf, Form),
    StandardInput(Option<Form>),
    Code(Vec<u8>),
}

pub enum Opened<'a> {
    Whole(Source<'a>),
    Lines(Lines),
}

impl<'a> Opened<'a> {
    pub fn into_sources(self) -> Result<Vec<Source<'a>>, Error> {
        match self {
            Opened::Whole(source) => Ok(vec![source]),
            Opened::Lines(Lines { name, text, is_named }) => {
                let text = text.whole().map_err(|cause| cannot_read(&name, cause))?;
                Source::of_json(&name, text, is_named)
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    /// For the inputs that are programs.
    pub evaluator: &'a Evaluator<'a>,
    /// The part of each program's result that is read.
    pub selected: Option<&'a ValuePath>,
}

impl<'a> Reader<'a> {
    /// In order, on every core.
    pub(crate) fn open_all(self, inputs: &[Input]) -> Vec<Result<Opened<'a>, Error>> {
        let open = |input| match self.open(input) {
            Ok(opened) => opened.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        };
        inputs.par_iter().with_max_len(1).flat_map_iter(open).collect()
    }

    pub(crate) fn max_trace(self) -> usize {
        self.evaluator.options.max_trace
    }

    fn open(self, input: &Input) -> Result<Vec<Opened<'a>>, Error> {
        let workspace = self.evaluator.workspace;
        let (path, form, is_named) = match input {
            Input::File(path, form) => (path, *form, true),
            Input::InFolder(path, form) => (path, Some(*form), false),
            Input::StandardInput(form) => {
                return self.read("<stdin>".into(), Text::of_pipe(io::stdin()), *form, true);
            }
            Input::Code(code) => {
                return self
                    .evaluate(workspace.add(SourceFile::snippet("<cmdline>", code.clone())));
            }
        };
        if form != Some(Form::Jsonnet) {
            return self.read(path.to_string_lossy().into(), Text::of_path(path), form, is_named);
        }
        let not_text = || Error::io(format!("the path {} is not UTF-8", path.display()));
        self.evaluate(workspace.open(path.to_str().ok_or_else(not_text)?)?)
    }

    /// A text that is opened for a form of its own.
    pub(crate) fn text(path: &Path) -> Result<String, Error> {
        let text = Text::of_path(path).and_then(|text| text.whole());
        text.map_err(|cause| cannot_read(&path.to_string_lossy(), cause))
    }

    fn read(
        self,
        name: Arc<str>,
        text: io::Result<Text>,
        form: Option<Form>,
        is_named: bool,
    ) -> Result<Vec<Opened<'a>>, Error> {
        let failed = |cause| cannot_read(&name, cause);
        let text = text.map_err(failed)?;
        let form = match form {
            Some(form) => form,
            None => Form::of_start(&String::from_utf8_lossy(
                &text.first_bytes(TELLING_BYTES).map_err(failed)?,
            )),
        };
        if form == Form::JsonLines {
            return Ok(vec![Opened::Lines(Lines { name, text, is_named })]);
        }
        let text = text.whole().map_err(failed)?;
        let sources = match form {
            Form::Yaml => vec![Source::of_yaml(&name, &text, is_named)?],
            Form::Jsonnet => {
                let mut code = SourceFile::snippet(&name, text.into());
                code.is_stream = true;
                return self.evaluate(self.evaluator.workspace.add(code));
            }
            _ => Source::of_json(&name, text, is_named)?,
        };
        Ok(sources.into_iter().map(Opened::Whole).collect())
    }

    fn evaluate(self, entry: usize) -> Result<Vec<Opened<'a>>, Error> {
        let (sources, ()) = self.evaluate_also(entry, |_, _| Ok(()))?;
        Ok(sources.into_iter().map(Opened::Whole).collect())
    }

    /// The objects of a program in the workspace, and what `finish` makes of the same result first.
    pub fn evaluate_also<R>(
        self,
        entry: usize,
        finish: impl for<'v> FnOnce(&Frame<'v>, Value<'v>) -> Eval<R>,
    ) -> Result<(Vec<Source<'a>>, R), Error> {
        let Evaluator { workspace, options, calls, .. } = self.evaluator;
        let search_paths = &workspace.configuration.search_paths;
        let (mut text, selected) = (String::new(), self.selected.cloned().unwrap_or_default());
        let made = self.evaluator.evaluate_unit(entry, search_paths, None, |cx, result| {
            let made = finish(cx, result)?;
            json::write_line(cx, selected.select(cx, result)?, &mut text).map(|()| made)
        })?;
        let rerun =
            Rerun { workspace, entry, search_paths, variable: None, options, calls, adjust: None };
        Ok((Source::of_result(text, &selected, &rerun)?, made))
    }
}
