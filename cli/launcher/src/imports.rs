//! Finding and reading the files that a program imports.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt};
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

/// The first of the [`candidates`] that exists, whatever it is. Nothing is opened.
pub fn locate(from: &str, path: &str, search_paths: &[PathBuf]) -> Option<PathBuf> {
    candidates(from, path, search_paths).map(PathBuf::from).find(|place| place.exists())
}

/// `.` for a path that has only a name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path`, and then the target of each symbolic link that it leads through, up to the kernel's limit.
pub fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS)
}

/// Whether the path names one of a process's descriptors, or something else that the kernel makes up.
pub fn names_a_stream(path: &Path) -> bool {
    // `/proc/self/cwd`, which some build tools use, leads out of `/proc` again.
    let stays_inside = || folder_of(path).canonicalize().map_or(true, |at| at.starts_with("/proc"));
    path == Path::new("/dev/stdin")
        || (["/dev/fd", "/proc"].iter().any(|place| path.starts_with(place)) && stays_inside())
}

/// What `path` is, if its name or type shows that it is neither a file on disk nor a folder.
pub fn stream_kind(path: &Path) -> Option<&'static str> {
    let mut kind = path.symlink_metadata().ok()?.file_type();
    let is_in_proc =
        |link: PathBuf| folder_of(&link).canonicalize().is_ok_and(|at| at.starts_with("/proc"));
    if kind.is_symlink() {
        // Standard input may be a file on disk today, but the next process has another.
        if link_chain(path).filter(|link| link.is_symlink()).any(is_in_proc) {
            return Some("standard input or another open descriptor");
        }
        kind = path.metadata().ok()?.file_type();
    }
    match kind {
        _ if kind.is_file() || kind.is_dir() => None,
        _ if kind.is_fifo() => Some("a pipe"),
        _ if kind.is_socket() => Some("a socket"),
        _ => Some("a device"),
    }
}

/// A file is read and not mapped, since it may change while the program runs.
fn read_whole(path: &Path, open_flags: i32) -> io::Result<SourceFile> {
    const LARGE: usize = 4 << 20;
    let file = File::options().read(true).custom_flags(open_flags).open(path)?;
    let mut bytes = Vec::new();
    let metadata = file.metadata()?;
    if open_flags != 0 && metadata.file_type().is_fifo() {
        // Only the opening was not to wait. A writer that is there may take its time.
        rustix::fs::fcntl_setfl(&file, rustix::fs::OFlags::empty())?;
    }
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

fn read_if_present(path: &Path, open_flags: i32) -> Result<Option<SourceFile>, Error> {
    let is_absent =
        |cause: &io::Error| matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
    match read_whole(path, open_flags) {
        Ok(file) => Ok(Some(file)),
        Err(cause) if is_absent(&cause) => Ok(None),
        Err(cause) => Err(Error::io(format!("cannot read {}: {cause}", path.display()))),
    }
}

/// `None` if there is no such file. A pipe is waited for, and read to its end.
pub fn read(path: impl AsRef<Path>) -> Result<Option<SourceFile>, Error> {
    read_if_present(path.as_ref(), 0)
}

/// As [`read`], but a pipe that has no writer is an error, and is not waited for.
pub fn read_unless_idle(path: impl AsRef<Path>) -> Result<Option<SourceFile>, Error> {
    let path = path.as_ref();
    if !path.metadata().is_ok_and(|found| found.file_type().is_fifo()) {
        return read(path);
    }
    match read_if_present(path, libc::O_NONBLOCK)? {
        Some(file) if file.bytes().is_empty() => Err(Error::io(format!(
            "{} is a pipe that nothing is writing to, and this command does not wait for a writer",
            path.display()
        ))),
        found => Ok(found),
    }
}

/// As [`read`], but anything other than a file on disk is an error. A pipe is not even opened, since
/// that would release a writer that is waiting for its real reader.
pub fn read_on_disk(path: impl AsRef<Path>) -> Result<Option<SourceFile>, Error> {
    let path = path.as_ref();
    if stream_kind(path).is_some() {
        return Err(not_on_disk(path));
    }
    // Some of the kernel's files look regular, and still make their reader wait.
    match read_if_present(path, libc::O_NONBLOCK)? {
        Some(file) if file.is_stream => Err(not_on_disk(path)),
        found => Ok(found),
    }
}

pub fn not_on_disk(path: &Path) -> Error {
    let kind = stream_kind(path).unwrap_or("made up by the kernel, or still being written");
    let message = format!("{} is {kind}, and a build takes only files on disk", path.display());
    let help = "give it to the executable when it runs, with --ext-str-file or --ext-code-file";
    Error { help: Some(help.to_owned()), ..Error::io(message) }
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
