//! One job that every contender is given.

use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Case {
    pub name: String,
    /// Where the commands run.
    pub folder: PathBuf,
    /// A file name, or code when `inline` is set.
    pub source: String,
    pub inline: bool,
    /// Whether it is a Tanka project, which has no one source.
    pub is_repository: bool,
    pub library_paths: Vec<String>,
    /// Flags for evaluation, which `build` does not get.
    pub flags: Vec<String>,
    /// The top-level argument `n`.
    pub size: Option<u64>,
    /// Whether the job is linear in `n`, so that it is also run at ten times the size.
    pub scales: bool,
    /// A standard library for `jitsonnet run` to use in place of its own.
    pub std: Option<PathBuf>,
    /// A file with go-jsonnet's output. Without one, go-jsonnet is asked.
    pub expected: Option<PathBuf>,
}

impl Case {
    pub fn new(name: &str, folder: &Path, source: &str) -> Self {
        Self { name: name.into(), folder: folder.into(), source: source.into(), ..Self::default() }
    }

    pub fn library_arguments(&self) -> impl Iterator<Item = &str> {
        self.library_paths.iter().flat_map(|path| ["-J", path])
    }

    pub fn source_arguments(&self) -> impl Iterator<Item = &str> {
        self.library_arguments().chain(self.inline.then_some("-e")).chain([self.source.as_str()])
    }

    pub fn evaluation_arguments(&self, scale: u64) -> Vec<String> {
        let mut arguments = self.flags.clone();
        if let Some(size) = self.size {
            arguments.extend(["--tla-code".into(), format!("n={}", size * scale)]);
        }
        arguments
    }
}
