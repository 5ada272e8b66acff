//! Serving an evaluation from an image, and from a fallback for code that is given at run time.

use std::path::{Path, PathBuf};

use jitsonnet_runtime::abi::CodeSlot;
use jitsonnet_runtime::image::{EmbeddedFile, Image};
use jitsonnet_runtime::{Content, Error, ImportKind, Loader, Source};

use super::own_file::own_paths;
use crate::execute::Outcome;
use crate::program::Runnable;

/// Loads what `--ext-code` and its like ask for.
pub trait Fallback: Sync {
    const HAS_COMPILER: bool;

    /// Calls `run` once, with a loader that lives for one evaluation.
    fn with_loader(&self, run: &mut dyn FnMut(&dyn Loader));

    fn inputs(&self, variable_code: &[String]) -> Vec<PathBuf>;

    /// What `--timings` prints about loading.
    fn timings(&self, outcome: &Outcome) -> String;
}

pub(super) struct Built<'a, F> {
    pub image: Image,
    pub fallback: &'a F,
    pub search_paths: &'a [PathBuf],
    /// The folders that the sources' paths may start from.
    pub source_folders: Vec<PathBuf>,
}

impl<F> Built<'_, F> {
    fn on_disk(&self, embedded: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
        self.source_folders.iter().map(move |folder| folder.join(&embedded))
    }
}

impl<F: Fallback> Runnable for Built<'_, F> {
    fn load(&self, run: &mut dyn FnMut(&dyn Loader, Content)) {
        let entry = self.image.entry_file().code().expect("an invalid entry file fails the build");
        self.fallback
            .with_loader(&mut |fallback| run(&ImageLoader { image: self.image, fallback }, entry));
    }

    /// The embedded files count too, since `--prune` may be run where they still are.
    fn inputs(&self, variable_code: &[String]) -> Vec<PathBuf> {
        let paths = self.image.files().map(EmbeddedFile::path);
        let embedded = paths.filter(|path| !path.is_empty()).flat_map(|path| self.on_disk(path));
        let own = own_paths().filter_map(|path| path.canonicalize().ok());
        embedded.chain(self.fallback.inputs(variable_code)).chain(own).collect()
    }

    fn search_paths(&self) -> Vec<PathBuf> {
        let embedded = self.image.search_paths().into_iter().flat_map(|path| self.on_disk(path));
        embedded.chain(self.search_paths.iter().cloned()).collect()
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
        let Some(importer) = from.and_then(|from| self.image.file_at(from)) else {
            return self.fallback.import(from, path, kind);
        };
        let file = importer.import(path)?;
        match kind {
            ImportKind::Code => file.code(),
            ImportKind::Text => Ok(file.text()),
            ImportKind::Bytes => Ok(Content::Bytes(file.bytes())),
        }
    }

    fn snippet(&self, name: &str, code: &str) -> Result<Content<'_>, Error> {
        self.fallback.snippet(name, code)
    }

    fn library(&self) -> Result<Vec<Content<'_>>, Error> {
        match self.image.library() {
            files if files.len() == 0 => self.fallback.library(),
            files => files.map(EmbeddedFile::code).collect(),
        }
    }

    fn source(&self, address: usize) -> Option<Source<'_>> {
        self.image
            .file_at(address)
            .map(EmbeddedFile::source)
            .or_else(|| self.fallback.source(address))
    }

    fn compile(&self, slot: &CodeSlot) {
        self.fallback.compile(slot);
    }
}
