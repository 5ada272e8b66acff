//! Finds and removes files that the program no longer produces.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{ErrorKind, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::existing::Existing;
use super::targets::{Folder, Target};
use super::{Error, Plan, paths};

const EXTENSIONS: [&str; 3] = ["json", "yaml", "yml"];

pub struct Stale {
    pub shown: PathBuf,
    pub resolved: PathBuf,
}

/// The leftovers, in order. `files` are the keys' targets; `keep` adds the list of files.
pub fn find(
    working_dir: &Path,
    plan: &Plan,
    files: &[Target],
    keep: &[&Target],
) -> Result<Vec<Stale>, Error> {
    let folder = Folder::new(working_dir, plan)?;
    if files.is_empty() {
        return Err(Error::PruneEmpty(folder.shown.to_owned()));
    }
    refuse_shared_folder(working_dir, plan, &folder)?;
    if !folder.resolved.is_dir() {
        return Ok(Vec::new());
    }
    let has_kind = |path: &Path, kind: &str| path.extension().is_some_and(|found| found == kind);
    let kinds: Vec<_> = (EXTENSIONS.into_iter())
        .filter(|kind| files.iter().any(|file| has_kind(&file.shown, kind)))
        .collect();
    let keep = Keep::new(keep);

    let mut stale = Vec::new();
    let walk = WalkDir::new(&folder.resolved).min_depth(1).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(|entry| !paths::is_hidden(entry.file_name())) {
        let entry = entry.map_err(|error| Error::io("list", folder.shown)(error.into()))?;
        if entry.file_type().is_file()
            && kinds.iter().any(|kind| has_kind(entry.path(), kind))
            && !keep.contains(&entry)
            && let Ok(relative) = entry.path().strip_prefix(&folder.resolved)
        {
            stale.push(Stale { shown: folder.shown.join(relative), resolved: entry.into_path() });
        }
    }
    Ok(stale)
}

pub fn remove(stale: &[Stale], stderr: &mut dyn Write) -> Result<(), Error> {
    for file in stale {
        match fs::remove_file(&file.resolved) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            result => result.map_err(Error::io("remove", &file.shown))?,
        }
        // There is nowhere left to report a failure of stderr.
        let _ = writeln!(stderr, "pruned {}", file.shown.display());
    }
    Ok(())
}

/// The files of this run.
struct Keep<'a> {
    paths: HashSet<&'a Path>,
    by_inode: HashMap<(u64, u64), &'a Path>,
}

impl<'a> Keep<'a> {
    fn new(targets: &[&'a Target]) -> Self {
        let inode = |target: &&'a Target| match &target.existing {
            Existing::File(old) => Some(((old.dev(), old.ino()), target.resolved.as_path())),
            _ => None,
        };
        Self {
            paths: targets.iter().map(|target| target.resolved.as_path()).collect(),
            by_inode: targets.iter().filter_map(inode).collect(),
        }
    }

    fn contains(&self, entry: &DirEntry) -> bool {
        // A file system that ignores case may list an output under another spelling.
        let respelled = |found: fs::Metadata| {
            self.by_inode.get(&(found.dev(), found.ino())).is_some_and(|path| {
                found.nlink() == 1 || path.as_os_str().eq_ignore_ascii_case(entry.path())
            })
        };
        self.paths.contains(entry.path()) || entry.metadata().is_ok_and(respelled)
    }
}

/// Refuses a folder that evidently holds more than output.
fn refuse_shared_folder(working_dir: &Path, plan: &Plan, folder: &Folder) -> Result<(), Error> {
    let refusal = |what, path: &Path| Error::PruneHolds {
        folder: folder.shown.to_owned(),
        what,
        path: path.to_owned(),
    };
    if working_dir.starts_with(&folder.resolved) {
        return Err(refusal("the working folder", working_dir));
    }
    let inside = |path: &Path| {
        paths::resolve(working_dir, path).is_ok_and(|path| path.starts_with(&folder.resolved))
    };
    let mut seen = HashSet::new();
    for (what, paths) in [("the input", plan.inputs), ("the search path", plan.search_paths)] {
        for path in paths {
            // A link in the folder counts too, wherever it leads.
            let mut parents = (path.ancestors())
                .take_while(|step| step.file_name().is_some())
                .filter_map(Path::parent);
            if inside(path) || parents.any(|parent| seen.insert(parent) && inside(parent)) {
                return Err(refusal(what, path));
            }
        }
    }
    Ok(())
}
