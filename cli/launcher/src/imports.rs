//! Finding and reading the files that a program imports.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use jitsonnet_runtime::json::quoted;
use jitsonnet_runtime::{Error, platform};
use jitsonnet_syntax::SourceFile;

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

/// Whether the path names one of a process's descriptors, or something else that the kernel makes up.
pub fn names_a_stream(path: &Path) -> bool {
    ["/dev/stdin", "/dev/fd", "/proc"].iter().any(|place| path.starts_with(place))
}

/// A file is read and not mapped, since it may change while the program runs.
fn read_whole(path: &Path) -> io::Result<SourceFile> {
    const LARGE: usize = 4 << 20;
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let metadata = file.metadata()?;
    bytes.try_reserve_exact(metadata.len() as usize)?;
    if bytes.capacity() >= LARGE {
        platform::prefer_huge_pages(bytes.as_ptr() as usize, bytes.capacity());
    }
    // Through `take`, the file is not asked for its size a second time.
    file.take(u64::MAX).read_to_end(&mut bytes)?;
    // A shell's here-document is a file without a name, and the kernel's files misstate their size.
    let is_on_disk = metadata.is_file()
        && metadata.nlink() > 0
        && metadata.len() == bytes.len() as u64
        && !names_a_stream(path);
    let make = if is_on_disk { SourceFile::new } else { SourceFile::stream };
    Ok(make(path.to_string_lossy().into_owned(), bytes))
}

/// `None` if there is no such file. A pipe is waited for, and read to its end.
pub fn read(path: impl AsRef<Path>) -> Result<Option<SourceFile>, Error> {
    let is_absent =
        |cause: &io::Error| matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
    match read_whole(path.as_ref()) {
        Ok(file) => Ok(Some(file)),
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
