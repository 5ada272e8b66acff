//! How the commands write what is not a program's output: lists, executables and warnings.

use std::fs::Metadata;
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use jitsonnet_launcher::files;
use jitsonnet_runtime::Error;

pub fn protect_sources<'a>(
    outputs: impl Iterator<Item = &'a PathBuf>,
    sources: &[impl AsRef<Path>],
) -> Result<(), Error> {
    let identity = |path: &Path| {
        path.metadata().ok().filter(Metadata::is_file).map(|file| (file.dev(), file.ino()))
    };
    for (output, existing) in outputs.filter_map(|output| Some((output, identity(output)?))) {
        if let Some(source) =
            sources.iter().map(AsRef::as_ref).find(|source| identity(source) == Some(existing))
        {
            let (output, source) = (output.display(), source.display());
            return Err(Error::io(format!(
                "writing {output} would overwrite the source {source}; choose another name"
            )));
        }
    }
    Ok(())
}

/// Writes all of them or none.
pub fn write_files(all: &[(&Path, files::Contents)]) -> Result<(), Error> {
    files::replace(all).map_err(|error| Error::io(error.to_string()))
}

/// A reader that has closed its pipe wants no more, which is no error.
fn unless_closed(written: io::Result<()>, target: impl std::fmt::Display) -> Result<(), Error> {
    match written {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::io(format!("cannot write {target}: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Writes to the file, or else to standard output.
pub fn print(file: Option<&PathBuf>, bytes: &[u8]) -> Result<ExitCode, Error> {
    match file {
        Some(file) => {
            write_files(&[(file, files::Contents { parts: &[bytes], executable: false })])?
        }
        None => unless_closed(
            files::StandardOutput.write_all(bytes).and_then(|()| files::StandardOutput.flush()),
            "to standard output",
        )?,
    }
    Ok(ExitCode::SUCCESS)
}

/// A closed standard error is no reason to stop.
pub fn tell(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

pub fn warn(message: &str) {
    tell(&format!("warning: {message}\n"));
}
