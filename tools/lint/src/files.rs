//! Reads and examines the inputs and all that they import.
//!
//! Files are taken in rounds, each of them on every core. What a round imports is numbered in order
//! before the next one starts, so that nothing depends on which thread was faster.

use std::path::PathBuf;

use jitsonnet_runtime::Error;
use jitsonnet_syntax::SourceFile;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::examine::{Examined, examine};
use crate::faults::{Faults, Found};
use crate::outline::{Outline, Uses};
use crate::{Input, Settings, imports, library};

/// The position of `std` among the files.
pub const LIBRARY: usize = 0;

/// A file's imports depend on the path that it was reached by, so each path is a file of its own.
/// Links can give it endless paths, and nothing is known of those past this number.
const MOST_PATHS: usize = 8;

pub struct File {
    pub outline: Outline,
    /// For each import of the outline, the position of the file whose code it gives.
    pub imported: Vec<Option<usize>>,
    /// Absent if the file is only looked into.
    pub reported: Option<Reported>,
}

pub struct Reported {
    pub source: SourceFile,
    pub uses: Uses,
    pub faults: Found,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Reported,
    LookedInto,
    CustomStd,
}

#[derive(Default)]
struct Queue {
    waiting: Vec<(Input, Role)>,
    /// How many files have a position.
    count: usize,
    positions: FxHashMap<PathBuf, Option<usize>>,
    /// How many paths have led to each real file.
    paths: FxHashMap<PathBuf, usize>,
}

impl Queue {
    /// Gives the file's position. It is reported only under the first of its paths.
    fn add(&mut self, input: Input, role: Role) -> Option<usize> {
        let path = input.path();
        if let Some(&position) = self.positions.get(&path) {
            return position;
        }
        let paths = self.paths.entry(path.canonicalize().unwrap_or(path.clone())).or_default();
        *paths += 1;
        let (is_first, is_taken) = (*paths == 1, *paths <= MOST_PATHS);
        let role = if is_first { role } else { Role::LookedInto };
        let position = is_taken.then(|| self.push(input, role));
        self.positions.insert(path, position);
        position
    }

    fn push(&mut self, input: Input, role: Role) -> usize {
        self.waiting.push((input, role));
        self.count += 1;
        self.count - 1
    }
}

/// Also gives an error for each file that was to be reported, and could not be read.
pub fn load(inputs: Vec<Input>, settings: &Settings) -> Result<(Vec<File>, Vec<Error>), Error> {
    let mut queue = Queue { count: LIBRARY + 1, ..Queue::default() };
    let custom_std = settings.custom_std.clone();
    let custom_std = custom_std.map(|path| queue.push(Input::File(path), Role::CustomStd));
    let outline = library::outline(custom_std.is_some())?;
    let mut files = vec![File { outline, imported: vec![custom_std], reported: None }];
    // An editor's text takes the place of its file, even if a folder that is named holds that too.
    let (code, on_disk): (Vec<_>, _) =
        inputs.into_iter().partition(|input| matches!(input, Input::Code(_)));
    code.into_iter().chain(on_disk).for_each(|input| _ = queue.add(input, Role::Reported));

    let mut failures = Vec::new();
    while !queue.waiting.is_empty() {
        let round = std::mem::take(&mut queue.waiting).into_par_iter();
        let round = round.map(|(input, role)| (load_one(input, role, settings), role));
        for (loaded, role) in round.collect::<Vec<_>>() {
            let (mut file, paths) = match loaded {
                Ok(loaded) => loaded,
                Err(error) if role == Role::CustomStd => return Err(error),
                Err(error) => {
                    failures.extend((role == Role::Reported).then_some(error));
                    (
                        File { outline: Outline::new(0), imported: Vec::new(), reported: None },
                        Vec::new(),
                    )
                }
            };
            let role = if settings.reports_imported { Role::Reported } else { Role::LookedInto };
            let add = |path: Option<PathBuf>| queue.add(Input::File(path?), role);
            file.imported = paths.into_iter().map(add).collect();
            files.push(file);
        }
    }
    Ok((files, failures))
}

/// Also gives the path of the code that each import leads to.
fn load_one(
    input: Input,
    role: Role,
    settings: &Settings,
) -> Result<(File, Vec<Option<PathBuf>>), Error> {
    let source = input.read()?;
    let mut faults = Faults::resume(source.text(), Found::default());
    let Examined { outline, uses, error } =
        examine(&source, settings.custom_std.is_some(), &mut faults)?;
    if let Some(error) = error.filter(|_| role == Role::CustomStd) {
        return Err(error);
    }
    let paths = imports::find(&source.path, &outline.imports, settings, &mut faults);
    let faults = faults.found;
    let reported = (role == Role::Reported).then_some(Reported { source, uses, faults });
    Ok((File { outline, imported: Vec::new(), reported }, paths))
}
