//! JSON Lines, which are read a piece at a time and never held whole.

use std::io::{self, BufRead, BufReader, Read, Seek};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use jitsonnet_runtime::{Error, Place, Position};

use super::source::Source;

/// Enough work for one thread to take at a time.
const PIECE_BYTES: u64 = 64 << 10;
const LONGEST_LINE_MEBIBYTES: u64 = 256;

pub trait Stream: Read + Seek + Send {}
impl<T: Read + Seek + Send> Stream for T {}

/// The text of `stream`, from its start, in UTF-8 if it has a byte-order mark.
pub(super) fn text_of(stream: &mut dyn Stream) -> io::Result<impl Read + Send> {
    stream.rewind()?;
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream))
}

pub(super) fn cannot_read(name: &str, cause: io::Error) -> Error {
    Error::io(format!("cannot read {name}: {cause}"))
}

pub struct Lines {
    pub(super) name: Arc<str>,
    pub(super) stream: Box<dyn Stream>,
    /// Each line must be an object, as it need not in a file that a search has found.
    pub(super) is_named: bool,
}

/// Some whole lines.
pub struct Piece {
    name: Arc<str>,
    bytes: Vec<u8>,
    first_line: u32,
    is_named: bool,
}

impl Lines {
    /// From the first line. Nothing follows an error.
    pub fn pieces(&mut self) -> Result<impl Iterator<Item = Result<Piece, Error>>, Error> {
        let (name, is_named) = (self.name.clone(), self.is_named);
        let text = text_of(&mut *self.stream).map_err(|cause| cannot_read(&name, cause))?;
        let (mut reader, mut next_line) = (Some(BufReader::new(text)), 1u32);
        Ok(std::iter::from_fn(move || {
            let bytes = match next_piece(reader.as_mut()?) {
                Ok(bytes) => Some(bytes).filter(|bytes| !bytes.is_empty())?,
                Err(cause) => {
                    reader = None;
                    return Some(Err(cannot_read(&name, cause)));
                }
            };
            let first_line = next_line;
            next_line = next_line.saturating_add(memchr::memchr_iter(b'\n', &bytes).count() as u32);
            Some(Ok(Piece { name: name.clone(), bytes, first_line, is_named }))
        }))
    }
}

fn next_piece(reader: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let (mut bytes, longest) = (Vec::with_capacity(PIECE_BYTES as usize * 5 / 4), LONGEST_LINE_MEBIBYTES << 20);
    reader.take(PIECE_BYTES).read_to_end(&mut bytes)?;
    if reader.take(longest).read_until(b'\n', &mut bytes)? as u64 == longest {
        let message = format!("a line is longer than the limit of {LONGEST_LINE_MEBIBYTES} MiB");
        return Err(io::Error::other(message));
    }
    Ok(bytes)
}

impl Piece {
    pub fn mentions(&self, word: &str) -> bool {
        memchr::memmem::find(&self.bytes, word.as_bytes()).is_some()
    }

    /// One for each line that is not blank, and that `is_wanted`.
    pub fn sources(&self, is_wanted: impl Fn(&[u8]) -> bool) -> impl Iterator<Item = Result<Source<'_>, Error>> {
        let ends = memchr::memchr_iter(b'\n', &self.bytes).chain([self.bytes.len()]);
        let mut start = 0;
        let lines = ends.map(move |end| &self.bytes[std::mem::replace(&mut start, end + 1)..end]);
        let lines = lines.zip(0..).filter(move |(line, _)| !line.trim_ascii().is_empty() && is_wanted(line));
        lines.map(|(line, index)| {
            let start = Position { line: self.first_line.saturating_add(index), column: 1 };
            let text = str::from_utf8(line).map_err(|fault| {
                let at = Position { column: fault.valid_up_to() as u32 + 1, ..start };
                Error::in_source("this is not UTF-8".into(), Place::bare(self.name.clone(), at, at), None)
            })?;
            Source::of_json_value(&self.name, text.into(), start, self.is_named)
        })
    }
}
