//! Which files are the user's own, and which are libraries.

use std::path::{Path, PathBuf};

use jitsonnet_launcher::report::is_vendored;
use jitsonnet_runtime::Source;
use jitsonnet_syntax::SourceFile;
use path_clean::PathClean;

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Entry,
    /// In the entry file's folder, or under it.
    Near,
    /// The user's own too, but JSON or further off, and so likely to serve other programs as well.
    Shared,
    /// In a search folder that lies under the working folder, and does not hold the entry file.
    OwnLibrary,
    /// In a `vendor` folder, or in any other search folder that does not hold the entry file.
    Library,
}

pub struct Ownership {
    entry_name: String,
    /// For a program that is no file, the working folder.
    entry_folder: PathBuf,
    library_folders: Vec<PathBuf>,
    working_folder: PathBuf,
}

fn whole(path: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(path)).unwrap_or_default().clean()
}

impl Ownership {
    pub fn new(entry: &SourceFile, search_paths: &[PathBuf]) -> Ownership {
        let folder = Path::new(&entry.path).parent().filter(|_| !entry.is_stream);
        let entry_folder = whole(folder.unwrap_or(Path::new("")));
        let folders = search_paths.iter().map(|folder| whole(folder));
        let library_folders = folders.filter(|folder| !entry_folder.starts_with(folder)).collect();
        let (entry_name, working_folder) = (entry.name.clone(), whole(Path::new("")));
        Ownership { entry_name, entry_folder, library_folders, working_folder }
    }

    pub fn of(&self, source: Source) -> Standing {
        let file = whole(source.path.as_ref());
        // The whole project may lie in a folder that happens to be named `vendor`.
        let common = file.iter().zip(&self.entry_folder).take_while(|(own, other)| own == other);
        let apart: PathBuf = file.iter().skip(common.count()).collect();
        let is_data = file.extension().is_some_and(|suffix| suffix == "json");
        if source.name == self.entry_name {
            Standing::Entry
        } else if source.is_library || is_vendored(&apart.to_string_lossy()) {
            Standing::Library
        } else if self.library_folders.iter().any(|folder| file.starts_with(folder)) {
            let is_inside = file.starts_with(&self.working_folder);
            if is_inside { Standing::OwnLibrary } else { Standing::Library }
        } else if file.starts_with(&self.entry_folder) && !is_data {
            Standing::Near
        } else {
            Standing::Shared
        }
    }
}
