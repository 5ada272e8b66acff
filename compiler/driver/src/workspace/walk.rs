//! Following imports that no evaluation has asked for.
//!
//! The program may never use such an import, so a walk reads only files on disk. It must not wait
//! on a pipe, nor take input that is meant for another reader.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::path::PathBuf;

use jitsonnet_compiler::timings::Stage;
use jitsonnet_launcher::imports;
use jitsonnet_runtime::{Error, ImportKind};
use rustc_hash::FxHashSet;

use super::{Search, Unit, Workspace, lock};

impl Workspace {
    fn read_on_disk(&self, path: String) -> Result<Option<usize>, Error> {
        let known = lock(&self.by_path).get(&path).copied();
        match known {
            Some(Some(position)) if self.unit(position).source.is_stream => {
                Err(imports::not_on_disk(path.as_ref()))
            }
            Some(known) => Ok(known),
            None => Ok(self.add_file(path.clone(), imports::read_on_disk(path)?)),
        }
    }

    /// The file that `import path` means in the file `from`. A pipe, a device or standard input is an error.
    pub fn find_on_disk(&self, from: &str, path: &str) -> Result<usize, Error> {
        self.search_on_disk(from, path, self.usual_search())
    }

    fn search_on_disk(&self, from: &str, path: &str, search: Search) -> Result<usize, Error> {
        if self.configuration.importer.is_some() {
            return self.find(from, path, search);
        }
        let found = search.candidates(from, path).find_map(|place| {
            self.timings.time(Stage::Read, || self.read_on_disk(place)).transpose()
        });
        found.unwrap_or_else(|| Err(imports::not_found(from, path, search.paths)))
    }

    /// Compiles `roots` and all the code that they could import, nearest first. `visit` gets each
    /// file once its imports have been looked for, with the paths of those that could not be read.
    pub fn walk<B>(
        &self,
        roots: impl IntoIterator<Item = usize>,
        search: Search,
        mut visit: impl FnMut(&Unit, &[&str]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut seen = FxHashSet::default();
        let roots = roots.into_iter().filter(|&root| seen.insert(root)).map(|root| self.unit(root));
        let mut code: VecDeque<_> = roots.chain(self.library_units()).collect();
        while let Some(unit) = code.pop_front() {
            _ = unit.compile(self);
            let mut unread = Vec::new();
            for (kind, path) in unit.imports() {
                match self.search_on_disk(&unit.source.path, path, search) {
                    Ok(found) if kind == ImportKind::Code && seen.insert(found) => {
                        code.push_back(self.unit(found))
                    }
                    Ok(_) => {}
                    Err(_) => unread.push(path),
                }
            }
            visit(unit, &unread)?;
        }
        ControlFlow::Continue(())
    }

    /// Every file read so far, and whatever those could import, even if it cannot be read.
    pub fn paths_reachable(&self) -> Vec<PathBuf> {
        let compiled = self.units.iter().filter(|(_, unit)| unit.result().is_some());
        let (search, mut unread) = (self.usual_search(), Vec::new());
        _ = self.walk(compiled.map(|(position, _)| position), search, |unit, failed| {
            let locate = |path: &&str| imports::locate(&unit.source.path, path, search.paths);
            // An import of a folder is an error, and does not make its files inputs.
            unread.extend(failed.iter().filter_map(locate).filter(|at| !at.is_dir()));
            ControlFlow::<()>::Continue(())
        });
        [self.paths_read(), unread].concat()
    }
}
