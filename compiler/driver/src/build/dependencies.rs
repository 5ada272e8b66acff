//! What the result of a build depends on: the files that it read, and those that were not there.

use std::collections::BTreeSet;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use jitsonnet_launcher::imports;

use super::reach::{Reach, may_be_supplied};

/// Paths are as they were given, so they are the same in any copy of a project.
#[derive(Default)]
pub struct Dependencies {
    pub sources: BTreeSet<PathBuf>,
    /// Where an import that was not found could appear.
    pub missing: BTreeSet<PathBuf>,
    /// Where a new file would take the place of one that was found later in the search.
    pub shadowing: BTreeSet<PathBuf>,
}

impl Reach<'_> {
    pub fn dependencies(&self) -> Dependencies {
        let (mut all, search_paths) =
            (Dependencies::default(), &self.workspace.configuration.search_paths);
        for file in &self.files {
            let source = &file.unit.source;
            if !source.path.is_empty() && !source.is_stream {
                all.sources.insert(source.path.clone().into());
            }
            for (import, found) in &file.imports {
                let places = imports::candidates(&source.path, import, search_paths);
                match found {
                    Ok(position) => {
                        let found = &self.files[*position].unit.source.path;
                        let earlier = places.take_while(|place| place != found);
                        all.shadowing.extend(earlier.map(PathBuf::from));
                    }
                    Err(_) if may_be_supplied(import) => {
                        let places = places.map(PathBuf::from);
                        all.shadowing.extend(places.take_while(|place| !is_obstacle(place)));
                    }
                    Err(_) => all.add_failed_import(places.map(PathBuf::from)),
                }
            }
        }
        all
    }
}

/// Whether a search ends at `place` with nothing that a build could read.
fn is_obstacle(place: &Path) -> bool {
    place.is_dir() || imports::names_a_stream(place) || imports::stream_kind(place).is_some()
}

impl Dependencies {
    fn add_failed_import(&mut self, places: impl Iterator<Item = PathBuf>) {
        for place in places {
            if !is_obstacle(&place) {
                self.missing.insert(place);
                continue;
            }
            // A named pipe may be replaced by a file. The time of a device or folder means nothing.
            if place.symlink_metadata().is_ok_and(|found| found.file_type().is_fifo()) {
                self.sources.insert(place);
            }
            return;
        }
    }
}
