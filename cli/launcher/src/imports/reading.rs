//! Reading a source, with or without waiting for a pipe.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt};
use std::path::Path;

use jitsonnet_runtime::{Error, platform};
use jitsonnet_syntax::SourceFile;

use super::streams::{names_a_stream, stream_kind};

/// A file is read and not mapped, since it may change while the program runs.
fn read_whole(path: &Path, open_flags: i32) -> io::Result<SourceFile> {
    const LARGE: usize = 4 << 20;
    let file = File::options().read(true).custom_flags(open_flags).open(path)?;
    let mut bytes = Vec::new();
    let metadata = file.metadata()?;
    if open_flags == libc::O_NONBLOCK && metadata.file_type().is_fifo() {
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
