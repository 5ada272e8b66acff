//! Serving an evaluation from an image, and from a fallback for code that is given at run time.
#![allow(unsafe_code)]

use std::path::PathBuf;

use jitsonnet_runtime::abi::{CodeSlot, Module};
use jitsonnet_runtime::json::Document;
use jitsonnet_runtime::{Content, Error, ImportKind, Loader, Source};

use super::format::{self, File, Image, Part};
use crate::api::Code;

/// Loads what `--ext-code` and its like ask for.
pub trait Fallback: Sync {
    /// Calls `run` once, with a loader that lives for one evaluation.
    fn with_loader(&self, run: &mut dyn FnMut(&dyn Loader));

    fn inputs(&self) -> Vec<PathBuf>;

    /// What `--timings` prints about loading.
    fn timings(&self, outcome: &crate::cli::Outcome) -> String;
}

pub(super) struct Built<'a, F> {
    pub image: Image,
    pub fallback: &'a F,
    pub search_paths: &'a [PathBuf],
    /// The folder that the sources' paths start from.
    pub source_folder: PathBuf,
}

impl<F: Fallback> Code for Built<'_, F> {
    fn load(&self, run: &mut dyn FnMut(&dyn Loader, Content)) {
        let entry = self
            .image
            .content(&self.image.files()[0])
            .expect("an invalid entry file fails the build");
        self.fallback
            .with_loader(&mut |fallback| run(&ImageLoader { image: self.image, fallback }, entry));
    }

    /// The embedded files count too, since `--prune` may be run where they still are.
    fn inputs(&self) -> Vec<PathBuf> {
        let paths = self.image.files().iter().map(|file| self.image.string(file.path));
        let embedded =
            paths.filter(|path| !path.is_empty()).map(|path| self.source_folder.join(path));
        embedded.chain(self.fallback.inputs()).chain(std::env::current_exe()).collect()
    }

    fn search_paths(&self) -> Vec<PathBuf> {
        let embedded =
            self.image.search_paths().into_iter().map(|path| self.source_folder.join(path));
        embedded.chain(self.search_paths.iter().cloned()).collect()
    }
}

impl Image {
    fn error(&self, part: Part) -> Error {
        postcard::from_bytes(self.part(part)).expect("the bytes are an encoded error")
    }

    fn content(&self, file: &File) -> Result<Content<'static>, Error> {
        match file.kind {
            format::MODULE => {
                let root = self.bytes.as_ptr() as usize + file.root as usize;
                // SAFETY: the compiler wrote the module there, and its fingerprint is this runtime's.
                Ok(Content::Module(unsafe { Module::at(root) }))
            }
            format::JSON => {
                // SAFETY: the text was a `str` when it was packed. Checking again would read it all.
                let text = unsafe { std::str::from_utf8_unchecked(self.part(file.text)) };
                Ok(Content::Json(Document { text, extents: self.part(file.code) }))
            }
            _ => Err(self.error(file.code)),
        }
    }

    fn file_at(&self, address: usize) -> Option<&'static File> {
        let offset = address
            .checked_sub(self.bytes.as_ptr() as usize)
            .filter(|&offset| offset < self.bytes.len())?;
        let after = self.files().partition_point(|file| file.code.start as usize <= offset);
        self.files().get(after.checked_sub(1)?)
    }
}

struct ImageLoader<'a> {
    image: Image,
    fallback: &'a dyn Loader,
}

impl Loader for ImageLoader<'_> {
    fn import(
        &self,
        from: Option<usize>,
        path: &str,
        kind: ImportKind,
    ) -> Result<Content<'_>, Error> {
        let image = &self.image;
        let Some(importer) = from.and_then(|from| image.file_at(from)) else {
            return self.fallback.import(from, path, kind);
        };
        let imports = image.imports(importer);
        let found =
            imports.binary_search_by_key(&path.as_bytes(), |import| image.part(import.path));
        let import = imports[found.expect("the build resolved every import")];
        if import.error.length != 0 {
            return Err(image.error(import.error));
        }
        let file = &image.files()[import.file as usize];
        if kind == ImportKind::Code {
            image.content(file)
        } else {
            Ok(Content::Bytes(image.part(file.bytes)))
        }
    }

    fn snippet(&self, name: &str, code: &str) -> Result<Content<'_>, Error> {
        self.fallback.snippet(name, code)
    }

    fn library(&self) -> Result<Vec<Content<'_>>, Error> {
        let image = &self.image;
        match image.part::<u32>(image.header.library) {
            [] => self.fallback.library(),
            files => {
                files.iter().map(|&file| image.content(&image.files()[file as usize])).collect()
            }
        }
    }

    fn source(&self, address: usize) -> Option<Source<'_>> {
        let image = &self.image;
        let Some(file) = image.file_at(address) else { return self.fallback.source(address) };
        let is_this = |&position: &u32| std::ptr::eq(file, &image.files()[position as usize]);
        Some(Source {
            name: image.string(file.name),
            path: image.string(file.path),
            text: image.part(file.text),
            is_library: image.part::<u32>(image.header.library).iter().any(is_this),
        })
    }

    fn compile(&self, slot: &CodeSlot) -> Result<(), Error> {
        self.fallback.compile(slot)
    }
}
