//! Finding and reading the files that a program imports.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use jitsonnet_runtime::json::quoted;
use jitsonnet_runtime::{Error, platform};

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

/// A file is read and not mapped, since it may change while the program runs.
fn read_whole(path: &Path) -> io::Result<Vec<u8>> {
    const LARGE: usize = 4 << 20;
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    bytes.try_reserve_exact(file.metadata()?.len() as usize)?;
    if bytes.capacity() >= LARGE {
        platform::prefer_huge_pages(bytes.as_ptr() as usize, bytes.capacity());
    }
    // Through `take`, the file is not asked for its size a second time.
    file.take(u64::MAX).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// `None` if there is no such file.
pub fn read(path: impl AsRef<Path>) -> Result<Option<Vec<u8>>, Error> {
    let is_absent =
        |cause: &io::Error| matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
    match read_whole(path.as_ref()) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(cause) if is_absent(&cause) => Ok(None),
        Err(cause) => Err(Error::io(format!("cannot read {}: {cause}", path.as_ref().display()))),
    }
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
