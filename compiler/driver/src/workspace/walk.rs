//! Following imports that no evaluation has asked for.
//!
//! The program may never use such an import, so a walk reads only files on disk. It must not wait
//! on a pipe, nor take input that is meant for another reader.

use std::path::PathBuf;

use jitsonnet_compiler::timings::Stage;
use jitsonnet_launcher::imports;
use jitsonnet_runtime::{Error, ImportKind};
use rustc_hash::FxHashSet;

use super::{Workspace, lock};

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

    /// As [`Workspace::find`], but a pipe, a device or standard input is an error.
    pub fn find_on_disk(&self, from: &str, path: &str) -> Result<usize, Error> {
        if self.configuration.importer.is_some() {
            return self.find(from, path);
        }
        let search_paths = &self.configuration.search_paths;
        let found = imports::candidates(from, path, search_paths).find_map(|place| {
            self.timings.time(Stage::Read, || self.read_on_disk(place)).transpose()
        });
        found.unwrap_or_else(|| Err(imports::not_found(from, path, search_paths)))
    }

    /// Every file read so far, and whatever those could import, even if it cannot be read.
    pub fn paths_reachable(&self) -> Vec<PathBuf> {
        let compiled = self.units.iter().filter(|(_, unit)| unit.result().is_some());
        let mut seen: FxHashSet<usize> = compiled.map(|(position, _)| position).collect();
        let mut code: Vec<_> =
            seen.iter().map(|&position| self.unit(position)).chain(self.library_units()).collect();
        let mut unread = Vec::new();
        while let Some(unit) = code.pop() {
            _ = unit.compile(self);
            let (from, search_paths) = (&unit.source.path, &self.configuration.search_paths);
            for (kind, path) in unit.imports() {
                match self.find_on_disk(from, path) {
                    Ok(found) if kind == ImportKind::Code && seen.insert(found) => {
                        code.push(self.unit(found))
                    }
                    Ok(_) => {}
                    // An import of a folder is an error, and does not make its files inputs.
                    Err(_) => unread.extend(
                        imports::locate(from, path, search_paths).filter(|at| !at.is_dir()),
                    ),
                }
            }
        }
        [self.paths_read(), unread].concat()
    }
}
