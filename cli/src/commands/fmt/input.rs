//! What `fmt` is given to format.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use jitsonnet_compiler::LARGEST_SOURCE;
use jitsonnet_launcher::imports::stream_kind;
use jitsonnet_runtime::Error;
use jitsonnet_syntax::SourceFile;

use crate::commands::sources;

pub enum Input<'a> {
    Code(&'a OsStr),
    Standard,
    File(PathBuf),
}

impl<'a> Input<'a> {
    pub fn new(word: &'a OsStr, is_code: bool) -> Input<'a> {
        match word {
            _ if is_code => Input::Code(word),
            _ if word == "-" => Input::Standard,
            _ => Input::File(word.into()),
        }
    }

    pub fn folder(&self) -> Option<&Path> {
        match self {
            Input::File(path) if path.is_dir() => Some(path),
            _ => None,
        }
    }

    /// A folder stands for its files, and anything else for itself.
    pub fn expanded(self) -> Result<Vec<Input<'a>>, Error> {
        match self {
            Input::File(path) => Ok(sources::under(&path)?.into_iter().map(Input::File).collect()),
            other => Ok(vec![other]),
        }
    }

    /// The file that `-i` may write to.
    pub fn place(&self) -> Result<&Path, Error> {
        let other = match self {
            Input::Code(_) => "the code of -e".to_owned(),
            Input::Standard => "standard input".to_owned(),
            Input::File(path) => match stream_kind(path) {
                None => return Ok(path),
                Some(kind) => format!("{}, which is {kind}", path.display()),
            },
        };
        Err(Error::io(format!("-i can change only a file on disk, and not {other}")))
    }

    pub fn read(&self) -> Result<SourceFile, Error> {
        let refuse = |name: &str, cause| Error::io(format!("cannot read {name}: {cause}"));
        match self {
            Input::Code(code) => {
                Ok(SourceFile::snippet("<cmdline>", code.as_encoded_bytes().to_vec()))
            }
            Input::Standard => match read_past_limit(io::stdin(), 0) {
                Ok(bytes) => Ok(SourceFile::snippet("<stdin>", bytes)),
                Err(cause) => Err(refuse("standard input", cause)),
            },
            Input::File(path) => {
                let name = path.display().to_string();
                let bytes = File::open(path)
                    .and_then(|file| read_past_limit(&file, file.metadata()?.len()))
                    .map_err(|cause| refuse(&name, cause))?;
                Ok(SourceFile::new(name, bytes))
            }
        }
    }
}

/// Stops one byte after the most that can be formatted, since a stream may have no end.
fn read_past_limit(source: impl Read, expected_length: u64) -> io::Result<Vec<u8>> {
    let most = LARGEST_SOURCE as u64 + 1;
    let mut bytes = Vec::with_capacity(expected_length.min(most) as usize);
    source.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
