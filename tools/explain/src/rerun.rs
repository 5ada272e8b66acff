//! Evaluating a program a second time, under an observer.

use std::sync::Arc;

use jitsonnet_compiler::Observed;
use jitsonnet_driver::workspace::{Rooted, Search};
use jitsonnet_launcher::flags::Options;
use jitsonnet_launcher::programs::Calls;
use jitsonnet_runtime::{Error, Eval, Frame, Observer, Settings, Value, limits};

use crate::ownership::Ownership;

/// Code that reports needs up to this many frames for each of the ordinary code's.
const FRAMES_PER_FRAME: u32 = 8;

/// A program that has been evaluated without an error.
pub struct Rerun<'a> {
    pub program: &'a Rooted,
    pub options: &'a Options,
    /// What helm and kustomize answered then, so that they do not run again.
    pub calls: &'a Arc<Calls>,
}

impl Rerun<'_> {
    pub(crate) fn ownership(&self) -> Ownership {
        let workspace = &self.program.workspace;
        let entry = &workspace.unit(self.program.entry()).source;
        Ownership::new(entry, &workspace.configuration.search_paths)
    }

    pub(crate) fn evaluate<R>(
        &self,
        observed: Observed,
        observer: &dyn Observer,
        finish: impl for<'v> FnOnce(&Frame<'v>, Value<'v>) -> Eval<R>,
    ) -> Result<R, Error> {
        let usual = self.options.settings(self.calls, None);
        let frames = usual.max_stack.unwrap_or(limits::DEFAULT_STACK_FRAMES);
        let settings = Settings {
            observer: Some(observer),
            max_stack: Some(frames.saturating_mul(FRAMES_PER_FRAME)),
            on_trace: Some(Box::new(|_| {})),
            ..usual
        };
        let workspace = self.program.workspace.observed(observed);
        let search = Search { paths: &workspace.configuration.search_paths, observer: None };
        workspace.evaluate(self.program.entry(), search, &settings, finish).map_err(|error| Error {
            message: format!("evaluating again to watch the program failed: {}", error.message),
            ..error
        })
    }
}
