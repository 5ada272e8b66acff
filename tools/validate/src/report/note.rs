//! A remark with its object and its place, and the forms in which it is written.

use std::borrow::Cow;
use std::fmt::Write;
use std::io::IsTerminal;
use std::sync::Arc;

use jitsonnet_launcher::report::{Finding, Format, Severity, wants_colour};
use jitsonnet_objects::Json;
use jitsonnet_runtime::Place;
use jitsonnet_runtime::json::quoted;

use super::Strictness;
use crate::input::{Question, Source};
use crate::remark::{Author, Remark, Weight};

#[derive(Clone, Copy)]
pub struct Style {
    pub format: Format,
    pub colour: bool,
    pub strictness: Strictness,
}

impl Style {
    pub fn new(stream: impl IsTerminal, strictness: Strictness) -> Style {
        Style {
            format: Format::chosen(),
            colour: stream.is_terminal() && wants_colour(),
            strictness,
        }
    }
}

/// Findings as text, which is made before it is known how many objects precede theirs.
#[derive(Default)]
pub struct Written {
    text: String,
    /// Where the number of a document belongs, and that number if the first were 0.
    gaps: Vec<(usize, usize)>,
}

impl Written {
    /// `first` is the number of the first document.
    pub fn numbered_from(&self, first: usize) -> Cow<'_, str> {
        if self.gaps.is_empty() {
            return Cow::from(&self.text);
        }
        let (mut whole, mut copied) = (String::with_capacity(self.text.len() * 17 / 16), 0);
        for &(gap, document) in &self.gaps {
            _ = write!(whole, "{}{}", &self.text[copied..gap], first + document);
            copied = gap;
        }
        Cow::from(whole + &self.text[copied..])
    }
}

/// An object, as it names itself.
struct Subject {
    document: usize,
    input: Arc<str>,
    kind: Option<String>,
    namespace: Option<String>,
    name: Option<String>,
}

pub struct Note<'c> {
    subject: Arc<Subject>,
    remark: Remark<'c>,
    place: Option<Place>,
}

/// Keeps users' text on one line, and from commanding a terminal.
pub fn on_one_line(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let mut line = String::with_capacity(text.len());
    for character in lines.join(" ").chars() {
        match character.is_control() {
            true => line.extend(character.escape_default()),
            false => line.push(character),
        }
    }
    line
}

impl Subject {
    fn of(object: Json, document: usize, input: Arc<str>) -> Subject {
        let name = object.metadata_text("name").or_else(|| object.metadata_text("generateName"));
        let [kind, namespace, name] =
            [object.text_of("kind"), object.metadata_text("namespace"), name]
                .map(|text| text.map(String::from));
        Subject { document, input, kind, namespace, name }
    }

    fn described(&self) -> String {
        let kind = self.kind.as_deref().unwrap_or("the object");
        match (&self.namespace, &self.name) {
            (Some(namespace), Some(name)) => format!("{kind} {namespace}/{name}"),
            (None, Some(name)) => format!("{kind} {name}"),
            (_, None) => kind.to_owned(),
        }
    }
}

impl<'c> Note<'c> {
    /// Each of `remarks` has the position of its object in `source`, whose first is document `first`.
    pub fn all(
        source: &Source,
        remarks: Vec<(usize, Remark<'c>)>,
        first: usize,
    ) -> impl Iterator<Item = Note<'c>> {
        let questions: Vec<_> = (remarks.iter())
            .map(|(position, remark)| Question {
                object: &source.objects[*position],
                path: &remark.path,
                is_of_name: remark.is_of_name,
            })
            .collect();
        let (places, mut latest) = (source.places(&questions), None::<Arc<Subject>>);
        remarks.into_iter().zip(places).map(move |((position, remark), place)| {
            latest.take_if(|subject| subject.document != first + position);
            let subject = latest.get_or_insert_with(|| {
                let object = source.json_of(&source.objects[position]);
                Arc::new(Subject::of(object, first + position, source.name.clone()))
            });
            Note { subject: subject.clone(), remark, place }
        })
    }

    pub fn of_bad_policy(self) -> Finding {
        let message = self.for_people();
        Finding { rule: "bad-policy", ..self.finding(message, Strictness::default()) }
    }

    /// Puts a separator before it.
    pub fn write(self, Style { format, colour, strictness }: Style, out: &mut Written) {
        if format == Format::Json {
            let (message, more) = (self.for_programs(), self.more_members());
            let document = self.subject.document;
            out.text.extend([",", &self.finding(message, strictness).as_json(&more)]);
            return out.gaps.push((out.text.len() - "}".len(), document));
        }
        let message = self.for_people();
        let finding = self.finding(message, strictness);
        match format {
            Format::GitHub => out.text += &finding.as_annotation(),
            _ => out.text.extend(["\n", &finding.as_text(colour)]),
        }
    }

    fn finding(self, message: String, strictness: Strictness) -> Finding {
        let Remark { weight, author, help, .. } = self.remark;
        let rule = match (weight, author) {
            (Weight::Unchecked | Weight::Undefined, _) => "not-checked",
            (_, Some(_)) => "policy",
            (_, None) => "invalid-object",
        };
        let severity = match weight {
            Weight::Warns | Weight::Audits if strictness.warnings => Severity::Error,
            Weight::Unchecked if strictness.unchecked => Severity::Error,
            Weight::Refuses | Weight::Undefined => Severity::Error,
            Weight::Warns | Weight::Unchecked => Severity::Warning,
            Weight::Audits => Severity::Notice,
        };
        Finding { rule, severity, message, place: self.place, help, trace: Vec::new() }
    }

    fn with_path(&self) -> String {
        let Remark { path, message, .. } = &self.remark;
        if path.0.is_empty() { message.clone() } else { format!("{path}: {message}") }
    }

    /// A policy's message is the server's, with nothing added.
    fn for_programs(&self) -> String {
        if self.remark.author.is_some() { self.remark.message.clone() } else { self.with_path() }
    }

    fn for_people(&self) -> String {
        let mut text = self.subject.described();
        if self.place.as_ref().is_none_or(|place| place.file != self.subject.input) {
            _ = write!(text, " in {}", self.subject.input);
        }
        _ = write!(text, ": {}", self.with_path());
        match self.remark.author {
            Some(Author { policy, binding: Some(binding) }) if binding != policy => {
                _ = write!(text, " ({policy}, bound by {binding})");
            }
            Some(Author { policy, .. }) => _ = write!(text, " ({policy})"),
            None => {}
        }
        on_one_line(&text)
    }

    /// The last of them lacks its value.
    fn more_members(&self) -> String {
        let (Subject { input, kind, namespace, name, .. }, remark) = (&*self.subject, &self.remark);
        let path = Some(&remark.path).filter(|path| !path.0.is_empty()).map(ToString::to_string);
        let mut members = String::with_capacity(256);
        for (member, text) in [
            ("input", Some(&**input)),
            ("kind", kind.as_deref()),
            ("namespace", namespace.as_deref()),
            ("name", name.as_deref()),
            ("path", path.as_deref()),
            ("policy", remark.author.map(|author| author.policy)),
            ("binding", remark.author.and_then(|author| author.binding)),
        ] {
            members.extend([",\"", member, "\":", text.map(quoted).as_deref().unwrap_or("null")]);
        }
        members + r#","document":"#
    }
}
