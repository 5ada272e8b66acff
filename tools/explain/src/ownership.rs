//! Which files are the user's own, and which are libraries.

use std::path::{Path, PathBuf};

use jitsonnet_launcher::report::is_vendored;
use jitsonnet_runtime::Source;
use jitsonnet_syntax::SourceFile;
use path_clean::PathClean;

/// A library lies in a `vendor` folder, or in a search folder that does not hold the entry file.
pub struct Ownership {
    entry_name: String,
    /// For a program that is no file, the working folder.
    entry: PathBuf,
    library_folders: Vec<PathBuf>,
}

fn whole(path: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(path)).unwrap_or_default().clean()
}

impl Ownership {
    pub fn new(entry: &SourceFile, search_paths: &[PathBuf]) -> Ownership {
        let (entry_name, entry) = (entry.name.clone(), whole(entry.path.as_ref()));
        let folders = search_paths.iter().map(|folder| whole(folder));
        let library_folders = folders.filter(|folder| !entry.starts_with(folder)).collect();
        Ownership { entry_name, entry, library_folders }
    }

    pub fn is_own(&self, source: Source) -> bool {
        let file = whole(source.path.as_ref());
        // The whole project may lie in a folder that happens to be named `vendor`.
        let shared = file.iter().zip(&self.entry).take_while(|(own, other)| own == other).count();
        let apart: PathBuf = file.iter().skip(shared).collect();
        source.name == self.entry_name
            || !(source.is_library
                || is_vendored(&apart.to_string_lossy())
                || self.library_folders.iter().any(|folder| file.starts_with(folder)))
    }
}
