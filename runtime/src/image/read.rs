//! Reading an image.
#![allow(unsafe_code)]

use std::path::PathBuf;

use bytemuck::Pod;

use super::format::{self, File, Header, Import, MAGIC, Part, fingerprint};
use crate::abi::LoadedModule;
use crate::error::{Error, SourceText};
use crate::eval::{Builtin, Content, Source};
use crate::json::Document;
use crate::platform;

#[derive(Clone, Copy)]
pub struct Image {
    bytes: &'static [u8],
    header: &'static Header,
}

impl Image {
    /// `None` if the image was made for another runtime or other `builtins`.
    ///
    /// # Safety
    /// `start` must be that of an image that some build of the compiler wrote and linked, and the
    /// image must stay mapped.
    pub unsafe fn at(start: *const u8, builtins: &[&Builtin]) -> Option<Image> {
        // SAFETY: every version's image starts with a header, whose first two fields never move.
        let header = unsafe { &*start.cast::<Header>() };
        (header.fingerprint == fingerprint(builtins)).then(|| {
            // SAFETY: the header is of this version, and so gives the image's length.
            let bytes = unsafe { std::slice::from_raw_parts(start, header.length as usize) };
            Image { bytes, header }
        })
    }

    /// The image that `jitsonnet build` attached to this executable, if it did. The machine code
    /// follows the image from the next page on.
    ///
    /// The whole segment is mapped from the file as code, and the image then gives up that right. A
    /// process that may not make code can do this, where it could not do the reverse.
    pub fn attached(builtins: &[&Builtin]) -> Option<Result<Image, Error>> {
        let segment = platform::last_segment().filter(|segment| segment.starts_with(&MAGIC))?;
        // SAFETY: the segment is the one that the build added, to a copy of this very compiler.
        let image = unsafe { Image::at(segment.as_ptr(), builtins) }?;
        let protected = platform::forbid_execution(image.bytes)
            .map_err(|cause| Error::io(format!("cannot protect the program's data: {cause}")));
        Some(protected.map(|()| image))
    }

    fn part<T: Pod>(self, part: Part) -> &'static [T] {
        bytemuck::cast_slice(&self.bytes[part.start as usize..][..part.length as usize])
    }

    fn string(self, part: Part) -> &'static str {
        std::str::from_utf8(self.part(part)).expect("names are UTF-8")
    }

    fn error(self, part: Part) -> Error {
        postcard::from_bytes(self.part(part)).expect("the bytes are an encoded error")
    }

    fn records(self) -> &'static [File] {
        self.part(self.header.files)
    }

    fn file(self, position: u32) -> EmbeddedFile {
        EmbeddedFile { image: self, position, record: &self.records()[position as usize] }
    }

    pub fn entry_file(self) -> EmbeddedFile {
        self.file(0)
    }

    pub fn files(self) -> impl Iterator<Item = EmbeddedFile> {
        (0..self.records().len() as u32).map(move |position| self.file(position))
    }

    /// The files that make `std`. There are none if no compiled code needs them.
    pub fn library(self) -> impl ExactSizeIterator<Item = EmbeddedFile> {
        self.part(self.header.library).iter().map(move |&position| self.file(position))
    }

    /// The file whose compiled data holds `address`.
    pub fn file_at(self, address: usize) -> Option<EmbeddedFile> {
        let offset = address
            .checked_sub(self.bytes.as_ptr() as usize)
            .filter(|&offset| offset < self.bytes.len())?;
        let after = self.records().partition_point(|file| file.code.start as usize <= offset);
        Some(self.file(after.checked_sub(1)? as u32))
    }

    pub fn search_paths(self) -> Vec<PathBuf> {
        self.string(self.header.search_paths).split_terminator('\0').map(Into::into).collect()
    }

    pub fn has_custom_std(self) -> bool {
        self.header.has_custom_std != 0
    }

    /// The top-level parameters, as `--help` shows them.
    pub fn parameters(self) -> &'static str {
        self.string(self.header.parameters)
    }
}

/// What an image knows of a file as it was on disk.
#[derive(Clone, Copy)]
pub enum Original<'a> {
    Bytes(&'a [u8]),
    /// The program cannot read the bytes, and they were left out.
    Digest(&'a [u8]),
}

/// One file of an image.
#[derive(Clone, Copy)]
pub struct EmbeddedFile {
    image: Image,
    position: u32,
    record: &'static File,
}

impl EmbeddedFile {
    /// Empty for code that is not in a file.
    pub fn path(self) -> &'static str {
        self.image.string(self.record.path)
    }

    /// The file as `importbin` gives it.
    pub fn bytes(self) -> &'static [u8] {
        self.image.part(self.record.bytes)
    }

    pub fn original(self) -> Original<'static> {
        match self.image.part(self.record.digest) {
            [] => Original::Bytes(self.bytes()),
            digest => Original::Digest(digest),
        }
    }

    pub fn source(self) -> Source<'static> {
        Source {
            name: self.image.string(self.record.name),
            path: self.path(),
            text: match self.image.part(self.record.line_starts) {
                [] => SourceText::Whole(self.image.part(self.record.text)),
                starts => SourceText::LineStarts(starts),
            },
            is_library: self.image.library().any(|file| file.position == self.position),
        }
    }

    /// The file as `importstr` gives it.
    pub fn text(self) -> Content<'static> {
        match self.record.kind {
            format::ASCII_DATA => {
                // SAFETY: the bytes were ASCII when they were packed.
                Content::Ascii(unsafe { std::str::from_utf8_unchecked(self.bytes()) })
            }
            _ => Content::Bytes(self.bytes()),
        }
    }

    /// The file as `import` gives it.
    pub fn code(self) -> Result<Content<'static>, Error> {
        let EmbeddedFile { image, record, .. } = self;
        match record.kind {
            format::MODULE => {
                let root = image.bytes.as_ptr() as usize + record.root as usize;
                // SAFETY: the compiler wrote the module there, and its fingerprint is this runtime's.
                Ok(Content::Module(unsafe { LoadedModule::at(root) }))
            }
            format::JSON => {
                // SAFETY: the text was a `str` when it was packed. Checking again would read it all.
                let text = unsafe { std::str::from_utf8_unchecked(image.part(record.text)) };
                Ok(Content::Json(Document { text, extents: image.part(record.code) }))
            }
            _ => Err(image.error(record.code)),
        }
    }

    fn target(self, import: &Import) -> Result<EmbeddedFile, Error> {
        match import.error.length {
            0 => Ok(self.image.file(import.file)),
            _ => Err(self.image.error(import.error)),
        }
    }

    /// Each path that the file imports, with what the build found for it.
    pub fn imports(self) -> impl Iterator<Item = (&'static str, Result<EmbeddedFile, Error>)> {
        let imports: &[Import] = self.image.part(self.record.imports);
        imports.iter().map(move |import| (self.image.string(import.path), self.target(import)))
    }

    /// What the build found for one of those paths.
    pub fn import(self, path: &str) -> Result<EmbeddedFile, Error> {
        let imports: &[Import] = self.image.part(self.record.imports);
        let found =
            imports.binary_search_by_key(&path.as_bytes(), |import| self.image.part(import.path));
        self.target(&imports[found.expect("the build resolved every import")])
    }
}
