//! The depfile of `build`: a rule that tells Make or Ninja when to build again.
//!
//! A build also depends on files that are not there, since one may appear and be imported. A rule
//! that named such a file would never be up to date. Make can ask whether it exists. Ninja cannot,
//! so it is given the nearest folder, whose time changes when something is added to it.

mod format;

use std::collections::BTreeSet;
use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use jitsonnet_driver::build::Dependencies;
use jitsonnet_launcher::imports::{folder_of, link_chain};
use jitsonnet_runtime::Error;

pub use format::Format;
use format::Position;

/// The phony target that Make is given when an import has appeared.
const NEW_IMPORT: &str = "jitsonnet-new-import";
const NEXT_LINE: &str = " \\\n  ";

pub struct Depfile<'a> {
    pub path: &'a Path,
    pub text: String,
    target: &'a Path,
    /// A missing import whose folder is watched, although the build itself changes that folder.
    restless: Option<PathBuf>,
}

impl<'a> Depfile<'a> {
    pub fn new(
        path: &'a Path,
        format: Format,
        target: &'a Path,
        dependencies: &Dependencies,
    ) -> Result<Depfile<'a>, Error> {
        // Ninja keeps its logs in the working folder.
        let written = [folder_of(path), folder_of(target), Path::new(".")].map(identity);
        let (mut folders, mut wildcards, mut restless) = (BTreeSet::new(), BTreeSet::new(), None);
        for absent in dependencies.missing.union(&dependencies.shadowing) {
            // A link that leads nowhere is there already. What may appear is its target.
            let place = link_chain(absent).last().unwrap_or_default();
            if format == Format::Make
                && let Ok(pattern) = format.escape(&place, Position::Wildcard)
            {
                wildcards.insert(pattern);
                continue;
            }
            let folder = nearest_folder(&place);
            if written.contains(&identity(folder)) {
                // Nearly every program with a search path could be shadowed here, and must settle.
                if !dependencies.missing.contains(absent) {
                    continue;
                }
                restless.get_or_insert_with(|| absent.clone());
            }
            folders.insert(folder.to_owned());
        }
        let prerequisites: Vec<_> = dependencies.sources.union(&folders).collect();
        let text = rules(format, target, &prerequisites, wildcards)?;
        Ok(Depfile { path, text, target, restless })
    }

    /// What to tell the user, if anything.
    pub fn note(&self) -> String {
        self.restless.as_ref().map_or_else(String::new, |missing| {
            format!(
                "note: this build may run every time while {} is missing, because the depfile \
                 watches for it in a folder that the build writes to\n",
                missing.display()
            )
        })
    }

    /// Makes the target as new as a watched folder that writing the target has just changed.
    pub fn date_target(&self) {
        let date = || {
            let (file, folder) = (File::open(self.target)?, folder_of(self.target).metadata()?);
            file.set_modified(folder.modified()?.max(file.metadata()?.modified()?))
        };
        if self.restless.is_some() && self.target.is_file() {
            // If this fails, the build only runs once more.
            _ = date();
        }
    }
}

fn identity(folder: &Path) -> Option<(u64, u64)> {
    folder.metadata().ok().map(|found| (found.dev(), found.ino()))
}

fn nearest_folder(absent: &Path) -> &Path {
    absent.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(Path::new("."))
}

fn rules(
    format: Format,
    target: &Path,
    prerequisites: &[&PathBuf],
    wildcards: BTreeSet<String>,
) -> Result<String, Error> {
    let escape = |path: &Path, position| {
        format
            .escape(path, position)
            .map_err(|reason| Error::io(format!("the depfile cannot name {path:?}: {reason}")))
    };
    let target = escape(target, Position::Target)?;
    let (mut rule, mut empty_rules) = (format!("{target}:"), String::new());
    for path in prerequisites {
        rule.extend([NEXT_LINE, &escape(path, Position::Prerequisite)?]);
        // With a rule of its own, a source that is gone makes Make rebuild instead of stopping.
        empty_rules.extend([&escape(path, Position::Target)?, ":\n"]);
    }
    let mut text = format!("{rule}\n{empty_rules}");
    if !wildcards.is_empty() {
        let patterns = Vec::from_iter(wildcards).join(NEXT_LINE);
        text += &format!("{target}: $(if $(wildcard{NEXT_LINE}{patterns}),{NEW_IMPORT})\n");
        text += &format!(".PHONY: {NEW_IMPORT}\n");
    }
    Ok(text)
}
