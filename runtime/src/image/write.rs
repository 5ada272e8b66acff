//! Packing files into an image.

use std::path::PathBuf;

use bytemuck::Pod;

use super::Original;
use super::format::{self, File, Header, Import, Part};
use crate::error::{Error, SourceText};
use crate::eval::{Builtin, Source};
use crate::json::Extent;

pub enum PackedCode<'a> {
    /// The file is only read by `importstr` or `importbin`.
    None,
    /// The data follows `slots` words for the slots, and `root` is an offset in it.
    Module {
        slots: usize,
        data: &'a [u8],
        root: usize,
    },
    Json(&'a [Extent]),
    Invalid(&'a Error),
}

pub struct PackedFile<'a> {
    /// The text is empty unless the file is imported as code.
    pub source: Source<'a>,
    pub original: Original<'a>,
    pub code: PackedCode<'a>,
    /// Each path once and in order, with the position of its file.
    pub imports: &'a [(String, Result<usize, Error>)],
}

pub struct Packing<'a> {
    /// The entry file first.
    pub files: Vec<PackedFile<'a>>,
    pub builtins: &'a [&'a Builtin],
    pub library: &'a [u32],
    pub has_custom_std: bool,
    pub search_paths: &'a [PathBuf],
    pub parameters: String,
    /// Whether the errors that the image holds may show a line of source.
    pub has_excerpts: bool,
}

struct Output {
    bytes: Vec<u8>,
    has_excerpts: bool,
}

impl Output {
    fn append<T: Pod>(&mut self, items: &[T]) -> Part {
        let (start, bytes) = (self.bytes.len().next_multiple_of(8), bytemuck::cast_slice(items));
        self.bytes.resize(start, 0);
        self.bytes.extend_from_slice(bytes);
        Part { start: start as u32, length: bytes.len() as u32 }
    }

    fn error(&mut self, error: &Error) -> Part {
        let error = if self.has_excerpts { error } else { &error.clone().without_excerpts() };
        self.append(&postcard::to_allocvec(error).expect("an error is plain data"))
    }

    fn code(&mut self, file: &PackedFile) -> File {
        let (kind, root, code) = match file.code {
            PackedCode::None if matches!(file.original, Original::Bytes(all) if all.is_ascii()) => {
                (format::ASCII_DATA, 0, self.append::<u8>(&[]))
            }
            PackedCode::None => (format::DATA, 0, self.append::<u8>(&[])),
            PackedCode::Json(extents) => (format::JSON, 0, self.append(extents)),
            PackedCode::Invalid(error) => (format::INVALID, 0, self.error(error)),
            PackedCode::Module { slots, data, root } => {
                let (slots, data) = (self.append(&vec![0u64; slots]), self.append(data));
                (
                    format::MODULE,
                    data.start + root as u32,
                    Part { length: slots.length + data.length, ..slots },
                )
            }
        };
        File { kind, root, code, ..File::default() }
    }

    fn names(&mut self, file: &PackedFile, record: &mut File) {
        let imports = file.imports.iter().map(|(path, found)| Import {
            path: self.append(path.as_bytes()),
            file: *found.as_ref().unwrap_or(&0) as u32,
            error: found.as_ref().err().map_or(Part::default(), |error| self.error(error)),
        });
        let imports: Vec<Import> = imports.collect();
        record.imports = self.append(&imports);
        record.name = self.append(file.source.name.as_bytes());
        record.path = self.append(file.source.path.as_bytes());
    }

    fn contents(&mut self, file: &PackedFile, record: &mut File) {
        let mut bytes: &[u8] = &[];
        match file.original {
            Original::Bytes(all) => (bytes, record.bytes) = (all, self.append(all)),
            Original::Digest(digest) => record.digest = self.append(digest),
        }
        match file.source.text {
            SourceText::LineStarts(starts) => record.line_starts = self.append(starts),
            SourceText::Whole(text) => {
                record.text = match bytes.strip_suffix(text) {
                    Some(mark) => Part {
                        start: record.bytes.start + mark.len() as u32,
                        length: text.len() as u32,
                    },
                    None => self.append(text),
                }
            }
        }
    }
}

/// The image, and the offset in it of each file's slots, which the linker must fill.
pub fn pack(packing: &Packing) -> Result<(Vec<u8>, Vec<usize>), Error> {
    let mut out =
        Output { bytes: vec![0; size_of::<Header>()], has_excerpts: packing.has_excerpts };
    // Like goes with like, so that a run touches few pages.
    let mut records: Vec<File> = packing.files.iter().map(|file| out.code(file)).collect();
    packing.files.iter().zip(&mut records).for_each(|(file, record)| out.contents(file, record));
    packing.files.iter().zip(&mut records).for_each(|(file, record)| out.names(file, record));
    let search_paths: String =
        packing.search_paths.iter().map(|path| format!("{}\0", path.display())).collect();
    let header = Header {
        magic: format::MAGIC,
        fingerprint: format::fingerprint(packing.builtins),
        has_custom_std: packing.has_custom_std.into(),
        files: out.append(&records),
        library: out.append(packing.library),
        search_paths: out.append(search_paths.as_bytes()),
        parameters: out.append(packing.parameters.as_bytes()),
        length: u32::try_from(out.bytes.len())
            .map_err(|_| Error::io("a built program may hold at most 4 GiB"))?,
    };
    out.bytes[..size_of::<Header>()].copy_from_slice(bytemuck::bytes_of(&header));
    Ok((out.bytes, records.iter().map(|record| record.code.start as usize).collect()))
}
