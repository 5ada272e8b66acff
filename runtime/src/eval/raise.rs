//! Raising an error. Jsonnet cannot catch one, so it is recorded in the evaluation, and only a marker
//! travels up the stack.

use std::convert::Infallible;

use rustc_hash::FxHashMap;

use super::records::Op;
use super::{Body, Frame};
use crate::error::{Error, ErrorKind, Place, TraceFrame, catch_panic};

/// Proof that an error was recorded in the evaluation.
pub struct Raised(());

pub type Eval<T> = Result<T, Raised>;

impl Raised {
    /// For a failure that generated code has passed on.
    pub(crate) fn already() -> Raised {
        Raised(())
    }
}

pub(crate) struct Failure<'v> {
    error: Error,
    /// The address of the frame that the error is reported from. Deeper ones are left out.
    origin: usize,
    /// Innermost first, each with the address of its frame.
    steps: Vec<(usize, Body<'v>, &'v Op)>,
    /// The same, for notes that were added on the way out.
    notes: Vec<(usize, String)>,
}

impl<'v> Frame<'v> {
    #[cold]
    #[inline(never)]
    pub fn raise(&self, mut error: Error) -> Raised {
        error.kind = match error.kind {
            ErrorKind::Static => ErrorKind::StaticInImport,
            _ => ErrorKind::Runtime,
        };
        let failure = Failure {
            error,
            origin: self.address(),
            steps: self.trace().collect(),
            notes: Vec::new(),
        };
        self.evaluation().failure.replace(Some(failure));
        Raised(())
    }

    #[cold]
    #[inline(never)]
    pub fn error(&self, message: impl Into<String>) -> Raised {
        self.raise(Error::io(message))
    }

    #[cold]
    #[inline(never)]
    pub fn error_with_help(&self, message: String, help: Option<String>) -> Raised {
        self.raise(Error { help, ..Error::io(message) })
    }

    #[inline(always)]
    pub fn fail<T>(&self, message: impl Into<String>) -> Eval<T> {
        Err(self.error(message))
    }

    /// Turns a panic in `work` into an error. It costs nothing until then, and a build that aborts on
    /// a panic compiles it away.
    #[inline(always)]
    pub(crate) fn contain<T>(&self, work: impl FnOnce() -> Eval<T>) -> Eval<T> {
        catch_panic(work)
            .unwrap_or_else(|message| self.fail(format!("a panic ended the evaluation: {message}")))
    }

    /// Gives the error that was raised a hint, unless it has one.
    pub(super) fn suggest(&self, raised: Raised, help: Option<String>) -> Raised {
        if let Some(failure) = &mut *self.evaluation().failure.borrow_mut() {
            failure.error.help = failure.error.help.take().or(help);
        }
        raised
    }

    /// An error that points at the definition of a function that was about to be written out.
    #[cold]
    pub fn cannot_manifest(&self, function: crate::value::Function<'v>, format: &str) -> Raised {
        static DEFINITION: &str = "function definition";
        let message = format!("couldn't manifest function as {format}");
        let fail = |cx: &Frame| cx.fail::<Infallible>(message);
        let Err(raised) = self.in_native_frame(&DEFINITION, function.definition(), 0, fail);
        raised
    }

    /// Adds to the trace which field was being written.
    #[cold]
    pub fn in_field(&self, raised: Raised, name: &str) -> Raised {
        self.note(format!("Field {}", crate::text::escape::quoted(name)));
        raised
    }

    /// Adds to the trace which element was being written.
    #[cold]
    pub fn in_element(&self, raised: Raised, index: usize) -> Raised {
        self.note(format!("Array element {index}"));
        raised
    }

    fn note(&self, note: String) {
        if let Some(failure) = &mut *self.evaluation().failure.borrow_mut()
            && self.address() >= failure.origin
        {
            failure.notes.push((self.address(), note));
        }
    }

    /// The error that was raised last. There must be one.
    pub fn take_error(&self) -> Error {
        let failure = self.evaluation().failure.take().expect("an error was raised");
        let Failure { mut error, steps, notes, .. } = failure;
        let mut notes = notes.into_iter().peekable();
        let note_frame = |(_, name): (usize, String)| TraceFrame { place: None, name };
        // Endless recursion repeats a few steps many times.
        let mut places = FxHashMap::<*const Op, Option<Place>>::default();
        for (frame, body, op) in steps {
            // The stack grows downwards, so inner frames have lower addresses.
            let inner = std::iter::from_fn(|| notes.next_if(|(noted, _)| *noted <= frame));
            error.frames.extend(inner.map(note_frame));
            let place = places.entry(op).or_insert_with(|| self.place_of(op));
            if place.is_some() {
                error.frames.push(TraceFrame { place: place.clone(), name: body.describe() });
            }
        }
        error.frames.extend(notes.map(note_frame));
        error
    }
}
