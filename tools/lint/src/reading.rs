//! Reading sources, within a limit and without ever waiting for a pipe that was not asked for.

use std::io::Read;
use std::path::{Path, PathBuf};

use jitsonnet_launcher::imports;
use jitsonnet_runtime::Error;
use jitsonnet_syntax::SourceFile;

const LARGEST_SOURCE: u64 = jitsonnet_compiler::LARGEST_SOURCE as u64;

/// Something to check.
pub enum Input {
    File(PathBuf),
    /// Code that has been read already.
    Code(SourceFile),
}

impl Input {
    /// Standard input, or the like. With a `path` it stands in for that file, as an editor's unsaved
    /// text does.
    pub fn of_stream(stream: impl Read, path: Option<&Path>) -> Result<Input, Error> {
        let mut code = Vec::new();
        (stream.take(LARGEST_SOURCE + 1).read_to_end(&mut code))
            .map_err(|cause| Error::io(format!("cannot read standard input: {cause}")))?;
        if code.len() as u64 > LARGEST_SOURCE {
            return Err(too_large("standard input"));
        }
        Ok(Input::Code(match path {
            Some(path) => SourceFile::stream(path_clean::clean(path).display().to_string(), code),
            None => SourceFile::snippet("<stdin>", code),
        }))
    }

    /// As for an import, `.` and `..` are resolved in the text.
    pub(crate) fn path(&self) -> PathBuf {
        match self {
            Input::File(path) => path_clean::clean(path),
            Input::Code(source) => PathBuf::from(&source.path),
        }
    }

    pub(crate) fn read(self) -> Result<SourceFile, Error> {
        let path = self.path();
        if let Input::Code(source) = self {
            return Ok(source);
        }
        let name = path.display().to_string();
        if path.to_str().is_none() {
            return Err(Error::io(format!("the path {name} is not UTF-8")));
        }
        if let Some(kind) = kind_of_stream(&path) {
            let help = Some("give `-` as the file to check standard input".to_owned());
            return Err(Error {
                help,
                ..Error::io(format!("{name} is {kind}, not a file on disk"))
            });
        }
        if is_too_large(&path) {
            return Err(too_large(&name));
        }
        imports::read_unless_idle(&path)?
            .ok_or_else(|| Error::io(format!("cannot read {name}: there is no such file")))
    }
}

/// Whether an imported file is one that can be looked into. Others are legal to import all the same.
pub fn is_within_reach(path: &Path) -> bool {
    kind_of_stream(path).is_none() && !is_too_large(path)
}

fn kind_of_stream(path: &Path) -> Option<&'static str> {
    let is_made_up = || imports::link_chain(path).any(|link| imports::names_a_stream(&link));
    imports::stream_kind(path).or_else(|| is_made_up().then_some("made up by the kernel"))
}

fn is_too_large(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > LARGEST_SOURCE)
}

fn too_large(name: &str) -> Error {
    Error::io(format!("{name} is too large to check: the limit is {} MiB", LARGEST_SOURCE >> 20))
}
