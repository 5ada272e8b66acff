//! Writing findings as they come, and the verdict on them all.

mod note;
mod tally;

use std::io::{self, Write};
use std::process::ExitCode;

use jitsonnet_launcher::files::StandardOutput;
use jitsonnet_launcher::process::{self, print_to_stderr};
use jitsonnet_launcher::report::{self, FOUND, Finding, Format, Severity};
use jitsonnet_objects::Faults;
use jitsonnet_runtime::Error;
pub use note::Style;
use note::{Note, Written};
pub use tally::{Tally, count};

use crate::input::Source;
use crate::remark::Remark;

/// The rest are only counted. A file that is not JSON Lines has one on every line.
const MOST_ERRORS_SHOWN: usize = 100;

/// What fails besides a refusal.
#[derive(Clone, Copy, Default)]
pub struct Strictness {
    pub warnings: bool,
    pub unchecked: bool,
}

/// What has come of some objects that follow one another.
#[derive(Default)]
pub struct Judged {
    findings: Written,
    pub(crate) tally: Tally,
    pub(crate) errors: Vec<Error>,
}

impl Judged {
    /// Each of `remarks` has the position of its object in `source`.
    pub(crate) fn add(&mut self, source: &Source, remarks: Vec<(usize, Remark)>, style: Style) {
        let first = self.tally.objects;
        self.tally.add(source, &remarks);
        Note::all(source, remarks, first).for_each(|note| note.write(style, &mut self.findings));
    }
}

/// For the faults of objects among the policies, each with its position in `source`.
pub fn report_faults(source: &Source, faults: impl Iterator<Item = (usize, Faults)>) {
    let remarks = faults.flat_map(|(position, faults)| {
        faults.0.into_iter().map(move |fault| (position, fault.into()))
    });
    let findings: Vec<_> =
        Note::all(source, remarks.collect(), 0).map(Note::of_bad_policy).collect();
    print_to_stderr(&report::render(&findings, &io::stderr()));
}

pub struct Report {
    /// Otherwise standard output is the program's, and the findings go to standard error.
    is_the_output: bool,
    style: Style,
    max_trace: usize,
    tally: Tally,
    failures: usize,
    has_written: bool,
    cannot_write: Option<io::Error>,
}

impl Report {
    pub fn new(is_the_output: bool, style: Style, max_trace: usize) -> Report {
        let tally = Tally::default();
        Report {
            is_the_output,
            style,
            max_trace,
            tally,
            failures: 0,
            has_written: false,
            cannot_write: None,
        }
    }

    /// Its objects follow all that have been added.
    pub fn add(&mut self, Judged { findings, tally, errors }: &Judged) {
        self.write_findings(&findings.numbered_from(self.tally.objects));
        self.tally.merge(tally);
        for error in errors.iter().take(MOST_ERRORS_SHOWN.saturating_sub(self.failures)) {
            process::report(error, self.max_trace);
        }
        self.failures += errors.len();
    }

    /// Each finding in `text` starts with its separator.
    fn write_findings(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        match (self.style.format, std::mem::replace(&mut self.has_written, true)) {
            (Format::Json, false) => self.write(&format!("[{}", &text[1..])),
            (Format::Text, false) => self.write(&text[1..]),
            _ => self.write(text),
        }
    }

    fn write(&mut self, text: &str) {
        if !self.is_the_output {
            print_to_stderr(text);
        } else if self.cannot_write.is_none() {
            self.cannot_write = StandardOutput
                .write_all(text.as_bytes())
                .and_then(|()| StandardOutput.flush())
                .err();
        }
    }

    /// Ends with the summary, and gives the exit status.
    pub fn finish(mut self) -> Result<ExitCode, Error> {
        let is_json = self.style.format == Format::Json;
        if is_json && (self.has_written || self.is_the_output) {
            self.write(if self.has_written { "]\n" } else { "[]\n" });
        }
        // A reader that has closed its pipe still gets the verdict.
        if let Some(cause) =
            self.cannot_write.filter(|cause| cause.kind() != io::ErrorKind::BrokenPipe)
        {
            return Err(Error::io(format!("cannot write to standard output: {cause}")));
        }
        if self.is_the_output || self.has_written || self.tally.has_gaps() {
            let summary = self.tally.summary(self.failures);
            let (rule, severity) = ("summary", Severity::Notice);
            print_to_stderr(&match self.style.format {
                Format::Json => {
                    let notice =
                        Finding { rule, severity, ..Finding::of_error(&Error::io(summary), 0) };
                    report::render(&[notice], &io::stderr())
                }
                Format::Text if self.has_written => format!("\n{summary}\n"),
                _ => summary + "\n",
            });
        }
        Ok(match (self.failures, self.tally.fails(self.style.strictness)) {
            (1.., _) => ExitCode::FAILURE,
            (0, true) => ExitCode::from(FOUND),
            (0, false) => ExitCode::SUCCESS,
        })
    }
}
