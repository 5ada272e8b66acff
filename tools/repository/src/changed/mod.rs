//! Which entries a set of changed files can affect.
//!
//! Import paths are literals, so every place that an entry could ever look in is known without
//! evaluating it. Places where nothing is found count too: a file may have been deleted there. Only
//! the paths of charts and kustomizations are computed, and take an evaluation to find.

mod paths;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use jitsonnet_driver::workspace::{Search, Unit};
use jitsonnet_launcher::{imports, programs};
use jitsonnet_runtime::Error;
use jitsonnet_syntax::SourceFile;
use rayon::prelude::*;

use crate::{Entry, Evaluator, Project, program_inputs, working_folder};
use paths::ChangedPaths;

pub struct Changes {
    paths: Arc<ChangedPaths>,
    may_feed_programs: bool,
}

impl Changes {
    /// Git gives paths from the top of its work tree, and other tools from the working folder. Each
    /// path is taken both ways.
    pub fn new(listed: &[PathBuf]) -> Result<Changes, Error> {
        let here = working_folder()?;
        let here = here.canonicalize().unwrap_or(here);
        let top = here.ancestors().find(|folder| folder.join(".git").exists());
        let mut paths = Vec::new();
        for path in top
            .into_iter()
            .chain([&*here])
            .flat_map(|base| listed.iter().map(|path| base.join(path)))
        {
            // What jsonnet-bundler installs may be kept out of version control.
            if path.ends_with("jsonnetfile.json") || path.ends_with("jsonnetfile.lock.json") {
                paths.push(path.with_file_name("vendor"));
            }
            paths.push(path);
        }
        let may_feed_programs = paths.iter().any(|path| program_inputs::may_be_one(path));
        Ok(Changes { paths: Arc::new(ChangedPaths::new(here, &paths)), may_feed_programs })
    }

    /// For each of `entries`, whether its output can have changed.
    pub(crate) fn affected(
        &self,
        entries: &[&Entry],
        project: &dyn Project,
        evaluator: &Evaluator,
    ) -> Vec<bool> {
        let workspace = evaluator.workspace;
        if workspace.options().custom_std {
            // Its imports are walked once it is loaded. A fault in it shows when rendering.
            _ = workspace.library();
        }
        let add = |code: String| workspace.add(SourceFile::snippet("<variable>", code.into()));
        let variables: Vec<_> = evaluator.options.given_code().into_iter().map(add).collect();
        let is_affected = |entry: &&Entry| match self.through_imports(entry, &variables, evaluator)
        {
            Verdict::Affected => true,
            Verdict::CallsPrograms => self.through_programs(entry, project, evaluator),
            Verdict::Unaffected => false,
        };
        entries.par_iter().with_max_len(1).map(is_affected).collect()
    }

    fn through_imports(
        &self,
        entry: &Entry,
        variables: &[usize],
        evaluator: &Evaluator,
    ) -> Verdict {
        let touches = |place: &str| self.paths.touches(Path::new(place));
        let mut given = (evaluator.options.given_files())
            .flat_map(|path| imports::candidates("", path, &entry.search_paths));
        if evaluator.starting_files(entry).any(|path| self.paths.touches(path))
            || given.any(|place| touches(&place))
        {
            return Verdict::Affected;
        }
        let Ok(unit) = evaluator.workspace.open(&entry.path) else { return Verdict::Affected };
        let is_touched = AtomicBool::new(false);
        let observe = |place: &str| _ = is_touched.fetch_or(touches(place), Relaxed);
        let search = Search { paths: &entry.search_paths, observer: Some(&observe) };
        let programs_matter = self.may_feed_programs && evaluator.options.runs_programs();
        let mut verdict = Verdict::Unaffected;
        let roots = variables.iter().copied().chain([unit]);
        let walked = evaluator.workspace.walk(roots, search, |unit, _| {
            if programs_matter && verdict == Verdict::Unaffected && names_a_program(unit) {
                verdict = Verdict::CallsPrograms;
            }
            if is_touched.load(Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        if walked.is_break() { Verdict::Affected } else { verdict }
    }

    /// An entry that fails may not have come to its chart, so it counts as affected.
    fn through_programs(
        &self,
        entry: &Entry,
        project: &dyn Project,
        evaluator: &Evaluator,
    ) -> bool {
        let (paths, is_touched) = (self.paths.clone(), Arc::new(AtomicBool::new(false)));
        let flag = is_touched.clone();
        let observe = move |path: &Path| _ = flag.fetch_or(paths.touches(path), Relaxed);
        let evaluator = evaluator.observed_by(Some(Arc::new(observe)));
        project.render(entry, &evaluator, &|_, _, _| Ok(())).is_err() || is_touched.load(Relaxed)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Affected,
    /// No import is affected, but a chart or a kustomization may be.
    CallsPrograms,
    Unaffected,
}

fn names_a_program(unit: &Unit) -> bool {
    programs::NATIVES.iter().any(|native| unit.source.text().contains(native))
}
