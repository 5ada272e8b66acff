//! The rules, and the faults that they have found in one file.

use jitsonnet_launcher::report::{Finding, Severity};
use jitsonnet_runtime::{LineIndex, Place, SourceText};
use jitsonnet_syntax::ast::Span;
use jitsonnet_syntax::{Silences, SourceFile};

/// For one file.
pub const MOST_FINDINGS: usize = 1_000;
/// Characters of a name or a path that a message shows.
const LONGEST_NAME: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    StaticError,
    MissingImport,
    UnknownStdField,
    WrongArguments,
    SelfReference,
    UnusedImport,
    UnusedLocal,
}

impl Rule {
    fn name(self) -> &'static str {
        match self {
            Rule::StaticError => "static-error",
            Rule::MissingImport => "missing-import",
            Rule::UnknownStdField => "unknown-std-field",
            Rule::WrongArguments => "wrong-arguments",
            Rule::SelfReference => "self-reference",
            Rule::UnusedImport => "unused-import",
            Rule::UnusedLocal => "unused-local",
        }
    }

    fn severity(self) -> Severity {
        match self {
            Rule::UnusedImport | Rule::UnusedLocal => Severity::Warning,
            _ => Severity::Error,
        }
    }
}

#[derive(Clone)]
struct Fault {
    rule: Rule,
    span: Span,
    message: String,
    help: String,
}

/// The faults that no comment silences.
#[derive(Clone, Default)]
pub struct Found {
    faults: Vec<Fault>,
    /// Where the first fault is that there was no room for.
    overflow: Option<Span>,
}

pub struct Faults<'a> {
    pub found: Found,
    silences: Silences<'a>,
}

impl<'a> Faults<'a> {
    pub fn resume(text: &'a str, found: Found) -> Faults<'a> {
        Faults { found, silences: Silences::of(text) }
    }

    pub fn is_silenced(&self, rule: Rule, span: Span) -> bool {
        self.silences.covers(rule.name(), span.start)
    }

    /// `describe` gives the message and the next step. It may search for a suggestion, and so is
    /// called only for a fault that will be shown.
    pub fn add(&mut self, rule: Rule, span: Span, describe: impl FnOnce() -> (String, String)) {
        if self.is_silenced(rule, span) {
            return;
        }
        if self.found.faults.len() == MOST_FINDINGS {
            return self.stop_at(span);
        }
        let (message, help) = describe();
        self.found.faults.push(Fault { rule, span, message, help });
    }

    /// Notes that the file has more faults than can be shown.
    pub fn stop_at(&mut self, span: Span) {
        self.found.overflow.get_or_insert(span);
    }
}

impl Found {
    pub fn into_findings(mut self, source: &SourceFile) -> Vec<Finding> {
        let (text, mut lines) = (SourceText::Whole(source.text().as_bytes()), LineIndex::default());
        let mut finding = |Span { start, end }, rule, severity, message: &str, help: &str| {
            let place = Place::indexed(&source.name, text, start..end, &mut lines);
            let help = Some(on_one_line(help));
            Finding { help, ..Finding::at(place, rule, severity, on_one_line(message)) }
        };
        self.faults.sort_by_key(|fault| (fault.span.start, fault.rule));
        let mut findings = Vec::new();
        for Fault { rule, span, message, help } in &self.faults {
            findings.push(finding(*span, rule.name(), rule.severity(), message, help));
        }
        findings.extend(self.overflow.map(|span| {
            let message = format!("the search of this file stopped at {MOST_FINDINGS} findings");
            let help = "mend those, and check the file again";
            finding(span, "too-many-findings", Severity::Warning, &message, help)
        }));
        findings
    }
}

/// A user's name or path, as part of a message.
pub fn shown(name: &str) -> String {
    match name.char_indices().nth(LONGEST_NAME) {
        Some((end, _)) => format!("`{}...`", &name[..end]),
        None => format!("`{name}`"),
    }
}

/// A quoted name can hold anything, and must neither start a line nor steer a terminal.
fn on_one_line(text: &str) -> String {
    let mut line = String::new();
    for character in text.chars() {
        match character.is_control() {
            true => line.extend(character.escape_default()),
            false => line.push(character),
        }
    }
    line
}
