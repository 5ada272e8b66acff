//! The Rust API for compiling. It is a compatibility promise, and so is kept small.

use std::path::PathBuf;
use std::sync::Arc;

use jitsonnet_launcher::source::SourceFile;

use crate::program::{Configuration, Rooted, Workspace};
use crate::{Error, Evaluation};

/// Supplies imported files in place of the file system.
///
/// ```
/// use jitsonnet::{Compiler, Imported, Importer};
///
/// struct Bundle;
///
/// impl Importer for Bundle {
///     fn import(&self, _from: &str, path: &str) -> Result<Imported, String> {
///         match path {
///             "ports.libsonnet" => Ok(Imported::new(path, "{ http: 8000 + 80 }")),
///             _ => Err("it is not in the bundle".to_owned()),
///         }
///     }
/// }
///
/// let program = Compiler::new().importer(Bundle).snippet("main", "(import 'ports.libsonnet').http")?;
/// assert_eq!(program.evaluation().to_json()?, "8080\n");
/// # Ok::<(), jitsonnet::Error>(())
/// ```
pub trait Importer: Send + Sync {
    /// Finds `path` for the file whose own path is `from`. That is empty for a variable,
    /// and the file given to [`Compiler::file`]. A program keeps each answer that it gets.
    fn import(&self, from: &str, path: &str) -> Result<Imported, String>;
}

/// A file that an [`Importer`] found.
pub struct Imported {
    pub(crate) path: String,
    pub(crate) contents: Vec<u8>,
}

impl Imported {
    /// `path` identifies the file: it appears in errors and `std.thisFile`, and is the `from` of the
    /// file's own imports.
    pub fn new(path: impl Into<String>, contents: impl Into<Vec<u8>>) -> Imported {
        Imported { path: path.into(), contents: contents.into() }
    }
}

/// The settings for making a [`Program`].
#[derive(Clone, Default)]
pub struct Compiler {
    pub(crate) configuration: Configuration,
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
        self.configuration.cache_root = Some(folder.into());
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

    pub(crate) fn open(
        &self,
        entry: impl FnOnce(&Workspace) -> Result<usize, jitsonnet_runtime::Error>,
    ) -> Result<Program, jitsonnet_runtime::Error> {
        let workspace = Workspace::new(self.configuration.clone());
        let entry = entry(&workspace)?;
        Rooted::new(workspace, entry).map(Program)
    }
}

/// A compiled program, which any number of threads can evaluate at once.
///
/// An import is read and compiled when an evaluation first needs it, and is then kept: to see later
/// changes to the files, compile again.
pub struct Program(pub(crate) Rooted);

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
