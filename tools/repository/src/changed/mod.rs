//! Which entries a set of changed files can affect.
//!
//! Import paths are literals, so every place that an entry could ever look in is known without
//! evaluating it. Places where nothing is found count too: a file may have been deleted there. Only
//! the paths of charts and kustomizations are computed, and take an evaluation to find.

mod paths;

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use jitsonnet_driver::workspace::{Search, Unit};
use jitsonnet_launcher::imports;
use jitsonnet_launcher::programs::{self, Reads};
use jitsonnet_runtime::Error;
use jitsonnet_syntax::SourceFile;
use rayon::prelude::*;

use crate::{Entry, Evaluator, Project, files_under, working_folder};
use paths::ChangedPaths;

pub struct Changes {
    paths: Arc<ChangedPaths>,
    /// The listed paths that lead to nothing, whichever way they are taken.
    pub gone: Vec<PathBuf>,
    /// The work trees, or else the working folder.
    tops: BTreeSet<PathBuf>,
    /// Unless the paths show it, this takes a search of `tops`, which few projects need.
    may_feed_programs: OnceLock<bool>,
}

impl Changes {
    /// Git gives paths from the top of its work tree, and other tools from the working folder. Each
    /// path is taken every way.
    pub fn new(listed: &[PathBuf], entries: &[&Entry]) -> Result<Changes, Error> {
        let here = working_folder()?;
        let here = here.canonicalize().unwrap_or(here);
        let folders =
            entries.iter().filter_map(|entry| here.join(&entry.path).parent()?.canonicalize().ok());
        let mut tops: BTreeSet<_> =
            folders.chain([here.clone()]).filter_map(work_tree_of).collect();
        let bases: BTreeSet<_> = tops.iter().chain([&here]).collect();
        let mut paths = Vec::new();
        for base in &bases {
            for path in listed.iter().map(|path| base.join(path)) {
                // What jsonnet-bundler installs may be kept out of version control.
                if path.ends_with("jsonnetfile.json") || path.ends_with("jsonnetfile.lock.json") {
                    paths.push(path.with_file_name("vendor"));
                }
                paths.push(path);
            }
        }
        let is_gone = |path: &&PathBuf| !bases.iter().any(|base| base.join(path).exists());
        let gone = listed.iter().filter(is_gone).cloned().collect();
        if tops.is_empty() {
            tops.insert(here.clone());
        }
        let may_feed_programs = OnceLock::new();
        if paths.iter().any(|path| may_feed_a_program(path)) {
            may_feed_programs.get_or_init(|| true);
        }
        let paths = Arc::new(ChangedPaths::new(here, &paths));
        Ok(Changes { paths, gone, tops, may_feed_programs })
    }

    /// For each of `entries`, whether its output can have changed.
    pub fn affected(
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
            Verdict::CallsPrograms => {
                let search = || self.tops.iter().any(|top| any_program_reads(top, &self.paths));
                *self.may_feed_programs.get_or_init(search)
                    && self.through_programs(entry, project, evaluator)
            }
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
        let programs_matter = evaluator.options.runs_programs();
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

fn work_tree_of(folder: PathBuf) -> Option<PathBuf> {
    folder.ancestors().find(|above| above.join(".git").exists()).map(Path::to_owned)
}

/// False only for Jsonnet and Tanka's settings outside any chart or kustomization.
fn may_feed_a_program(path: &Path) -> bool {
    let is_ours = path.ends_with("spec.json")
        || path.extension().is_some_and(|kind| kind == "jsonnet" || kind == "libsonnet");
    !is_ours || path.ancestors().any(Reads::is_marked)
}

/// Whether a chart or a kustomization under `top` leads to a changed path, as it can through a link.
fn any_program_reads(top: &Path, changed: &ChangedPaths) -> bool {
    let Ok(marks) = files_under(top, &|_| {}, |file| Reads::marked_by(file).is_some()) else {
        return true;
    };
    let mut is_touched = false;
    for reads in marks.iter().filter_map(|mark| Reads::marked_by(mark)) {
        reads.list(&mut |path| is_touched = is_touched || changed.touches(path));
    }
    is_touched
}
