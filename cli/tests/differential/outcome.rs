//! How a program ended, in terms that fit any implementation.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub outcome: Outcome,
    /// What `std.trace` printed.
    pub traces: Vec<String>,
    /// The stack trace of an error.
    pub frames: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Printed(String),
    /// An error during evaluation.
    Failed(String),
    /// A syntax or static error.
    Rejected(String),
    /// The implementation broke, which says nothing about the program.
    Crashed(String),
}

impl Run {
    /// Compares all but the frames, of which optimised code has fewer.
    pub fn behaves_like(&self, other: &Run) -> bool {
        self.outcome == other.outcome && self.traces == other.traces
    }

    /// The messages that were traced, without their places, order or number.
    pub fn traced_messages(&self) -> BTreeSet<&str> {
        self.traces.iter().filter_map(|line| line.splitn(3, ' ').nth(2)).collect()
    }
}

impl From<Outcome> for Run {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, traces: Vec::new(), frames: Vec::new() }
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.outcome)?;
        self.traces.iter().chain(&self.frames).try_for_each(|line| write!(f, "\n  {line}"))
    }
}

impl Outcome {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Printed(_) => "a value",
            Self::Failed(_) => "an error",
            Self::Rejected(_) => "a static error",
            Self::Crashed(_) => "a crash",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Printed(json) => f.write_str(json.strip_suffix('\n').unwrap_or(json)),
            Self::Failed(message) | Self::Rejected(message) | Self::Crashed(message) => {
                write!(f, "{}: {message}", self.kind())
            }
        }
    }
}
