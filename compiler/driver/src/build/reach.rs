//! Finding and compiling every file that a program can import, on all cores.

use std::collections::BTreeMap;

use jitsonnet_runtime::{Error, ImportKind, SpecialImport};
use jitsonnet_stdlib::natives;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::progress::Progress;
use crate::workspace::{Unit, Workspace};

pub struct Reached<'a> {
    pub unit: &'a Unit,
    /// Something imports it as code.
    pub is_code: bool,
    /// Something imports its text or its bytes.
    pub is_read: bool,
    /// Each path once and in order, with the position of its file among those reached.
    pub imports: Vec<(String, Result<usize, Error>)>,
}

/// Files in the order of a breadth-first search, which does not depend on the threads.
pub struct Reach<'a> {
    pub(super) workspace: &'a Workspace,
    pub files: Vec<Reached<'a>>,
    positions: FxHashMap<usize, usize>,
}

/// The ways in which a file is imported.
#[derive(Clone, Copy, Default)]
struct Uses {
    code: bool,
    contents: bool,
}

type Found = Vec<(String, Uses, Result<usize, Error>)>;

impl<'a> Reach<'a> {
    pub fn new(workspace: &'a Workspace) -> Reach<'a> {
        Reach { workspace, files: Vec::new(), positions: FxHashMap::default() }
    }

    /// The unit's position, and whether it has just become code.
    fn visit(&mut self, unit: &'a Unit, uses: Uses) -> (usize, bool) {
        let position =
            *self.positions.entry(std::ptr::from_ref(unit) as usize).or_insert_with(|| {
                self.files.push(Reached {
                    unit,
                    is_code: false,
                    is_read: false,
                    imports: Vec::new(),
                });
                self.files.len() - 1
            });
        self.files[position].is_read |= uses.contents;
        (position, uses.code && !std::mem::replace(&mut self.files[position].is_code, true))
    }

    /// Adds `root` and all that it leads to. Returns its position.
    pub fn add(&mut self, root: &'a Unit, progress: &Progress) -> usize {
        let (start, _) = self.visit(root, Uses { code: true, contents: false });
        let mut level = vec![start];
        while !level.is_empty() {
            let compile = |&position: &usize| {
                progress.advance("files");
                self.imports_of(self.files[position].unit)
            };
            let found: Vec<Found> = level.par_iter().with_max_len(1).map(compile).collect();
            for (importer, found) in std::mem::take(&mut level).into_iter().zip(found) {
                let imports = found.into_iter().map(|(path, uses, found)| {
                    let visited = found.map(|unit| self.visit(self.workspace.unit(unit), uses));
                    level.extend(
                        visited.iter().filter(|(_, is_new)| *is_new).map(|(position, _)| position),
                    );
                    (path, visited.map(|(position, _)| position))
                });
                self.files[importer].imports = imports.collect();
            }
        }
        start
    }

    fn imports_of(&self, unit: &Unit) -> Found {
        // A file that does not compile fails only if it is forced.
        _ = unit.compile(self.workspace);
        let mut paths = BTreeMap::new();
        for (kind, path) in unit.imports() {
            let uses: &mut Uses = paths.entry(path).or_default();
            uses.code |= kind == ImportKind::Code;
            uses.contents |= kind != ImportKind::Code;
        }
        let find = |(path, uses): (&str, Uses)| {
            (path.to_owned(), uses, self.workspace.find_on_disk(&unit.source.path, path))
        };
        paths.into_iter().map(find).collect()
    }

    /// What would fail if it were forced, each with the file that it is in.
    pub fn faults(&self) -> impl Iterator<Item = (&'a Unit, Option<&str>, Error)> {
        self.files.iter().flat_map(|file| {
            let invalid = file.unit.result().and_then(|result| result.as_ref().err());
            let invalid = invalid.map(|error| (file.unit, None, error.clone()));
            let missing = file.imports.iter().filter_map(|(path, found)| {
                let error = found.as_ref().err().filter(|_| !may_be_supplied(path))?;
                Some((file.unit, Some(&**path), explained(path, error.clone())))
            });
            invalid.into_iter().chain(missing)
        })
    }
}

/// `--natives` is chosen when the program runs, and may answer this import without a file.
pub(super) fn may_be_supplied(path: &str) -> bool {
    matches!(natives::imports::tanka(path), Some(SpecialImport::Supplied(_)))
}

/// Says so if the import failed because it needs a part of kubecfg that we lack.
fn explained(path: &str, mut error: Error) -> Error {
    if let Some(SpecialImport::Lacking(reason)) = natives::imports::kubecfg(path) {
        error.message = format!("{}; {reason}", error.message);
    }
    error
}
