//! How a program ended, in terms that fit any implementation.

use std::fmt;

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Printed(String),
    /// An error during evaluation.
    Failed(String),
    /// A syntax or static error.
    Rejected(String),
    /// The implementation broke, which says nothing about the program.
    Crashed(String),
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
