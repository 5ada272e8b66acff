//! What an export does to the files that are in its folder already.

use std::collections::HashSet;
use std::path::Path;

use jitsonnet_launcher::files::{Offered, Update, Wanted};
use jitsonnet_launcher::process::print_to_stderr;
use jitsonnet_repository::{Entry, Rendering, is_empty_folder};
use jitsonnet_runtime::Error;
use walkdir::WalkDir;

use crate::manifest;

#[derive(Clone, Copy, PartialEq)]
pub enum Strategy {
    /// The folder is to hold this export alone. It must be empty, unless it is only checked.
    Whole,
    FailOnConflicts,
    ReplaceEnvironments,
}

pub struct Folder<'a> {
    pub path: &'a Path,
    pub strategy: Strategy,
    /// Entry files whose exported files are to go.
    pub deleted: Vec<&'a str>,
    /// The same goes for every entry file that is found to be gone, or to have no environment left.
    pub follows_edits: bool,
    pub skips_manifest: bool,
    pub is_checked: bool,
}

impl Folder<'_> {
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.strategy != Strategy::Whole || self.is_checked || is_empty_folder(self.path)? {
            return Ok(());
        }
        Err(Error::io(format!(
            "{} is not empty; to update it, pass --merge-strategy replace-envs",
            self.path.display()
        )))
    }

    pub(crate) fn reconcile<'a>(
        &self,
        rendered: &'a [Rendering],
        skipped: &[&Entry],
        has_lost: &dyn Fn(&str) -> bool,
        update: &Update,
    ) -> Result<Wanted<'a>, Error> {
        let is_whole = self.strategy == Strategy::Whole;
        let is_needed = !is_whole || !skipped.is_empty();
        let old = if is_needed { manifest::read(self.path)? } else { None };
        let (has_manifest, old) = (old.is_some(), old.unwrap_or_default());
        let stays = self.owners_that_stay(
            old.values().map(|owner| &**owner).collect(),
            rendered,
            skipped,
            has_lost,
        );
        let (kept, dropped): (Vec<_>, Vec<_>) =
            (old.iter().map(|(name, owner)| (&**name, &**owner)))
                .partition(|(_, owner)| stays.contains(owner));

        let mut wanted = Rendering::wanted(rendered);
        let dropped: HashSet<_> = dropped.iter().map(|(name, _)| manifest::file_of(name)).collect();
        let kept_files: HashSet<_> = kept.iter().map(|(name, _)| manifest::file_of(name)).collect();
        // A check expects its files to be there. One with another owner shows as drift in the manifest.
        let expects_files =
            is_whole || self.is_checked && self.strategy == Strategy::FailOnConflicts;
        let is_taken = |file: &str| !expects_files && !dropped.contains(file);
        self.refuse_conflicts(rendered, &kept, is_taken)?;

        let produced = rendered
            .iter()
            .flat_map(|of| of.outputs.iter().map(|output| (&*output.name, &*of.entry.name)));
        let mut owners: Vec<_> = produced.chain(kept).collect();
        owners.sort_by_key(|&(name, _)| name);
        owners.dedup_by_key(|&mut (name, _)| name);
        // Tanka leaves an empty manifest after a merge, and none after a whole export.
        let is_merged = !is_whole && !self.follows_edits;
        if !self.skips_manifest && (!owners.is_empty() || is_merged && !dropped.is_empty()) {
            let text = manifest::text(owners.into_iter());
            wanted
                .files
                .push((manifest::NAME.into(), update.offer(manifest::NAME, text.as_bytes())?));
        }

        let knows_owners = skipped.is_empty() || has_manifest || !self.is_checked;
        let mut stale: Vec<String> = match (is_whole, knows_owners) {
            (false, _) => {
                let manifest = (!is_merged && !self.skips_manifest).then_some(manifest::NAME);
                dropped.iter().map(|file| &**file).chain(manifest).map(str::to_owned).collect()
            }
            (true, true) => visible_files(self.path)?,
            (true, false) => {
                let note =
                    "without a manifest.json, a check of some environments cannot find stale files";
                print_to_stderr(&format!("warning: {note}\n"));
                Vec::new()
            }
        };
        let offered: HashSet<_> = wanted.files.iter().map(|(file, _)| &**file).collect();
        stale.retain(|file| !offered.contains(&**file) && !kept_files.contains(&**file));
        stale.sort();
        Ok(Wanted { stale, ..wanted })
    }

    /// Those of `owners` whose files this export leaves as they are.
    fn owners_that_stay<'o>(
        &self,
        mut owners: HashSet<&'o str>,
        rendered: &[Rendering],
        skipped: &[&Entry],
        has_lost: &dyn Fn(&str) -> bool,
    ) -> HashSet<&'o str> {
        let skipped: HashSet<_> = skipped.iter().map(|entry| &*entry.name).collect();
        let chosen = rendered.iter().filter(|rendering| rendering.is_chosen);
        let chosen: HashSet<_> = chosen.map(|rendering| &*rendering.entry.name).collect();
        owners.retain(|owner| match self.strategy {
            _ if self.deleted.contains(owner) => false,
            Strategy::Whole => skipped.contains(owner),
            _ if has_lost(owner) => false,
            Strategy::FailOnConflicts => true,
            Strategy::ReplaceEnvironments => !chosen.contains(owner),
        });
        owners
    }

    /// `is_taken` says whether a file that exists is not this export's to replace.
    fn refuse_conflicts(
        &self,
        rendered: &[Rendering],
        kept: &[(&str, &str)],
        is_taken: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        for Rendering { entry, outputs, .. } in rendered {
            for output in outputs {
                let file = output.file();
                let fault = if file == manifest::NAME && !self.skips_manifest {
                    "which is the name of the list of files".to_owned()
                } else if !matches!(output.offered, Offered::New(_)) && is_taken(&file) {
                    match kept.iter().find(|(name, _)| manifest::file_of(name) == file) {
                        Some((_, owner)) => format!("which already exists, from {owner}"),
                        None => format!("which already exists, and is not in {}", manifest::NAME),
                    }
                } else {
                    continue;
                };
                let path = self.path.join(&*file);
                return Err(Error::io(format!(
                    "{} exports {}, {fault}",
                    entry.name,
                    path.display()
                )));
            }
        }
        Ok(())
    }
}

/// The files under `folder`, by their paths from it. `is_entered` judges each name on the way.
pub fn files_in(folder: &Path, is_entered: fn(&[u8]) -> bool) -> Result<Vec<String>, Error> {
    let walk = WalkDir::new(folder).min_depth(1).into_iter();
    let mut files = Vec::new();
    for item in walk.filter_entry(|item| is_entered(item.file_name().as_encoded_bytes())) {
        let item =
            item.map_err(|cause| Error::io(format!("cannot list {}: {cause}", folder.display())))?;
        if !item.file_type().is_dir() {
            files.push(Entry::text_of(
                item.path().strip_prefix(folder).expect("it was found there"),
            )?);
        }
    }
    Ok(files)
}

/// Hidden ones, such as `.gitattributes`, are the repository's own.
pub fn visible_files(folder: &Path) -> Result<Vec<String>, Error> {
    if is_empty_folder(folder)? {
        Ok(Vec::new())
    } else {
        files_in(folder, |name| !name.starts_with(b"."))
    }
}
