//! What is wrong with a program's text, and where.

use jitsonnet_runtime::{Error, Place};

use crate::SourceFile;
use crate::ast::Span;

/// A syntax error, or any other error that is found without evaluating.
#[derive(Debug)]
pub struct Diagnostic {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    /// For a fault inside a string or a text block, its opening delimiter.
    pub opening: Option<Span>,
}

impl Diagnostic {
    pub fn new(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { span, message: message.into(), help: None, opening: None }
    }

    pub fn into_error(self, source: &SourceFile) -> Error {
        let place_of =
            |Span { start, end }| Place::new(&source.name, source.text().as_bytes(), start..end);
        let (place, mut message) = (place_of(self.span), self.message);
        // The real mistake may be a missing delimiter, and go-jsonnet names only this place.
        if let Some(opening) = self.opening.map(place_of)
            && opening.start.line != place.start.line
        {
            message += &format!(" (it starts at {opening})");
        }
        Error::in_source(message, place, self.help)
    }
}
