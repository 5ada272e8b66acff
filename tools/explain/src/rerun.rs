//! Evaluating a program a second time, under an observer.

use std::path::PathBuf;
use std::sync::Arc;

use jitsonnet_compiler::Observed;
use jitsonnet_driver::workspace::{Rooted, Search, Workspace};
use jitsonnet_launcher::flags::Options;
use jitsonnet_launcher::programs::Calls;
use jitsonnet_runtime::{Error, Eval, Frame, Observer, Settings, Value, Variable, limits};

use crate::ownership::Ownership;

/// Code that reports needs up to this many frames for each of the ordinary code's.
const FRAMES_PER_FRAME: u32 = 8;

/// A program that has been evaluated without an error.
#[derive(Clone)]
pub struct Rerun<'a> {
    pub workspace: &'a Workspace,
    /// The entry file's position in the workspace.
    pub entry: usize,
    pub search_paths: &'a [PathBuf],
    /// One more external variable, which overrides those of the flags.
    pub variable: Option<(&'a str, Variable)>,
    pub options: &'a Options,
    /// What helm and kustomize answered then, so that they do not run again.
    pub calls: &'a Arc<Calls>,
    /// Whatever else the first evaluation's settings had.
    pub adjust: Option<&'a Adjust<'a>>,
}

type Adjust<'a> = dyn Fn(&mut Settings<'a>) + Sync + 'a;

impl<'a> Rerun<'a> {
    pub fn of(program: &'a Rooted, options: &'a Options, calls: &'a Arc<Calls>) -> Rerun<'a> {
        let (workspace, entry) = (&program.workspace, program.entry());
        let search_paths = &workspace.configuration.search_paths;
        Rerun { workspace, entry, search_paths, variable: None, options, calls, adjust: None }
    }

    pub(crate) fn ownership(&self) -> Ownership {
        Ownership::new(&self.workspace.unit(self.entry).source, self.search_paths)
    }

    pub(crate) fn evaluate<R>(
        &self,
        observed: Observed,
        observer: &dyn Observer,
        finish: impl for<'v> FnOnce(&Frame<'v>, Value<'v>) -> Eval<R>,
    ) -> Result<R, Error> {
        let mut usual = self.options.settings(self.calls, None);
        let variable = self.variable.clone().map(|(name, value)| (name.to_owned(), value));
        usual.external_variables.extend(variable);
        self.adjust.inspect(|adjust| adjust(&mut usual));
        let frames = usual.max_stack.unwrap_or(limits::DEFAULT_STACK_FRAMES);
        let settings = Settings {
            observer: Some(observer),
            max_stack: Some(frames.saturating_mul(FRAMES_PER_FRAME)),
            on_trace: Some(Box::new(|_| {})),
            ..usual
        };
        let workspace = self.workspace.observed(observed);
        let search = Search { paths: self.search_paths, observer: None };
        workspace.evaluate(self.entry, search, &settings, finish).map_err(|error| Error {
            message: format!("evaluating again to watch the program failed: {}", error.message),
            ..error
        })
    }
}
