//! Turns keys into the files that they name, and refuses those that must not be written.

use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::existing::{self, Existing};
use super::{Error, Plan, paths};

/// One file of the output.
pub struct Target<'a> {
    /// As the user spelled it, for lists and messages.
    pub shown: PathBuf,
    pub resolved: PathBuf,
    pub existing: Existing,
    pub contents: &'a [u8],
}

impl<'a> Target<'a> {
    pub fn new(working_dir: &Path, shown: PathBuf, contents: &'a [u8]) -> Result<Self, Error> {
        let (resolved, existing) =
            existing::inspect(working_dir, &shown).map_err(Error::io("write", &shown))?;
        Ok(Self { shown, resolved, existing, contents })
    }

    pub fn is_stream(&self) -> bool {
        matches!(self.existing, Existing::Stream)
    }

    pub fn is_up_to_date(&self) -> bool {
        matches!(&self.existing, Existing::File(old) if old.len() == self.contents.len() as u64)
            && fs::read(&self.resolved).is_ok_and(|old| old == self.contents)
    }
}

/// The `-m` folder.
pub struct Folder<'a> {
    pub shown: &'a Path,
    pub resolved: PathBuf,
}

impl<'a> Folder<'a> {
    pub fn new(working_dir: &Path, plan: &Plan<'a>) -> Result<Self, Error> {
        let shown = plan.multi_dir.filter(|path| !path.as_os_str().is_empty());
        let shown = shown.unwrap_or(Path::new("."));
        let resolved = paths::resolve(working_dir, shown).map_err(Error::io("open", shown))?;
        Ok(Self { shown, resolved })
    }

    /// Appends as `jsonnet` does: unlike with `Path::join`, an absolute key stays inside.
    fn append(&self, key: &str) -> PathBuf {
        let mut path = self.shown.as_os_str().to_owned();
        if !path.as_encoded_bytes().ends_with(b"/") {
            path.push("/");
        }
        path.push(key);
        path.into()
    }
}

pub fn for_keys<'a>(
    working_dir: &Path,
    plan: &Plan,
    entries: &'a [(String, String)],
) -> Result<Vec<Target<'a>>, Error> {
    let folder = Folder::new(working_dir, plan)?;
    let target = |(key, contents): &'a (String, String)| {
        if key.contains('\0') || paths::names_folder(Path::new(key)) {
            return Err(Error::NotAFileName(key.clone()));
        }
        let shown = folder.append(key);
        if !plan.allow_outside_dir {
            confine(working_dir, &folder, key, &shown)?;
        }
        Target::new(working_dir, shown, contents.as_bytes())
    };
    entries.iter().map(target).collect()
}

/// Lets a key leave the folder only for a visible path under the working folder.
///
/// Links in the folder are its owner's choice and lead where they lead, but a key that climbs
/// with `..` is judged by where it really arrives.
fn confine(working_dir: &Path, folder: &Folder, key: &str, shown: &Path) -> Result<(), Error> {
    let parts: Vec<_> = Path::new(key.trim_start_matches('/')).components().collect();
    let Some(last_climb) = parts.iter().rposition(|&part| part == Component::ParentDir) else {
        return Ok(());
    };
    let resolve = |parts: &[Component]| {
        paths::resolve(&folder.resolved, &PathBuf::from_iter(parts))
            .map_err(Error::io("write", shown))
    };
    let (climb, descent) = parts.split_at(last_climb + 1);
    let mut named = resolve(climb)?;
    named.extend(descent);
    if named.starts_with(&folder.resolved) {
        return Ok(());
    }
    for destination in [named, resolve(&parts)?] {
        let visible = (destination.strip_prefix(working_dir))
            .is_ok_and(|rest| rest.is_relative() && !rest.iter().any(paths::is_hidden));
        if !visible && !destination.starts_with(&folder.resolved) {
            return Err(Error::OutsideFolder {
                key: key.to_owned(),
                folder: folder.shown.to_owned(),
                destination,
            });
        }
    }
    Ok(())
}

/// Refuses outputs of which only one could exist afterwards.
pub fn refuse_clashes(targets: &[&Target]) -> Result<(), Error> {
    let mut files = HashMap::with_capacity(targets.len());
    for target in targets.iter().filter(|target| !target.is_stream()) {
        if let Some(first) = files.insert(target.resolved.as_path(), &target.shown) {
            return Err(Error::SameFile(first.clone(), target.shown.clone()));
        }
    }
    for target in targets {
        let mut folders = target.resolved.ancestors().skip(1);
        if let Some(&file) = folders.find_map(|folder| files.get(folder)) {
            return Err(Error::FileAndFolder { file: file.clone(), inner: target.shown.clone() });
        }
    }
    Ok(())
}

/// The paths, one a line.
pub fn list(files: &[Target]) -> Vec<u8> {
    let mut list = Vec::new();
    for file in files {
        list.extend_from_slice(file.shown.as_os_str().as_encoded_bytes());
        list.push(b'\n');
    }
    list
}
