//! A workspace as one evaluation sees it.

use std::path::PathBuf;
use std::time::Duration;

use jitsonnet_launcher::built::Fallback;
use jitsonnet_launcher::execute::Outcome;
use jitsonnet_launcher::imports;
use jitsonnet_launcher::program::Runnable;
use jitsonnet_runtime::abi::CodeSlot;
use jitsonnet_runtime::{Content, Error, Eval, Frame, ImportKind, Loader, Settings, Source, Value};
use jitsonnet_syntax::SourceFile;

use super::{Configuration, Unit, Workspace};

/// Where one program looks for its imports. Programs that share a workspace may differ in this.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// Highest priority first.
    pub paths: &'a [PathBuf],
    /// Is told of each place before it is tried, whether or not a file is there.
    pub observer: Option<&'a (dyn Fn(&str) + Sync)>,
}

impl<'a> Search<'a> {
    pub(super) fn candidates(
        self,
        from: &'a str,
        path: &'a str,
    ) -> impl Iterator<Item = String> + 'a {
        imports::candidates(from, path, self.paths)
            .inspect(move |place| _ = self.observer.inspect(|observe| observe(place)))
    }
}

/// Code that is given as a variable is kept only for its evaluation, so that many do not add up.
struct View<'a> {
    workspace: &'a Workspace,
    search: Search<'a>,
    snippets: boxcar::Vec<Unit>,
}

impl View<'_> {
    fn snippet_at(&self, address: usize) -> Option<&Unit> {
        self.snippets.iter().map(|(_, unit)| unit).find(|unit| unit.contains(address))
    }

    fn unit_at(&self, address: usize) -> Option<&Unit> {
        self.workspace.unit_at(address).or_else(|| self.snippet_at(address))
    }
}

impl Loader for View<'_> {
    fn import(
        &self,
        from: Option<usize>,
        path: &str,
        kind: ImportKind,
    ) -> Result<Content<'_>, Error> {
        let from = from.and_then(|from| self.unit_at(from)).map_or("", |unit| &unit.source.path);
        let unit = self.workspace.unit(self.workspace.find(from, path, self.search)?);
        if kind == ImportKind::Code {
            unit.compile(self.workspace)
        } else {
            Ok(Content::Bytes(unit.source.bytes()))
        }
    }

    fn snippet(&self, name: &str, code: &str) -> Result<Content<'_>, Error> {
        let position = self.snippets.push(Unit::new(SourceFile::snippet(name, code.into()), false));
        self.snippets[position].compile(self.workspace)
    }

    fn library(&self) -> Result<Vec<Content<'_>>, Error> {
        self.workspace.library()?.iter().map(|unit| unit.compile(self.workspace)).collect()
    }

    fn source(&self, address: usize) -> Option<Source<'_>> {
        // As in go-jsonnet, `std.thisFile` in a variable's code is the name that messages use, while
        // its imports start from the working folder.
        if let Some(Unit { source, .. }) = self.snippet_at(address) {
            return Some(Source { path: &source.name, ..source.as_source(false) });
        }
        self.unit_at(address).map(|unit| unit.source.as_source(unit.is_library))
    }

    fn compile(&self, slot: &CodeSlot) {
        if let Some(unit) = self.unit_at(slot.address())
            && let Some(module) = unit.module()
        {
            module
                .fill(slot, |key, shape| self.workspace.mapped_code(key, shape, unit.cacheable()));
        }
    }
}

impl Fallback for Workspace {
    const HAS_COMPILER: bool = true;

    fn with_loader(&self, run: &mut dyn FnMut(&dyn Loader)) {
        run(&View { workspace: self, search: self.usual_search(), snippets: boxcar::Vec::new() });
    }

    fn inputs(&self, variable_code: &[String]) -> Vec<PathBuf> {
        for code in variable_code {
            let position = self.add(SourceFile::snippet("<variable>", code.clone().into()));
            _ = self.unit(position).compile(self);
        }
        self.paths_reachable()
    }

    fn timings(&self, outcome: &Outcome) -> String {
        self.timings.after_evaluation(outcome.evaluate, outcome.output, Duration::ZERO)
    }
}

impl Workspace {
    /// Also reports a fault in the file given with `--std`.
    fn compile_entry(&self, entry: usize) -> Result<Content<'_>, Error> {
        let content = self.unit(entry).compile(self)?;
        if self.options().custom_std {
            self.library()?.iter().try_for_each(|unit| unit.compile(self).map(drop))?;
        }
        Ok(content)
    }

    /// Evaluates one of several programs that share the workspace, and gives its result to `finish`.
    pub fn evaluate<R>(
        &self,
        entry: usize,
        search: Search,
        settings: &Settings,
        finish: impl for<'v> FnOnce(&Frame<'v>, Value<'v>) -> Eval<R>,
    ) -> Result<R, Error> {
        let view = View { workspace: self, search, snippets: boxcar::Vec::new() };
        jitsonnet_runtime::evaluate(&view, self.compile_entry(entry)?, settings, finish)
    }
}

/// A workspace with a valid entry file.
pub struct Rooted {
    pub workspace: Workspace,
    entry: usize,
}

impl Rooted {
    /// A fault in the entry file, or in the file given with `--std`, is reported now.
    pub fn open(
        configuration: Configuration,
        find_entry: impl FnOnce(&Workspace) -> Result<usize, Error>,
    ) -> Result<Rooted, Error> {
        let workspace = Workspace::new(configuration);
        let entry = find_entry(&workspace)?;
        workspace.compile_entry(entry)?;
        Ok(Rooted { workspace, entry })
    }

    pub fn entry(&self) -> usize {
        self.entry
    }
}

impl Runnable for Rooted {
    fn load(&self, run: &mut dyn FnMut(&dyn Loader, Content)) {
        let entry = self
            .workspace
            .unit(self.entry)
            .compile(&self.workspace)
            .expect("the entry file is valid");
        self.workspace.with_loader(&mut |loader| run(loader, entry));
    }

    fn inputs(&self, variable_code: &[String]) -> Vec<PathBuf> {
        self.workspace.inputs(variable_code)
    }

    fn search_paths(&self) -> Vec<PathBuf> {
        self.workspace.configuration.search_paths.clone()
    }
}
