//! Compiling a program.

use std::path::PathBuf;
use std::sync::Arc;

use jitsonnet_syntax::SourceFile;

use super::{Error, Evaluation};
use crate::importer::Importer;
use crate::workspace::{Configuration, Rooted, Workspace};

/// The settings for making a [`Program`].
#[derive(Clone, Default)]
pub struct Compiler {
    configuration: Configuration,
}

impl Compiler {
    /// Reads imports from the file system, with no search path and no cache on disk.
    pub fn new() -> Compiler {
        Compiler::default()
    }

    /// Adds a folder to look for imports in. As with `-J`, the last one added is tried first.
    #[must_use]
    pub fn search_path(mut self, folder: impl Into<PathBuf>) -> Compiler {
        self.configuration.search_paths.insert(0, folder.into());
        self
    }

    /// Reads every file through `importer`, and ignores the search paths.
    #[must_use]
    pub fn importer(mut self, importer: impl Importer + 'static) -> Compiler {
        self.configuration.importer = Some(Arc::new(importer));
        self
    }

    /// For testing the compiler against itself.
    #[doc(hidden)]
    #[must_use]
    pub fn optimise(mut self, optimise: bool) -> Compiler {
        self.configuration.unoptimised = !optimise;
        self
    }

    /// For fuzzing the cache. Entries are complete only after [`Program::flush_cache`].
    #[doc(hidden)]
    #[must_use]
    pub fn cache(mut self, folder: impl Into<PathBuf>) -> Compiler {
        self.configuration.cache = Some(crate::cache::Settings::at(folder.into()));
        self
    }

    /// Compiles the file at `path`.
    pub fn file(&self, path: &str) -> Result<Program, Error> {
        Ok(self.open(|workspace| workspace.open(path))?)
    }

    /// Compiles `code` as if it were the file `name`, which need not exist.
    pub fn snippet(&self, name: &str, code: &str) -> Result<Program, Error> {
        Ok(self
            .open(|workspace| Ok(workspace.add(SourceFile::new(name.to_owned(), code.into()))))?)
    }

    fn open(
        &self,
        entry: impl FnOnce(&Workspace) -> Result<usize, jitsonnet_runtime::Error>,
    ) -> Result<Program, jitsonnet_runtime::Error> {
        Rooted::open(self.configuration.clone(), entry).map(Program)
    }
}

/// A compiled program, which any number of threads can evaluate at once.
///
/// An import is read and compiled when an evaluation first needs it, and is then kept: to see later
/// changes to the files, compile again.
pub struct Program(Rooted);

impl Program {
    /// Starts an evaluation, which shares nothing but code with any other.
    pub fn evaluation(&self) -> Evaluation<'_> {
        Evaluation::new(&self.0)
    }

    /// For fuzzing the cache.
    #[doc(hidden)]
    pub fn flush_cache(&self) {
        self.0.workspace.finish();
    }
}
