//! The files other than Jsonnet that steer a run.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use jitsonnet_runtime::Error;

const MOST_LIST_MEBIBYTES: u64 = 256;

/// The bytes of a text without its byte order mark.
pub fn read_limited(source: impl Read, most_mebibytes: u64) -> io::Result<Vec<u8>> {
    let (mut bytes, limit) = (Vec::new(), most_mebibytes << 20);
    if source.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(io::Error::other(format!(
            "it is larger than the limit of {most_mebibytes} MiB"
        )));
    }
    match bytes[..] {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => {
            return Err(io::Error::other("it is in UTF-16; save it as UTF-8"));
        }
        [0xEF, 0xBB, 0xBF, ..] => _ = bytes.drain(..3),
        _ => {}
    }
    Ok(bytes)
}

/// A list as `git diff --name-only` prints it, with or without `-z`. `-` is standard input.
pub fn read_path_list(list: &Path) -> Result<Vec<PathBuf>, Error> {
    let bytes = match list == "-" {
        true => read_limited(io::stdin(), MOST_LIST_MEBIBYTES),
        false => File::open(list).and_then(|file| read_limited(file, MOST_LIST_MEBIBYTES)),
    };
    (bytes.map_err(|cause| cause.to_string()).and_then(|bytes| paths_in(&bytes)))
        .map_err(|cause| Error::io(format!("cannot read the list {}: {cause}", list.display())))
}

fn paths_in(list: &[u8]) -> Result<Vec<PathBuf>, String> {
    let is_terminated = list.contains(&0);
    let separator = if is_terminated { 0 } else { b'\n' };
    let mut paths = Vec::new();
    for (line, number) in list.split(|&byte| byte == separator).zip(1..) {
        let refuse = |fault| format!("line {number} {fault}");
        let path = match line.strip_suffix(b"\r").unwrap_or(line) {
            [] => continue,
            _ if is_terminated => line.to_vec(),
            [b'"', quoted @ .., b'"'] => {
                unquote(quoted).ok_or_else(|| refuse("has an escape that Git does not write"))?
            }
            // A path that is misread would match nothing, and so hide a change.
            line if line.contains(&b'\t') => {
                return Err(refuse("holds a tab; give paths alone, as git diff --name-only does"));
            }
            line if line.contains(&b'\r') => {
                return Err(refuse("holds a carriage return; end the lines with LF or CRLF"));
            }
            [b' ', ..] | [.., b' '] => {
                return Err(refuse(
                    "starts or ends with a space; if the path does, put it in quotes",
                ));
            }
            line => line.to_vec(),
        };
        paths.push(OsString::from_vec(path).into());
    }
    Ok(paths)
}

/// Git puts a path with unusual bytes in quotes, with the escapes of C.
fn unquote(mut quoted: &[u8]) -> Option<Vec<u8>> {
    let mut path = Vec::new();
    loop {
        let (byte, rest) = match *quoted {
            [] => return Some(path),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ref rest @ ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), rest)
            }
            [b'\\', byte @ (b'"' | b'\\'), ref rest @ ..] => (byte, rest),
            [b'\\', letter, ref rest @ ..] => {
                (7 + b"abtnvfr".iter().position(|&known| known == letter)? as u8, rest)
            }
            [byte, ref rest @ ..] => (byte, rest),
        };
        path.push(byte);
        quoted = rest;
    }
}
