//! Entry files that are not Tanka's. Each gives what `jitsonnet run` would, in a file named after it.

use std::path::{Path, PathBuf};

use jitsonnet_launcher::files::{Rendered, Update, Wanted};
use jitsonnet_launcher::render::{Format, Layout, Parts};
use jitsonnet_runtime::{Error, json};
use path_clean::clean;

use crate::{
    Entry, Evaluator, Failure, Offer, Project, Rendering, files_under, read_path_list,
    working_folder,
};

pub struct PlainFiles<'a> {
    /// Files, and folders to look for `.jsonnet` files in.
    pub paths: Vec<PathBuf>,
    /// A file that lists more of them.
    pub list: Option<&'a Path>,
    /// An output lies in the output folder as its entry lies in this one.
    pub base: PathBuf,
    pub extension: Option<String>,
    pub search_paths: Vec<PathBuf>,
    pub layout: &'a Layout,
}

impl PlainFiles<'_> {
    fn entry(&self, path: &Path, here: &Path) -> Result<Entry, Error> {
        let (absolute, base) = (clean(here.join(path)), clean(here.join(&self.base)));
        let name =
            absolute.strip_prefix(&base).ok().filter(|name| *name != "").ok_or_else(|| {
                let (path, base) = (path.display(), base.display());
                Error::io(format!(
                    "{path} is not within {base}; pass a folder that holds it as --base"
                ))
            })?;
        Ok(Entry {
            path: Entry::text_of(&clean(path))?,
            name: Entry::text_of(name)?,
            search_paths: self.search_paths.clone(),
            configured_by: Vec::new(),
        })
    }

    /// `rules.jsonnet` and `rules.yaml.jsonnet` both give `rules.yaml`.
    fn single_file(&self, entry: &Entry) -> String {
        let extension = self.extension.as_deref().unwrap_or(match self.layout.format {
            Format::Yaml => "yaml",
            Format::Json if self.layout.parts == Parts::Stream => "yaml",
            Format::Json => "json",
            Format::Text => "txt",
        });
        match (stem(entry), extension.trim_start_matches('.')) {
            (stem, "") => stem.to_owned(),
            (stem, extension) if stem.ends_with(&format!(".{extension}")) => stem.to_owned(),
            (stem, extension) => format!("{stem}.{extension}"),
        }
    }

    /// Keys are chosen to be unique among their neighbours, but the names of objects are not.
    fn folder_of_files<'e>(&self, entry: &'e Entry) -> &'e str {
        match self.layout.flatten {
            Some(_) => stem(entry),
            None => entry.name.rsplit_once('/').map_or(".", |(folder, _)| folder),
        }
    }
}

fn stem(entry: &Entry) -> &str {
    let suffixes = [".jsonnet", ".libsonnet"];
    suffixes.iter().find_map(|suffix| entry.name.strip_suffix(suffix)).unwrap_or(&entry.name)
}

impl Project for PlainFiles<'_> {
    fn entries(&self, notice: &dyn Fn(&Path)) -> Result<Vec<Entry>, Error> {
        let (mut entries, here) = (Vec::new(), working_folder()?);
        let listed = self.list.inspect(|list| notice(list)).map(read_path_list).transpose()?;
        for given in self.paths.iter().chain(listed.iter().flatten()) {
            let is_entry = |path: &Path| {
                // Editors keep locks and backups under hidden names, and vendor holds others' examples.
                let is_passed_over = |part: &std::ffi::OsStr| {
                    part == "vendor" || part.as_encoded_bytes().starts_with(b".")
                };
                path == given
                    || path.extension().is_some_and(|kind| kind == "jsonnet")
                        && !path.strip_prefix(given).unwrap_or(path).iter().any(is_passed_over)
            };
            for path in files_under(given, notice, is_entry)? {
                entries.push(self.entry(&path, &here)?);
            }
        }
        entries.sort_by(|one, other| one.name.cmp(&other.name));
        entries.dedup_by(|one, other| one.name == other.name);
        Ok(entries)
    }

    fn render(&self, entry: &Entry, with: &Evaluator, offer: Offer) -> Result<bool, Vec<Failure>> {
        let rendered =
            with.evaluate(entry, None, |cx, value| self.layout.render_into(cx, value, String::new));
        let offered = rendered.and_then(|rendered| match rendered {
            Rendered::Single(text) => offer(&self.single_file(entry), "", &text),
            Rendered::Multi(files) => files.iter().try_for_each(|(key, text)| {
                let origin = format!("the key {}", json::quoted(key));
                offer(&format!("{}/{key}", self.folder_of_files(entry)), &origin, text)
            }),
        });
        offered.map(|()| true).map_err(Failure::whole)
    }

    fn reconcile<'a>(
        &self,
        rendered: &'a [Rendering],
        skipped: &[&Entry],
        _: &Update,
    ) -> Result<Wanted<'a>, Error> {
        let kept = skipped.iter().map(|entry| self.single_file(entry)).collect();
        Ok(Wanted { kept, ..Rendering::wanted(rendered) })
    }
}
