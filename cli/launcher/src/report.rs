//! Errors and findings, written for people, as JSON, or as GitHub Actions annotations.
//!
//! The format is chosen once for the process, since an error can be reported from anywhere.

use std::env;
use std::fmt::Write;
use std::io::IsTerminal;
use std::path::Path;
use std::sync::OnceLock;

use jitsonnet_runtime::json::quoted;
use jitsonnet_runtime::{Error, ErrorKind, Place, TraceFrame};
use path_clean::PathClean;

/// The exit status for findings, which CI must be able to tell from an error.
pub const FOUND: u8 = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    Json,
    GitHub,
}

static FORMAT: OnceLock<Format> = OnceLock::new();

impl Format {
    pub const NAMES: [&str; 3] = ["text", "json", "github"];

    /// Makes `name` the format of this process, or else the one that the environment names.
    pub(crate) fn choose(name: Option<&str>) -> Result<(), Error> {
        let inherited = env::var_os("JITSONNET_REPORT").unwrap_or_default();
        let format = match name.unwrap_or(&inherited.to_string_lossy()) {
            "" | "text" => Format::Text,
            "json" => Format::Json,
            "github" => Format::GitHub,
            other => {
                let message =
                    format!("JITSONNET_REPORT must be text, json or github, not {other:?}");
                return Err(Error::io(message));
            }
        };
        _ = FORMAT.set(format);
        Ok(())
    }

    pub fn chosen() -> Format {
        FORMAT.get().copied().unwrap_or(Format::Text)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Severity {
    /// It fails, or is sure to if it is evaluated.
    Error,
    Warning,
    /// A line of `std.trace`.
    Notice,
}

/// One thing that is wrong with a program.
#[derive(Clone)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub message: String,
    pub place: Option<Place>,
    /// The next step.
    pub help: Option<String>,
    /// For an error of evaluation, innermost first.
    pub trace: Vec<TraceFrame>,
}

impl Finding {
    pub fn at(place: Place, rule: &'static str, severity: Severity, message: String) -> Finding {
        Finding { rule, severity, message, place: Some(place), help: None, trace: Vec::new() }
    }

    /// With a `max_trace` of zero, every frame is kept.
    pub fn of_error(error: &Error, max_trace: usize) -> Finding {
        let (rule, mut trace) = match error.kind {
            ErrorKind::Static => ("static-error", Vec::new()),
            ErrorKind::StaticInImport => ("static-error", error.frames.clone()),
            ErrorKind::Runtime => ("runtime-error", error.frames.clone()),
            ErrorKind::Io => ("error", Vec::new()),
        };
        if max_trace != 0 && trace.len() > max_trace {
            let gap = TraceFrame { place: None, name: "...".to_owned() };
            trace.splice(max_trace.div_ceil(2)..trace.len() - max_trace / 2, [gap]);
        }
        Finding {
            rule,
            severity: Severity::Error,
            message: error.message.clone(),
            place: error.frames.iter().find_map(|frame| frame.place.clone()),
            help: error.help.clone(),
            trace,
        }
    }

    fn severity(&self) -> &'static str {
        match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Notice => "notice",
        }
    }

    pub fn as_text(&self, colour: bool) -> String {
        let place = self.place.as_ref().map_or(String::new(), |place| place.beginning() + ": ");
        let Finding { rule, message, .. } = self;
        let mut out = format!("{place}{}: {message} [{rule}]\n", self.severity());
        out.extend(self.place.as_ref().map(|place| place.show_line(colour)));
        out.extend(self.help.as_ref().map(|help| format!("help: {help}\n")));
        out
    }

    /// An object, which ends with `more`: further members, each after a comma.
    pub fn as_json(&self, more: &str) -> String {
        let frame = |TraceFrame { place, name }: &TraceFrame| {
            format!(r#"{{{},"name":{}}}"#, place_as_json(place.as_ref()), quoted(name))
        };
        format!(
            r#"{{"rule":"{}","severity":"{}","message":{},{},"help":{},"trace":[{}]{more}}}"#,
            self.rule,
            self.severity(),
            quoted(&self.message),
            place_as_json(self.place.as_ref()),
            self.help.as_deref().map_or("null".to_owned(), quoted),
            self.trace.iter().map(frame).collect::<Vec<_>>().join(","),
        )
    }

    pub fn as_annotation(&self) -> String {
        // A pull request shows an annotation only on a file of its own.
        let places = self.place.iter().chain(self.trace.iter().flat_map(|frame| &frame.place));
        let mut files = places.filter(|place| Path::new(&*place.file).is_file());
        let place = files.clone().find(|place| !is_vendored(&place.file)).or_else(|| files.next());
        let mut out = format!("::{} ", self.severity());
        if let Some(Place { file, start, end, .. }) = place {
            let file = escape(&from_checkout(file), &[':', ',']);
            _ = write!(out, "file={file},line={},endLine={},", start.line, end.line);
            // GitHub takes columns only within one line, and its last one is inclusive.
            if start.line == end.line {
                let last = start.column.max(end.column - 1);
                _ = write!(out, "col={},endColumn={last},", start.column);
            }
        }
        let mut text = self.message.clone();
        // The log shows only the text, and so it gives the place too.
        if let Some(place) = self.place.as_ref().filter(|_| self.trace.is_empty()) {
            text += &format!("\n\t{place}");
        }
        for TraceFrame { place, name } in &self.trace {
            let place = place.as_ref().map_or(String::new(), |place| format!("{place}\t"));
            text += format!("\n\t{place}{name}").trim_end();
        }
        text.extend(self.help.as_ref().map(|help| format!("\nhelp: {help}")));
        out + &format!("title={}::{}\n", self.rule, escape(&text, &[]))
    }
}

fn place_as_json(place: Option<&Place>) -> String {
    let Some(Place { file, start, end, .. }) = place else {
        return r#""file":null,"line":null,"column":null,"endLine":null,"endColumn":null"#.into();
    };
    format!(
        r#""file":{},"line":{},"column":{},"endLine":{},"endColumn":{}"#,
        quoted(file),
        start.line,
        start.column,
        end.line,
        end.column
    )
}

/// Whether a file is in a folder that jsonnet-bundler fills.
pub fn is_vendored(path: &str) -> bool {
    Path::new(path).iter().any(|part| part == "vendor")
}

/// GitHub finds a file from the root of the checkout, whichever folder the step runs in.
fn from_checkout(file: &str) -> String {
    let whole = std::path::absolute(file).unwrap_or_default().clean();
    let inside = env::var_os("GITHUB_WORKSPACE").and_then(|root| whole.strip_prefix(root).ok());
    inside.map_or(file.to_owned(), |inside| inside.display().to_string())
}

/// Keeps `text` within its part of one workflow command.
fn escape(text: &str, separators: &[char]) -> String {
    let mut out = String::new();
    for character in text.chars() {
        if matches!(character, '%' | '\r' | '\n') || separators.contains(&character) {
            _ = write!(out, "%{:02X}", character as u8);
        } else {
            out.push(character);
        }
    }
    out
}

/// The findings in the chosen format, for writing to `stream`. As JSON they are one array on one line.
pub fn render(findings: &[Finding], stream: &impl IsTerminal) -> String {
    let (each, colour) = (findings.iter(), stream.is_terminal() && wants_colour());
    match Format::chosen() {
        Format::Text => each.map(|finding| finding.as_text(colour)).collect::<Vec<_>>().join("\n"),
        Format::Json => {
            format!("[{}]\n", each.map(|finding| finding.as_json("")).collect::<Vec<_>>().join(","))
        }
        Format::GitHub => each.map(Finding::as_annotation).collect(),
    }
}

pub fn wants_colour() -> bool {
    env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}
