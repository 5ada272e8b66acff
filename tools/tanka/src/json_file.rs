//! Reads Tanka's own JSON files.

use std::fmt::Display;
use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use jitsonnet_repository::read_limited;
use jitsonnet_runtime::Error;
use serde::de::DeserializeOwned;

/// `None` if there is no such file. `accept` may refuse what it holds.
pub fn read<Held: DeserializeOwned, T>(
    path: &Path,
    most_mebibytes: u64,
    accept: impl FnOnce(Held) -> Result<T, String>,
) -> Result<Option<T>, Error> {
    let refuse =
        |cause: &dyn Display| Error::io(format!("cannot read {}: {cause}", path.display()));
    let bytes = match path.metadata() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        Ok(found) if !found.is_file() => return Err(refuse(&"it is not a regular file")),
        _ => File::open(path).and_then(|file| read_limited(file, most_mebibytes)),
    };
    let bytes = bytes.map_err(|cause| refuse(&cause))?;
    let held = serde_json::from_slice(&bytes).map_err(|cause| refuse(&cause))?;
    accept(held).map(Some).map_err(|cause| refuse(&cause))
}
