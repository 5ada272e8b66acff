//! Finds where a path leads, even if the file or its folders do not exist yet.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

/// The kernel's own limit.
const MAX_LINKS: u32 = 40;

/// Empty if the folder has been deleted, which matters only to relative paths.
pub fn working_dir() -> PathBuf {
    env::current_dir().unwrap_or_default()
}

/// The absolute form of `path` without links or `..`. `base` must be in that form already.
///
/// Links to open descriptors stay, because they stand for the descriptor and not for a name.
pub fn resolve(base: &Path, path: &Path) -> io::Result<PathBuf> {
    let mut resolved = base.to_owned();
    follow(&mut resolved, path, &mut 0)?;
    Ok(resolved)
}

fn follow(resolved: &mut PathBuf, path: &Path, links: &mut u32) -> io::Result<()> {
    let mut components = path.components().peekable();
    while let Some(component) = components.next() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                resolved.pop();
            }
            Component::RootDir | Component::Prefix(_) => resolved.push(component),
            Component::Normal(name) => {
                resolved.push(name);
                if components.peek().is_none() && is_descriptor(resolved) {
                    break;
                }
                // Any other failure shows up, with its reason, when the path is used.
                let Ok(target) = fs::read_link(&*resolved) else {
                    continue;
                };
                *links += 1;
                if *links > MAX_LINKS {
                    return Err(io::Error::other("too many levels of symbolic links"));
                }
                resolved.pop();
                follow(resolved, &target, links)?;
            }
        }
    }
    Ok(())
}

/// Whether a resolved path is an open descriptor, as `/dev/stdout` is.
pub fn is_descriptor(path: &Path) -> bool {
    path.parent().is_some_and(|folder| {
        folder.ends_with("fd") && (folder.starts_with("/proc") || folder == Path::new("/dev/fd"))
    })
}

pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Whether the spelling alone rules out a file. `Path` would ignore a final `/` or `/.`.
pub fn names_folder(path: &Path) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    matches!(bytes.rsplit(|&byte| byte == b'/').next(), Some(b"" | b"." | b".."))
}
