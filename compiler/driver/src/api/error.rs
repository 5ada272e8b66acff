//! Errors as values.

use std::fmt;
use std::sync::Arc;

use jitsonnet_runtime as runtime;

/// Why a program could not be compiled or evaluated.
///
/// It displays as the command line prints it to a pipe: the message, the stack trace and any hint.
#[derive(Clone)]
pub struct Error(Arc<Details>);

struct Details {
    text: String,
    message: String,
    frames: Vec<Frame>,
}

impl Error {
    /// The message alone, without a label or a place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The whole stack trace, innermost frame first. A syntax error has one frame.
    pub fn frames(&self) -> &[Frame] {
        &self.0.frames
    }
}

#[doc(hidden)]
impl From<runtime::Error> for Error {
    fn from(error: runtime::Error) -> Error {
        Error(Arc::new(Details {
            text: error.render_plain(runtime::Error::DEFAULT_MAX_TRACE),
            message: error.message,
            frames: error.frames.into_iter().map(Frame).collect(),
        }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let text = &self.0.text;
        out.write_str(text.strip_suffix('\n').unwrap_or(text))
    }
}

/// The same as `Display`, so that `unwrap` shows a cropped trace and not thousands of frames.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}

/// One line of a stack trace. Those that say which field or element was being output have no place.
#[derive(Clone)]
pub struct Frame(runtime::TraceFrame);

impl Frame {
    /// The file's path, or a name such as `<extvar:x>` for code that is not in a file.
    pub fn file(&self) -> Option<&str> {
        self.0.place.as_ref().map(|place| &*place.file)
    }

    /// Counts from one.
    pub fn line(&self) -> Option<u32> {
        self.0.place.as_ref().map(|place| place.start.line)
    }

    /// Counts bytes, from one.
    pub fn column(&self) -> Option<u32> {
        self.0.place.as_ref().map(|place| place.start.column)
    }

    /// What was running, such as `function <f>`. Empty at the top level of a file.
    pub fn name(&self) -> &str {
        &self.0.name
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Frame")
            .field("file", &self.file())
            .field("line", &self.line())
            .field("column", &self.column())
            .field("name", &self.name())
            .finish()
    }
}
