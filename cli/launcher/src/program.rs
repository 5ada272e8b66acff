//! A program that is ready to evaluate, wherever its code comes from.

use std::path::PathBuf;

use jitsonnet_runtime::{Content, Error, Eval, Frame, Loader, Settings, Value};

pub trait Runnable: Sync {
    /// Calls `run` once, with a loader that lives for one evaluation and the entry file.
    fn load(&self, run: &mut dyn FnMut(&dyn Loader, Content));

    /// Every file that the program has read or could read, with `variable_code` as its variables.
    fn inputs(&self, variable_code: &[String]) -> Vec<PathBuf>;

    fn search_paths(&self) -> Vec<PathBuf>;
}

/// Evaluates `program`, and gives its result to `finish`.
pub fn evaluate<R>(
    program: &dyn Runnable,
    settings: &Settings,
    finish: impl for<'v> Fn(&Frame<'v>, Value<'v>) -> Eval<R>,
) -> Result<R, Error> {
    let mut result = None;
    program.load(&mut |loader, entry| {
        result = Some(jitsonnet_runtime::evaluate(loader, entry, settings, &finish));
    });
    result.expect("`load` calls its argument")
}
