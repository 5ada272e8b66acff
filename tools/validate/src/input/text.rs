//! The text of a file or a pipe, which can be read more than once.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use jitsonnet_runtime::Error;

/// For a text that is held whole, which JSON Lines are not.
const LARGEST_WHOLE_MEBIBYTES: u64 = 512;
/// A pipe is kept in memory up to the first size, and then in a nameless file.
const PIPE_IN_MEMORY: u64 = 4 << 20;
const LARGEST_PIPE_MEBIBYTES: u64 = 4 << 10;

pub enum Text {
    /// It is open only while it is read, since there may be thousands.
    File(PathBuf),
    ShortPipe(Arc<[u8]>),
    LongPipe(File),
}

pub fn cannot_read(name: &str, cause: io::Error) -> Error {
    Error::io(format!("cannot read {name}: {cause}"))
}

impl Text {
    pub fn of_path(path: &Path) -> io::Result<Text> {
        match path.metadata()?.is_file() {
            true => Ok(Text::File(path.to_owned())),
            false => Text::of_pipe(File::open(path)?),
        }
    }

    pub fn of_pipe(pipe: impl Read) -> io::Result<Text> {
        let (mut pipe, mut start) = (pipe.take(LARGEST_PIPE_MEBIBYTES << 20), Vec::new());
        if (pipe.by_ref().take(PIPE_IN_MEMORY).read_to_end(&mut start)? as u64) < PIPE_IN_MEMORY {
            return Ok(Text::ShortPipe(start.into()));
        }
        let mut kept = tempfile::tempfile()?;
        kept.write_all(&start)?;
        io::copy(&mut pipe, &mut kept)?;
        if pipe.limit() == 0 {
            let message =
                format!("it exceeds the limit of {LARGEST_PIPE_MEBIBYTES} MiB for a pipe");
            return Err(io::Error::other(message));
        }
        Ok(Text::LongPipe(kept))
    }

    /// From the start, and in UTF-8 if there is a byte-order mark. An earlier reader must be done.
    pub fn reader(&self) -> io::Result<impl Read + Send + use<>> {
        let bytes: Box<dyn Read + Send> = match self {
            Text::File(path) => Box::new(File::open(path)?),
            Text::ShortPipe(bytes) => Box::new(Cursor::new(bytes.clone())),
            Text::LongPipe(file) => {
                let mut file = file.try_clone()?;
                file.rewind()?;
                Box::new(file)
            }
        };
        Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
    }

    pub fn first_bytes(&self, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader()?.take(most).read_to_end(&mut bytes).map(|_| bytes)
    }

    pub fn whole(&self) -> io::Result<String> {
        let largest = LARGEST_WHOLE_MEBIBYTES << 20;
        let bytes = self.first_bytes(largest)?;
        if bytes.len() as u64 == largest {
            let message = format!(
                "it exceeds the limit of {LARGEST_WHOLE_MEBIBYTES} MiB; JSON Lines have none"
            );
            return Err(io::Error::other(message));
        }
        String::from_utf8(bytes).map_err(|fault| {
            let before = &fault.as_bytes()[..fault.utf8_error().valid_up_to()];
            let line = memchr::memchr_iter(b'\n', before).count() + 1;
            io::Error::other(format!("line {line} is not UTF-8"))
        })
    }
}
