//! `tk export`: a file for each object of the chosen environments.

use std::path::{Path, PathBuf};

use jitsonnet_launcher::files::{Update, Wanted};
use jitsonnet_launcher::kubernetes::FileNames;
use jitsonnet_repository::{Entry, Evaluator, Failure, Offer, Project, Rendering};
use jitsonnet_runtime::Error;
use rayon::prelude::*;

use crate::environment::Environment;
use crate::{Folder, Selector, Targets, Vetting, layout};

pub const DEFAULT_FORMAT: &str =
    "{{.apiVersion}}.{{.kind}}-{{or .metadata.name .metadata.generateName}}";

pub struct Export<'a> {
    pub paths: Vec<PathBuf>,
    pub is_recursive: bool,
    /// The whole name if the export is recursive, and otherwise a part of it. Empty for any.
    pub name: &'a str,
    pub selector: Selector,
    pub targets: Targets,
    /// Its template has the constant `env`.
    pub file_names: FileNames,
    pub folder: Folder<'a>,
    pub vetting: Vetting<'a>,
}

impl Export<'_> {
    fn choose(&self, mut all: Vec<Environment>) -> Result<Vec<Environment>, Error> {
        match self.is_recursive {
            true => all.retain(|one| self.name.is_empty() || one.spec.name == self.name),
            false => all = vec![Environment::only_one(all, self.name)?],
        }
        all.retain(|one| self.selector.matches(&one.spec.labels));
        Ok(all)
    }

    fn offer_objects(
        &self,
        environment: &Environment,
        entry: &Entry,
        evaluator: &Evaluator,
        offer: Offer,
    ) -> Result<(), Error> {
        self.vetting.each_object(environment, (entry, evaluator), &self.targets, |cx, manifest| {
            let constants = [&environment.spec.json];
            let name = self.file_names.of(cx, manifest.object, manifest.place, &constants)?;
            offer(&name, manifest.place, manifest.text).map_err(|error| cx.error(error.message))
        })
    }

    /// Whether `name` was an entry of this export, and its file is gone. A name does not say which
    /// project it is from, so it must be gone from all that the export reaches. Only an export that
    /// follows edits looks for these.
    fn has_lost(&self) -> Result<impl Fn(&str) -> bool, Error> {
        let searched = if self.folder.follows_edits { &self.paths[..] } else { &[] };
        let tops: Vec<_> =
            searched.iter().map(|path| layout::absolute(path)).collect::<Result<_, _>>()?;
        let roots = layout::roots_around(&tops)?;
        Ok(move |name: &str| {
            let files = || roots.iter().map(|root| root.join(name));
            !files().any(|file| file.exists())
                && files().any(|file| tops.iter().any(|top| file.starts_with(top)))
        })
    }
}

impl Project for Export<'_> {
    fn entries(&self, notice: &dyn Fn(&Path)) -> Result<Vec<Entry>, Error> {
        match &self.paths[..] {
            paths if self.is_recursive => layout::entries_under(paths, notice),
            [path] => Ok(vec![layout::entry_at(path, notice)?]),
            _ => Err(Error::io("exporting from several paths needs --recursive")),
        }
    }

    fn check_folder(&self) -> Result<(), Error> {
        self.folder.check()
    }

    fn render(&self, entry: &Entry, with: &Evaluator, offer: Offer) -> Result<bool, Vec<Failure>> {
        let all = Environment::all_in(entry, with).map_err(Failure::whole)?;
        let is_emptied = all.is_empty() && self.folder.follows_edits;
        let chosen = self.choose(all).map_err(Failure::whole)?;
        let failure = |environment: &Environment| {
            let error = self.offer_objects(environment, entry, with, offer).err()?;
            Some(Failure { part: environment.described(), error })
        };
        let failures: Vec<_> = chosen.par_iter().with_max_len(1).filter_map(failure).collect();
        if failures.is_empty() { Ok(is_emptied || !chosen.is_empty()) } else { Err(failures) }
    }

    fn vet(&self) -> bool {
        self.vetting.passes()
    }

    fn reconcile<'a>(
        &self,
        rendered: &'a [Rendering],
        skipped: &[&Entry],
        update: &Update,
    ) -> Result<Wanted<'a>, Error> {
        self.folder.reconcile(rendered, skipped, &self.has_lost()?, update)
    }
}
