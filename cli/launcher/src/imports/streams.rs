//! Telling a pipe, a device or a descriptor from a file on disk, without opening it.

use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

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

/// Linux shows a descriptor as a link in `/proc`, and macOS as the file itself in `/dev/fd`.
fn is_descriptor(path: PathBuf) -> bool {
    let is_in = |place| folder_of(&path).canonicalize().is_ok_and(|at| at.starts_with(place));
    match cfg!(target_os = "macos") {
        true => is_in("/dev/fd"),
        false => path.is_symlink() && is_in("/proc"),
    }
}

/// What `path` is, if its name or type shows that it is neither a file on disk nor a folder.
pub fn stream_kind(path: &Path) -> Option<&'static str> {
    let mut kind = path.symlink_metadata().ok()?.file_type();
    // Standard input may be a file on disk today, but the next process has another.
    if (kind.is_symlink() || cfg!(target_os = "macos")) && link_chain(path).any(is_descriptor) {
        return Some("standard input or another open descriptor");
    }
    if kind.is_symlink() {
        kind = path.metadata().ok()?.file_type();
    }
    match kind {
        _ if kind.is_file() || kind.is_dir() => None,
        _ if kind.is_fifo() => Some("a pipe"),
        _ if kind.is_socket() => Some("a socket"),
        _ => Some("a device"),
    }
}
