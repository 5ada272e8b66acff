//! Opening what the user has named: files, folders, standard input and code.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jitsonnet_explain::Rerun;
use jitsonnet_launcher::value_path::ValuePath;
use jitsonnet_objects::Checked;
use jitsonnet_repository::Evaluator;
use jitsonnet_runtime::{Error, json};
use jitsonnet_syntax::SourceFile;
use rayon::prelude::*;

use super::lines::{Lines, Stream, cannot_read, text_of};
use super::source::Source;

/// For a text that is held whole, which JSON Lines are not.
const LARGEST_TEXT_MEBIBYTES: u64 = 512;
/// A pipe is read twice, so it is kept: in memory up to the first size, and then in a nameless file.
const PIPE_IN_MEMORY: usize = 4 << 20;
const LARGEST_PIPE_MEBIBYTES: u64 = 4 << 10;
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

/// The evaluator is for the inputs that are programs.
#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a Evaluator<'a>);

fn keep(pipe: impl Read) -> io::Result<Box<dyn Stream>> {
    let (mut kept, largest) = (tempfile::spooled_tempfile(PIPE_IN_MEMORY), LARGEST_PIPE_MEBIBYTES << 20);
    if io::copy(&mut pipe.take(largest), &mut kept)? == largest {
        return Err(io::Error::other(format!("it exceeds the limit of {LARGEST_PIPE_MEBIBYTES} MiB for a pipe")));
    }
    Ok(Box::new(kept))
}

fn open_file(path: &Path) -> io::Result<Box<dyn Stream>> {
    let file = File::open(path)?;
    if file.metadata()?.is_file() { Ok(Box::new(file)) } else { keep(file) }
}

fn first_bytes(stream: &mut dyn Stream, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(stream.seek(io::SeekFrom::End(0))?.min(most) as usize + 1);
    text_of(stream)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn whole_text(stream: &mut dyn Stream) -> io::Result<String> {
    let largest = LARGEST_TEXT_MEBIBYTES << 20;
    let bytes = first_bytes(stream, largest)?;
    if bytes.len() as u64 == largest {
        let message = format!("it exceeds the limit of {LARGEST_TEXT_MEBIBYTES} MiB; JSON Lines have none");
        return Err(io::Error::other(message));
    }
    String::from_utf8(bytes).map_err(|fault| {
        let before = &fault.as_bytes()[..fault.utf8_error().valid_up_to()];
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        io::Error::other(format!("line {line} is not UTF-8"))
    })
}

impl<'a> Reader<'a> {
    /// In order, on every core.
    pub fn open_all(self, inputs: &[Input]) -> Vec<Result<Opened<'a>, Error>> {
        let open = |input| match self.open(input) {
            Ok(opened) => opened.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        };
        inputs.par_iter().with_max_len(1).flat_map_iter(open).collect()
    }

    fn open(self, input: &Input) -> Result<Vec<Opened<'a>>, Error> {
        let workspace = self.0.workspace;
        let (path, form, is_named) = match input {
            Input::File(path, form) => (path, *form, true),
            Input::InFolder(path, form) => (path, Some(*form), false),
            Input::StandardInput(form) => return self.read("<stdin>".into(), keep(io::stdin()), *form, true),
            Input::Code(code) => return self.evaluate(workspace.add(SourceFile::snippet("<cmdline>", code.clone()))),
        };
        if form != Some(Form::Jsonnet) {
            return self.read(path.to_string_lossy().into(), open_file(path), form, is_named);
        }
        let not_text = || Error::io(format!("the path {} is not UTF-8", path.display()));
        self.evaluate(workspace.open(path.to_str().ok_or_else(not_text)?)?)
    }

    /// A text that is opened for a form of its own.
    pub fn text(path: &Path) -> Result<String, Error> {
        let text = open_file(path).and_then(|mut stream| whole_text(&mut *stream));
        text.map_err(|cause| cannot_read(&path.to_string_lossy(), cause))
    }

    fn read(
        self,
        name: Arc<str>,
        stream: io::Result<Box<dyn Stream>>,
        form: Option<Form>,
        is_named: bool,
    ) -> Result<Vec<Opened<'a>>, Error> {
        let failed = |cause| cannot_read(&name, cause);
        let mut stream = stream.map_err(failed)?;
        let form = match form {
            Some(form) => form,
            None => Form::of_start(&String::from_utf8_lossy(&first_bytes(&mut *stream, TELLING_BYTES).map_err(failed)?)),
        };
        if form == Form::JsonLines {
            return Ok(vec![Opened::Lines(Lines { name, stream, is_named })]);
        }
        let text = whole_text(&mut *stream).map_err(failed)?;
        let sources = match form {
            Form::Yaml => vec![Source::of_yaml(&name, &text, is_named)?],
            Form::Jsonnet => {
                let code = SourceFile { is_stream: true, ..SourceFile::snippet(&name, text.into()) };
                return self.evaluate(self.0.workspace.add(code));
            }
            _ => Source::of_json(&name, text, is_named)?,
        };
        Ok(sources.into_iter().map(Opened::Whole).collect())
    }

    fn evaluate(self, entry: usize) -> Result<Vec<Opened<'a>>, Error> {
        let rerun = rerun_of(self.0, entry);
        let (mut text, selected) = (String::new(), rerun.options.layout.selected.clone().unwrap_or(ValuePath::default()));
        self.0.evaluate_unit(entry, rerun.search_paths, None, |cx, result| {
            json::write_line(cx, selected.select(cx, result)?, &mut text)
        })?;
        Ok(Source::of_result(text, &selected, &rerun)?.into_iter().map(Opened::Whole).collect())
    }
}

/// For an entry file that has the search paths of the flags.
pub fn rerun_of<'a>(evaluator: &'a Evaluator, entry: usize) -> Rerun<'a> {
    let Evaluator { workspace, options, calls, .. } = evaluator;
    let search_paths = &workspace.configuration.search_paths;
    Rerun { workspace, entry, search_paths, variable: None, options, calls }
}
