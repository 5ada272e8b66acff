//! One text or one program's result, and the objects in it.

use std::borrow::Cow;
use std::sync::Arc;

use jitsonnet_explain::Rerun;
use jitsonnet_launcher::value_path::ValuePath;
use jitsonnet_objects::{Checked, Json, Unreadable};
use jitsonnet_runtime::{Error, Place, Position};
use jitsonnet_stdlib::yaml::{Marks, read_manifests};
use serde::de::IgnoredAny;

use super::find::{Found, Search};
use super::secrets::is_secret;

pub struct Source<'a> {
    pub name: Arc<str>,
    pub objects: Vec<Found>,
    /// What stands among the objects and is none.
    pub strays: Vec<Found>,
    pub(super) json: Checked<'a>,
    pub(super) origin: Origin<'a>,
    /// Its program also makes YAML text with a Secret in it, which any of its lines could show.
    pub(super) hides_lines: bool,
}

pub(super) enum Origin<'a> {
    /// With the place in its file where the text starts.
    Json(Position),
    Yaml(Marks),
    Program(Box<Rerun<'a>>),
    /// YAML that a program has made, as the string at this path.
    ProgramText(Box<Rerun<'a>>, ValuePath),
}

/// Where `text` ends, if it begins at `start`.
pub(super) fn position_after(text: &str, start: Position) -> Position {
    let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32;
    let column = match text.rfind('\n') {
        Some(newline) => (text.len() - newline) as u32,
        None => start.column + text.len() as u32,
    };
    Position { line: start.line.saturating_add(lines), column }
}

/// It shows no line, since that may hold a Secret.
fn unreadable(name: &Arc<str>, start: Position, fault: &Unreadable) -> Error {
    let Unreadable { text, offset, message } = fault;
    let at = position_after(&text[..text.floor_char_boundary(*offset)], start);
    Error::in_source(
        format!("this is not JSON: {message}"),
        Place::bare(name.clone(), at, at),
        None,
    )
}

fn written_by_us(json: String, name: &str) -> Result<Checked<'static>, Error> {
    Checked::new(json.into()).map_err(|fault| Error::io(format!("{name} has {}", fault.message)))
}

impl<'a> Source<'a> {
    fn new(name: Arc<str>, json: Checked<'a>, origin: Origin<'a>, search: Search) -> Source<'a> {
        let Search { objects, strays, .. } = search;
        Source { name, json, origin, objects, strays, hides_lines: false }
    }

    /// One JSON value, which begins at `start` of its file. One that `is_named` must hold objects.
    pub fn of_json_value(
        name: &Arc<str>,
        text: Cow<'a, str>,
        start: Position,
        is_named: bool,
    ) -> Result<Source<'a>, Error> {
        let json = Checked::new(text).map_err(|fault| unreadable(name, start, &fault))?;
        Ok(Source::of_checked(name, json, start, is_named))
    }

    fn of_checked(
        name: &Arc<str>,
        json: Checked<'a>,
        start: Position,
        is_named: bool,
    ) -> Source<'a> {
        let mut search = Search::default();
        search.document(json.root(), is_named);
        Source::new(name.clone(), json, Origin::Json(start), search)
    }

    /// Any number of JSON values, one after another.
    pub(super) fn of_json(
        name: &Arc<str>,
        text: String,
        is_named: bool,
    ) -> Result<Vec<Source<'a>>, Error> {
        let mut start = Position { line: 1, column: 1 };
        let text = match Checked::new(text.into()) {
            Ok(json) => return Ok(vec![Source::of_checked(name, json, start, is_named)]),
            Err(fault) => fault.text,
        };
        let (mut sources, mut taken) = (Vec::new(), 0);
        let mut values = serde_json::Deserializer::from_str(&text).into_iter::<IgnoredAny>();
        while let Some(value) = values.next() {
            let end = if value.is_ok() { values.byte_offset() } else { text.len() };
            let part = &text[std::mem::replace(&mut taken, end)..end];
            sources.push(Source::of_json_value(name, part.to_owned().into(), start, is_named)?);
            start = position_after(part, start);
        }
        Ok(sources)
    }

    pub(super) fn of_yaml(
        name: &Arc<str>,
        text: &str,
        is_named: bool,
    ) -> Result<Source<'a>, Error> {
        let manifests = read_manifests(text)
            .map_err(|fault| Error::io(format!("{name} is not valid YAML: {fault}")))?;
        let (json, mut search) = (written_by_us(manifests.json, name)?, Search::default());
        json.root().items().for_each(|document| search.document(document, is_named));
        Ok(Source::new(name.clone(), json, Origin::Yaml(manifests.marks), search))
    }

    /// The JSON of the part at `path` of a program's result, and the YAML texts in that.
    pub fn of_result(
        json: String,
        path: &ValuePath,
        rerun: &Rerun<'a>,
    ) -> Result<Vec<Source<'a>>, Error> {
        let name = Source::name_of(rerun);
        let (json, mut search) = (written_by_us(json, &name)?, Search::default());
        search.document(json.root(), false);
        for found in search.objects.iter_mut().chain(&mut search.strays) {
            found.path.0.splice(..0, path.0.iter().cloned());
        }
        let mut texts = Vec::new();
        for stray in std::mem::take(&mut search.strays) {
            match Source::of_text_in_result(json.at(stray.offset), &stray.path, rerun)? {
                Some(source) => texts.push(source),
                None => search.strays.push(stray),
            }
        }
        let has_secret = |text: &Source| text.objects.iter().any(|it| is_secret(text.json_of(it)));
        let own = Source::new(name, json, Origin::Program(rerun.clone().into()), search);
        texts.insert(0, Source { hides_lines: texts.iter().any(has_secret), ..own });
        Ok(texts)
    }

    /// Nothing unless `value` is YAML text with objects in it.
    fn of_text_in_result(
        value: Json,
        path: &ValuePath,
        rerun: &Rerun<'a>,
    ) -> Result<Option<Source<'a>>, Error> {
        let starts_with_key = |line: &str| {
            let line = line.trim_start_matches([' ', '-', '{']);
            line.starts_with("apiVersion:") || line.starts_with("\"apiVersion\":")
        };
        let Some(text) = value.as_text().filter(|text| text.contains("apiVersion")) else {
            return Ok(None);
        };
        let name = Source::name_of(rerun);
        let described = match path.0.is_empty() {
            true => format!("the text that {name} makes"),
            false => format!("the text at {path} of {name}"),
        };
        match Source::of_yaml(&described.into(), &text, false) {
            Ok(source) if !source.objects.is_empty() => {
                let origin = Origin::ProgramText(rerun.clone().into(), path.clone());
                Ok(Some(Source { name, origin, ..source }))
            }
            Err(error) if text.lines().any(starts_with_key) => Err(error),
            _ => Ok(None),
        }
    }

    /// Objects that have been found in a program's result already, each with its path and its JSON.
    pub fn of_objects(
        objects: Vec<(ValuePath, String)>,
        rerun: Rerun<'a>,
    ) -> Result<Source<'a>, Error> {
        let (name, mut json, mut search) =
            (Source::name_of(&rerun), "[".to_owned(), Search::default());
        for (path, text) in objects {
            json.extend((json.len() > 1).then_some(','));
            search.objects.push(Found::new(json.len(), path));
            json += &text;
        }
        let json = written_by_us(json + "]", &name)?;
        Ok(Source::new(name, json, Origin::Program(rerun.into()), search))
    }

    fn name_of(rerun: &Rerun) -> Arc<str> {
        rerun.workspace.unit(rerun.entry).source.name.as_str().into()
    }

    pub fn json_of<'s>(&'s self, found: &'s Found) -> Json<'s> {
        found.completed.as_ref().map_or_else(|| self.json.at(found.offset), Checked::root)
    }
}
