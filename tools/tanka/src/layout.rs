//! Where the parts of a Tanka project lie. As in Tanka, every path is absolute.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jitsonnet_repository::{Entry, files_under, working_folder};
use jitsonnet_runtime::Error;

const MAIN: &str = "main.jsonnet";
/// The first marks the root however far above it is.
const ROOT_MARKS: [&str; 2] = ["tkrc.yaml", "jsonnetfile.json"];

pub fn absolute(path: &Path) -> Result<PathBuf, Error> {
    Ok(path_clean::clean(working_folder()?.join(path)))
}

pub fn spec_file(entry: &Entry) -> PathBuf {
    Path::new(&entry.path).with_file_name("spec.json")
}

/// The nearest of `folders` that holds `name`.
fn holder<'a>(
    mut folders: impl Iterator<Item = &'a Path>,
    name: &str,
    notice: &mut dyn FnMut(&Path),
) -> Option<&'a Path> {
    folders.find(|folder| {
        let file = folder.join(name);
        notice(&file);
        file.symlink_metadata().is_ok()
    })
}

fn root_of<'a>(path: &'a Path, notice: &mut dyn FnMut(&Path)) -> Result<&'a Path, Error> {
    ROOT_MARKS.iter().find_map(|mark| holder(path.ancestors(), mark, notice)).ok_or_else(|| {
        Error::io(format!(
            "{} is not in a Tanka project: no folder above it holds jsonnetfile.json or tkrc.yaml",
            path.display()
        ))
    })
}

/// Whether Tanka would find the root of a project at or above `path`.
pub fn is_in_project(path: &Path) -> bool {
    absolute(path).is_ok_and(|path| root_of(&path, &mut |_| {}).is_ok())
}

/// The roots of the projects that `tops` lie in or hold.
pub fn roots_around(tops: &[PathBuf]) -> Result<BTreeSet<PathBuf>, Error> {
    let mut places = tops.to_vec();
    for top in tops {
        let is_mark = |file: &Path| ROOT_MARKS.iter().any(|mark| file.ends_with(mark));
        places.extend(files_under(top, &|_| {}, is_mark)?);
    }
    Ok(places.iter().filter_map(|place| Some(root_of(place, &mut |_| {}).ok()?.into())).collect())
}

fn entry(file: &Path, notice: &dyn Fn(&Path)) -> Result<Entry, Error> {
    let base = file.parent().expect("a file is in a folder");
    let mut configured_by = Vec::new();
    let root = root_of(base, &mut |mark| {
        notice(mark);
        configured_by.push(mark.to_owned());
    })?;
    let mut entry = Entry {
        path: Entry::text_of(file)?,
        name: Entry::text_of(file.strip_prefix(root).expect("the root is above it"))?,
        search_paths: vec![
            base.to_owned(),
            root.join("lib"),
            base.join("vendor"),
            root.join("vendor"),
        ],
        configured_by,
    };
    entry.configured_by.push(spec_file(&entry));
    Ok(entry)
}

/// The file that `path` names, or the `main.jsonnet` in or above the folder that it names.
pub fn entry_at(path: &Path, notice: &dyn Fn(&Path)) -> Result<Entry, Error> {
    let place = absolute(path)?;
    notice(&place);
    let found = place.metadata();
    if !found
        .map_err(|cause| Error::io(format!("cannot read {}: {cause}", path.display())))?
        .is_dir()
    {
        return entry(&place, notice);
    }
    let root = root_of(&place, &mut |mark| notice(mark))?;
    let within = place.ancestors().take_while(|folder| folder.starts_with(root));
    let base = holder(within, MAIN, &mut |file| notice(file)).ok_or_else(|| {
        let message = format!("there is no {MAIN} in {} or above it", path.display());
        let help = "to look in the folders below it, use export --recursive";
        Error { help: Some(help.to_owned()), ..Error::io(message) }
    })?;
    entry(&base.join(MAIN), notice)
}

/// Every `main.jsonnet` under `paths`, in order.
pub fn entries_under(paths: &[PathBuf], notice: &dyn Fn(&Path)) -> Result<Vec<Entry>, Error> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(files_under(&absolute(path)?, notice, |file| file.ends_with(MAIN))?);
    }
    files.sort();
    files.dedup();
    files.iter().map(|file| entry(file, notice)).collect()
}
