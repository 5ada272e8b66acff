//! Where the running executable is on disk.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// The paths that may lead to this executable, the most likely first.
///
/// The kernel's link still leads to it after it has been replaced on disk. But in a process that was
/// started as `ld.so PROGRAM`, the link leads to the loader, and there may be no `/proc` at all.
pub fn own_paths() -> impl Iterator<Item = PathBuf> {
    let mapped = std::iter::once_with(file_of_this_code).flatten();
    let as_called = std::env::args_os().next().map(PathBuf::from);
    let known = match cfg!(target_os = "linux") {
        true => Some("/proc/self/exe".into()),
        false => std::env::current_exe().ok(),
    };
    known.into_iter().chain(mapped).chain(as_called)
}

fn file_of_this_code() -> Option<PathBuf> {
    let address = file_of_this_code as *const () as usize;
    let holds_address = |line: &[u8]| {
        let range = line.split(|&byte| byte == b' ').next()?;
        let (start, end) = str::from_utf8(range).ok()?.split_once('-')?;
        let [start, end] = [start, end].map(|number| usize::from_str_radix(number, 16).ok());
        Some((start?..end?).contains(&address))
    };
    let maps = std::fs::read("/proc/self/maps").ok()?;
    let line = maps.split(|&byte| byte == b'\n').find(|line| holds_address(line) == Some(true))?;
    let path = &line[line.iter().position(|&byte| byte == b'/')?..];
    Some(OsStr::from_bytes(path).into())
}
