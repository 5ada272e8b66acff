//! Entry files, and finding them.

use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use jitsonnet_runtime::Error;
use walkdir::WalkDir;

/// A file that is evaluated on its own.
pub struct Entry {
    /// As it is opened, and so as `std.thisFile` has it.
    pub path: String,
    /// The same in every checkout, wherever that lies.
    pub name: String,
    /// Highest priority first.
    pub search_paths: Vec<PathBuf>,
    /// What decides its output besides its imports. These need not exist.
    pub configured_by: Vec<PathBuf>,
}

impl Entry {
    pub fn text_of(path: &Path) -> Result<String, Error> {
        let text = path.to_str().map(str::to_owned);
        text.ok_or_else(|| Error::io(format!("the path {} is not UTF-8", path.display())))
    }
}

/// The working folder as the shell spells it, which may be through a link.
pub fn working_folder() -> Result<PathBuf, Error> {
    let identity = |path: &Path| path.metadata().map(|found| (found.dev(), found.ino())).ok();
    let is_here = |path: &PathBuf| path.is_absolute() && identity(path) == identity(".".as_ref());
    let spelt = std::env::var_os("PWD").map(PathBuf::from).filter(is_here);
    (spelt.map_or_else(std::env::current_dir, Ok))
        .map_err(|cause| Error::io(format!("cannot find the working folder: {cause}")))
}

/// A folder that is not there is as good as empty.
pub fn is_empty_folder(folder: &Path) -> Result<bool, Error> {
    match folder.read_dir() {
        Ok(mut items) => Ok(items.next().is_none()),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(true),
        Err(cause) => Err(Error::io(format!("cannot list {}: {cause}", folder.display()))),
    }
}

/// Whatever under `top` is no folder and is wanted, in order. A file gives itself. Links to folders
/// are not followed below `top`. `notice` is told of each folder before it is listed.
pub fn files_under(
    top: &Path,
    notice: &dyn Fn(&Path),
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Error> {
    let (mut found, mut folders) = (Vec::new(), vec![top.to_owned()]);
    while let Some(folder) = folders.pop() {
        notice(&folder);
        for item in WalkDir::new(&folder).max_depth(1) {
            let item = item.map_err(|fault| {
                let cause = fault.io_error().map_or(fault.to_string(), ToString::to_string);
                Error::io(format!("cannot read {}: {cause}", folder.display()))
            })?;
            match (item.depth(), item.file_type().is_dir()) {
                (0, _) if folder.is_dir() => {}
                (_, true) if item.file_name() == ".git" => {}
                (_, true) => folders.push(item.into_path()),
                (_, false) if is_wanted(item.path()) => found.push(item.into_path()),
                (_, false) => {}
            }
        }
    }
    found.sort();
    Ok(found)
}
