//! The errors of entries, which are reported together.

use jitsonnet_launcher::process::{print_to_stderr, report};
use jitsonnet_launcher::report::Format;
use jitsonnet_runtime::Error;

pub struct Failure {
    /// Which part of the entry failed, if it has several.
    pub part: Option<String>,
    pub error: Error,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure { part: None, error }
    }
}

impl Failure {
    /// For an entry that failed as a whole.
    pub fn whole(error: Error) -> Vec<Failure> {
        vec![error.into()]
    }

    pub(crate) fn report(&self, entry: &str, max_trace: usize) {
        let part = self.part.as_ref().map_or(String::new(), |part| format!(", {part}"));
        if Format::chosen() == Format::Text {
            print_to_stderr(&format!("In {entry}{part}:\n"));
            report(&self.error, max_trace);
        } else {
            let message = format!("in {entry}{part}: {}", self.error.message);
            report(&Error { message, ..self.error.clone() }, max_trace);
        }
    }
}
