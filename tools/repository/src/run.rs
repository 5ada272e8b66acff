//! One command over a project: choosing entries, rendering them, and updating the folder.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use jitsonnet_driver::progress::Progress;
use jitsonnet_driver::threads;
use jitsonnet_driver::workspace::{Configuration, Workspace};
use jitsonnet_launcher::built::Fallback;
use jitsonnet_launcher::execute::DRIFT;
use jitsonnet_launcher::files::{self, Outcome, Update, name_within_folder};
use jitsonnet_launcher::flags::Options;
use jitsonnet_launcher::imports;
use jitsonnet_launcher::process::lock;
use jitsonnet_runtime::Error;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::changed::Changes;
use crate::watch::{self, Watch};
use crate::{
    Entry, Evaluator, Failure, Output, Project, Rendering, Shard, is_empty_folder, working_folder,
};

/// The reader that stands for the search for entries. No entry has this name.
const SEARCH: &str = "";

/// Why an edit has changed no output.
pub const REFUSED: &str = "validation failed, and nothing was written";

pub struct Run<'a> {
    pub project: &'a dyn Project,
    pub folder: &'a Path,
    pub configuration: Configuration,
    pub options: &'a Options,
    pub threads: usize,
    pub shard: Option<Shard>,
    pub changed: Option<Vec<PathBuf>>,
}

pub fn exit_status(outcome: Outcome) -> ExitCode {
    match outcome {
        Outcome::Done => ExitCode::SUCCESS,
        Outcome::Drift => DRIFT.into(),
    }
}

fn count_of_entries(count: usize) -> String {
    format!("{count} entry file{}", if count == 1 { "" } else { "s" })
}

/// From the working folder, if it lies within that.
fn shown<'a>(entry: &'a Entry, here: &Path) -> &'a str {
    Path::new(&entry.path).strip_prefix(here).ok().and_then(Path::to_str).unwrap_or(&entry.path)
}

impl Run<'_> {
    /// The paths of the entries that would be rendered.
    pub fn list(&self) -> Result<Vec<String>, Error> {
        let (entries, here) = (self.project.entries(&|_| {})?, working_folder()?);
        let workspace = Workspace::new(self.configuration.clone());
        let evaluator = Evaluator::new(&workspace, self.options, None);
        let [chosen, _] =
            threads::with_threads(self.threads, || self.choose(&entries, &evaluator))?;
        Ok(chosen.iter().map(|entry| shown(entry, &here).to_owned()).collect())
    }

    pub fn once(&self) -> Result<ExitCode, Error> {
        self.project.check_folder()?;
        let entries = self.project.entries(&|_| {})?;
        let workspace = Workspace::new(self.configuration.clone());
        let evaluator = Evaluator::new(&workspace, self.options, None);
        let outcome = threads::with_threads(self.threads, || {
            let [chosen, skipped] = self.choose(&entries, &evaluator)?;
            self.update(&chosen, &skipped, &evaluator, None)
        });
        workspace.finish();
        // The process is about to end, which frees it faster.
        std::mem::forget(workspace);
        outcome.map(exit_status)
    }

    pub fn watch(&self) -> Result<ExitCode, Error> {
        // True until the folder is known to be up to date, even if no entry is due.
        let is_behind = AtomicBool::new(true);
        let work = |watch: &Watch| {
            let entries = self.project.entries(&*watch.observer(SEARCH));
            let entries = entries.inspect_err(|_| is_behind.store(true, Relaxed))?;
            let paths: FxHashSet<_> = entries.iter().map(|entry| &*entry.path).collect();
            let lost = watch.keep_readers(|name| name == SEARCH || paths.contains(name));
            let is_wiped = is_empty_folder(self.folder).unwrap_or(true);
            let is_due =
                |entry: &&Entry| self.is_in_shard(entry) && (is_wiped || watch.is_due(&entry.path));
            let [due, skipped] =
                self.with_namesakes(&entries, entries.iter().filter(is_due), &lost);
            if due.is_empty() && lost.is_empty() && !is_behind.load(Relaxed) {
                return Ok(None);
            }
            let workspace = Workspace::new(self.configuration.clone());
            let evaluator = Evaluator::new(&workspace, self.options, Some(watch.stop()));
            let update = || self.update(&due, &skipped, &evaluator, Some(watch));
            let outcome = threads::with_threads(self.threads, update);
            is_behind.store(outcome.is_err(), Relaxed);
            outcome.map(|_| Some(format!("{} of {}", due.len(), count_of_entries(entries.len()))))
        };
        match watch::repeat(&work, self.options.max_trace)? {}
    }

    fn is_in_shard(&self, entry: &Entry) -> bool {
        self.shard.is_none_or(|shard| shard.holds(&entry.name))
    }

    /// Those to render, and the others.
    fn choose<'e>(
        &self,
        entries: &'e [Entry],
        evaluator: &Evaluator,
    ) -> Result<[Vec<&'e Entry>; 2], Error> {
        let mut due: Vec<_> = entries.iter().filter(|entry| self.is_in_shard(entry)).collect();
        let mut gone = Vec::new();
        if let Some(changed) = &self.changed {
            let changes = Changes::new(changed, &due)?;
            let mut affected = changes.affected(&due, self.project, evaluator).into_iter();
            due.retain(|_| affected.next() == Some(true));
            gone = changes.gone;
        }
        Ok(self.with_namesakes(entries, due.into_iter(), &gone))
    }

    /// Entries in different Tanka projects can have one name, and `manifest.json` cannot tell their
    /// files apart. So when one is `due`, or its file is `gone`, all of them are rendered.
    fn with_namesakes<'e>(
        &self,
        entries: &'e [Entry],
        due: impl Iterator<Item = &'e Entry>,
        gone: &[PathBuf],
    ) -> [Vec<&'e Entry>; 2] {
        let mut names: FxHashSet<_> = due.map(|entry| Path::new(&entry.name)).collect();
        for path in gone {
            names.extend(path.ancestors().filter_map(|above| path.strip_prefix(above).ok()));
        }
        let is_chosen =
            |entry: &&Entry| self.is_in_shard(entry) && names.contains(Path::new(&entry.name));
        let (chosen, skipped) = entries.iter().partition(is_chosen);
        [chosen, skipped]
    }

    fn update(
        &self,
        chosen: &[&Entry],
        skipped: &[&Entry],
        evaluator: &Evaluator,
        watch: Option<&Watch>,
    ) -> Result<Outcome, Error> {
        let update = Update::new(self.folder, self.options.plan());
        let progress = Progress::of_rendering(chosen.len());
        let render = |&entry| {
            let result = self.render(entry, evaluator, &update, watch);
            progress.advance("entry files");
            result
        };
        let results: Vec<_> = chosen.par_iter().with_max_len(1).map(render).collect();
        drop(progress);
        let passes = self.project.vet();
        if watch.is_some_and(|watch| watch.stop().load(Relaxed)) {
            return Err(Error::io("an input changed meanwhile"));
        }
        let rendered = self.unless_any_failed(chosen, results)?;
        if !passes {
            // Both have exit status 3, and change nothing.
            return if watch.is_some() { Err(Error::io(REFUSED)) } else { Ok(Outcome::Drift) };
        }
        Rendering::refuse_clashes(&rendered)?;
        let wanted = self.project.reconcile(&rendered, skipped, &update)?;
        let inputs = self.inputs(evaluator, skipped);
        let (stdout, stderr) = (&mut files::StandardOutput, &mut io::stderr());
        Ok(update.finish(&wanted, [&inputs, &self.configuration.search_paths], stdout, stderr)?)
    }

    fn render<'e>(
        &self,
        entry: &'e Entry,
        evaluator: &Evaluator,
        update: &Update,
        watch: Option<&Watch>,
    ) -> Result<Rendering<'e>, Vec<Failure>> {
        if watch.is_some_and(|watch| watch.stop().load(Relaxed)) {
            return Err(Vec::new());
        }
        let observer = watch.map(|watch| watch.observer(&entry.path));
        observer.iter().for_each(|observe| evaluator.starting_files(entry).for_each(&**observe));
        let outputs = Mutex::new(Vec::new());
        let offer = |name: &str, origin: &str, text: &str| {
            let file = name_within_folder(name).map_err(Error::io)?;
            let offered = update.offer(&file, text.as_bytes())?;
            let output = Output { name: name.into(), origin: origin.into(), offered };
            lock(&outputs).push(output);
            Ok(())
        };
        let is_chosen = self.project.render(entry, &evaluator.observed_by(observer), &offer)?;
        let mut outputs: Vec<Output> = outputs.into_inner().unwrap_or_else(PoisonError::into_inner);
        outputs.sort_by(|one, other| (&one.name, &one.origin).cmp(&(&other.name, &other.origin)));
        outputs.shrink_to_fit();
        Ok(Rendering { entry, is_chosen, outputs })
    }

    fn unless_any_failed<'e>(
        &self,
        entries: &[&Entry],
        results: Vec<Result<Rendering<'e>, Vec<Failure>>>,
    ) -> Result<Vec<Rendering<'e>>, Error> {
        let (mut rendered, here) = (Vec::new(), working_folder()?);
        for (entry, result) in entries.iter().zip(results) {
            match result {
                Ok(rendering) => rendered.push(rendering),
                Err(failures) => (failures.iter()).for_each(|failure| {
                    failure.report(shown(entry, &here), self.options.max_trace)
                }),
            }
        }
        let (failed, all) = (entries.len() - rendered.len(), count_of_entries(entries.len()));
        match failed {
            0 => Ok(rendered),
            _ => Err(Error::io(format!("{failed} of {all} failed, and no file was changed"))),
        }
    }

    /// What must be neither overwritten nor pruned.
    fn inputs(&self, evaluator: &Evaluator, skipped: &[&Entry]) -> Vec<PathBuf> {
        let Evaluator { workspace, calls, .. } = evaluator;
        let mut inputs = match self.options.plan().prune {
            true => [workspace.inputs(&self.options.given_code()), calls.inputs()].concat(),
            false => workspace.paths_read(),
        };
        let search_paths = &self.configuration.search_paths;
        inputs.extend(
            self.options.given_files().filter_map(|path| imports::locate("", path, search_paths)),
        );
        inputs.extend(skipped.iter().map(|entry| PathBuf::from(&entry.path)));
        inputs
    }
}
