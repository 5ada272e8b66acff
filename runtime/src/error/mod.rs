//! Errors as data, and the one place that turns them into text.

mod lines;
mod place;
mod render;

use serde::{Deserialize, Serialize};

pub use lines::{LineIndex, SourceText, line_starts};
pub use place::{Place, Position};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ErrorKind {
    /// The source is not a valid program.
    Static,
    /// The evaluation failed.
    Runtime,
    /// The same, because it needed a file that is not a valid program. The first frame is there.
    StaticInImport,
    /// Something outside the program went wrong.
    Io,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TraceFrame {
    /// Absent for the lines that say which part of the output was being written.
    pub place: Option<Place>,
    pub name: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// Innermost first.
    pub frames: Vec<TraceFrame>,
    /// A hint for a person.
    pub help: Option<String>,
}

impl Error {
    pub fn io(message: impl Into<String>) -> Error {
        Error { kind: ErrorKind::Io, message: message.into(), frames: Vec::new(), help: None }
    }

    pub fn runtime(message: String) -> Error {
        Error { kind: ErrorKind::Runtime, ..Error::io(message) }
    }

    pub fn in_source(message: String, place: Place, help: Option<String>) -> Error {
        let frames = vec![TraceFrame { place: Some(place), name: String::new() }];
        Error { kind: ErrorKind::Static, message, frames, help }
    }

    /// The same error, without the source lines that it would show.
    pub fn without_excerpts(mut self) -> Error {
        let places = self.frames.iter_mut().filter_map(|frame| frame.place.as_mut());
        places.for_each(|place| place.excerpt = None);
        self
    }
}

/// Runs `work`, and gives the message of its panic if it has one.
#[inline(always)]
pub fn catch_panic<R>(work: impl FnOnce() -> R) -> Result<R, String> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).map_err(|payload| {
        let message = (payload.downcast_ref::<&str>().copied())
            .or_else(|| payload.downcast_ref::<String>().map(String::as_str));
        message.unwrap_or("no message").to_owned()
    })
}

/// A "did you mean" hint, if one of `known` is a plausible correction of `name`.
pub fn closest_name<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LONGEST: usize = 100;
    let (lower, tolerance) = (name.to_lowercase(), (name.len() / 3).max(1));
    let (distance, best) = (known.into_iter())
        .filter(|known| *known != name && name.len() <= LONGEST)
        .filter(|known| known.len().abs_diff(name.len()) <= tolerance)
        .map(|known| (strsim::osa_distance(&lower, &known.to_lowercase()), known))
        .min()?;
    (distance <= tolerance && distance < name.len()).then(|| format!("did you mean `{best}`?"))
}
