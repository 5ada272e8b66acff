//! Evaluates entries that share one workspace, and reports what each of them reads.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use jitsonnet_driver::workspace::{Library, Search, Workspace};
use jitsonnet_launcher::flags::Options;
use jitsonnet_launcher::programs::{Calls, OnRead};
use jitsonnet_runtime::{Error, Eval, Frame, Value, Variable};

use crate::Entry;

/// Is told of each file or folder before it is read, whether or not it is there.
pub type Observer = Arc<dyn Fn(&Path) + Send + Sync>;

#[derive(Clone)]
pub struct Evaluator<'a> {
    pub workspace: &'a Workspace,
    pub options: &'a Options,
    pub calls: Arc<Calls>,
    stop: Option<&'a AtomicBool>,
    observer: Option<Observer>,
}

impl<'a> Evaluator<'a> {
    /// Evaluations fail soon after `stop` is set.
    pub fn new(
        workspace: &'a Workspace,
        options: &'a Options,
        stop: Option<&'a AtomicBool>,
    ) -> Evaluator<'a> {
        Evaluator { workspace, options, calls: Arc::default(), stop, observer: None }
    }

    pub fn observed_by(&self, observer: Option<Observer>) -> Evaluator<'a> {
        Evaluator { observer, ..self.clone() }
    }

    /// The files that are read for `entry` without an import.
    pub(crate) fn starting_files<'e>(&'e self, entry: &'e Entry) -> impl Iterator<Item = &'e Path> {
        let library = match &self.workspace.configuration.library {
            Library::Custom(path) => Some(path),
            _ => None,
        };
        let sources = library.into_iter().chain([&entry.path]).map(Path::new);
        sources.chain(entry.configured_by.iter().map(PathBuf::as_path))
    }

    /// `variable` is one more external variable, which overrides those of the flags.
    pub fn evaluate<R>(
        &self,
        entry: &Entry,
        variable: Option<(&str, Variable)>,
        finish: impl for<'v> FnOnce(&Frame<'v>, Value<'v>) -> Eval<R>,
    ) -> Result<R, Error> {
        let unit = self.workspace.open(&entry.path)?;
        self.evaluate_unit(unit, &entry.search_paths, variable, finish)
    }

    /// As [`Self::evaluate`], for a program that is in the workspace already.
    pub fn evaluate_unit<R>(
        &self,
        unit: usize,
        search_paths: &[PathBuf],
        variable: Option<(&str, Variable)>,
        finish: impl for<'v> FnOnce(&Frame<'v>, Value<'v>) -> Eval<R>,
    ) -> Result<R, Error> {
        let on_read = self
            .observer
            .clone()
            .map(|observe| -> OnRead { Arc::new(move |reads| reads.list(&mut &*observe)) });
        let mut settings = self.options.settings(&self.calls, on_read);
        settings.external_variables.extend(variable.map(|(name, value)| (name.to_owned(), value)));
        if self.stop.is_some() {
            // The process has to outlive an evaluation that is slow to stop.
            (settings.stopping.flag, settings.stopping.on_stuck) = (self.stop, None);
        }
        let on_import = self.observer.as_ref().map(|observe| |place: &str| observe(place.as_ref()));
        let observer = on_import.as_ref().map(|observe| observe as _);
        self.workspace.evaluate(unit, Search { paths: search_paths, observer }, &settings, finish)
    }
}
