//! JSON Lines, which are read a piece at a time and never held whole.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use jitsonnet_runtime::{Error, Place, Position};

use super::source::Source;
use super::text::{Text, cannot_read};

/// Enough work for one thread to take at a time.
const PIECE_BYTES: u64 = 64 << 10;
const LONGEST_LINE_MEBIBYTES: u64 = 256;

pub struct Lines {
    pub(super) name: Arc<str>,
    pub(super) text: Text,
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
    pub fn pieces(&self) -> impl Iterator<Item = Result<Piece, Error>> + Send + use<> {
        let (name, is_named) = (self.name.clone(), self.is_named);
        let (mut state, mut next_line) = (Some(self.text.reader().map(BufReader::new)), 1u32);
        std::iter::from_fn(move || {
            let read = state.take()?.and_then(|mut reader| Ok((next_piece(&mut reader)?, reader)));
            let (bytes, reader) = match read {
                Ok(read) => Some(read).filter(|(bytes, _)| !bytes.is_empty())?,
                Err(cause) => return Some(Err(cannot_read(&name, cause))),
            };
            let (first_line, lines) = (next_line, memchr::memchr_iter(b'\n', &bytes).count());
            (state, next_line) = (Some(Ok(reader)), next_line.saturating_add(lines as u32));
            Some(Ok(Piece { name: name.clone(), bytes, first_line, is_named }))
        })
    }
}

fn next_piece(reader: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let (mut bytes, longest) =
        (Vec::with_capacity(PIECE_BYTES as usize * 5 / 4), LONGEST_LINE_MEBIBYTES << 20);
    reader.take(PIECE_BYTES).read_to_end(&mut bytes)?;
    if reader.take(longest).read_until(b'\n', &mut bytes)? as u64 == longest {
        let message = format!("a line is longer than the limit of {LONGEST_LINE_MEBIBYTES} MiB");
        return Err(io::Error::other(message));
    }
    Ok(bytes)
}

impl Piece {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// One for each line that is not blank, and that `is_wanted`.
    pub fn sources(
        &self,
        is_wanted: impl Fn(&[u8]) -> bool,
    ) -> impl Iterator<Item = Result<Source<'_>, Error>> {
        let ends = memchr::memchr_iter(b'\n', &self.bytes).chain([self.bytes.len()]);
        let mut start = 0;
        let lines = ends.map(move |end| &self.bytes[std::mem::replace(&mut start, end + 1)..end]);
        let lines = lines
            .zip(0..)
            .filter(move |(line, _)| !line.trim_ascii().is_empty() && is_wanted(line));
        lines.map(|(line, index)| {
            let start = Position { line: self.first_line.saturating_add(index), column: 1 };
            let text = str::from_utf8(line).map_err(|fault| {
                let at = Position { column: fault.valid_up_to() as u32 + 1, ..start };
                Error::in_source(
                    "this is not UTF-8".into(),
                    Place::bare(self.name.clone(), at, at),
                    None,
                )
            })?;
            Source::of_json_value(&self.name, text.into(), start, self.is_named)
        })
    }
}
