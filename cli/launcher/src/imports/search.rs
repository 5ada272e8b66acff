//! The places where an import is looked for.

use std::path::{Path, PathBuf};

use jitsonnet_runtime::Error;
use jitsonnet_runtime::json::quoted;

/// Where `path` may be, in order: beside the file `from`, then in each search path. As in go-jsonnet,
/// `.` and `..` are resolved in the text, without following links.
pub fn candidates<'a>(
    from: &'a str,
    path: &'a str,
    search_paths: &'a [PathBuf],
) -> impl Iterator<Item = String> + 'a {
    let is_absolute = Path::new(path).is_absolute();
    let beside = Path::new(from).parent().unwrap_or(Path::new(""));
    let folders = std::iter::once(beside).chain(search_paths.iter().map(PathBuf::as_path));
    folders.take(if is_absolute { 1 } else { usize::MAX }).map(move |folder| match is_absolute {
        true => path.to_owned(),
        false => path_clean::clean(folder.join(path)).to_string_lossy().into_owned(),
    })
}

/// The first of the [`candidates`] that exists, whatever it is. Nothing is opened.
pub fn locate(from: &str, path: &str, search_paths: &[PathBuf]) -> Option<PathBuf> {
    candidates(from, path, search_paths).map(PathBuf::from).find(|place| place.exists())
}

pub fn not_found(from: &str, path: &str, search_paths: &[PathBuf]) -> Error {
    let tried: String =
        candidates(from, path, search_paths).map(|place| format!("\n  {place}")).collect();
    let message = format!(
        "couldn't open import {}: no match locally or in the Jsonnet library paths",
        quoted(path)
    );
    Error { help: Some(format!("looked for{tried}")), ..Error::io(message) }
}
