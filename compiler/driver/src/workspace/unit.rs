//! A file, and what it compiles to.

use std::sync::{Arc, OnceLock};

use jitsonnet_compiler::Module;
use jitsonnet_compiler::Options;
use jitsonnet_compiler::timings::{Count, Stage};
use jitsonnet_runtime::json::{Document, Extent, Rules, validate};
use jitsonnet_runtime::{Content, Error, ImportKind};
use jitsonnet_syntax::SourceFile;

use super::Workspace;
use crate::cache;

pub enum Compiled {
    Module(Arc<Module>),
    /// Plain JSON never becomes code. The runtime reads the parts that are asked for.
    Json(Vec<Extent>),
}

pub struct Unit {
    pub source: SourceFile,
    pub is_library: bool,
    compiled: OnceLock<Result<Compiled, Error>>,
}

impl Unit {
    pub fn new(source: SourceFile, is_library: bool) -> Unit {
        Unit { source, is_library, compiled: OnceLock::new() }
    }

    /// `None` until the file is compiled.
    pub fn result(&self) -> Option<&Result<Compiled, Error>> {
        self.compiled.get()
    }

    pub fn module(&self) -> Option<&Module> {
        match self.result()? {
            Ok(Compiled::Module(module)) => Some(module),
            _ => None,
        }
    }

    /// Empty until the file is compiled.
    pub fn imports(&self) -> Vec<(ImportKind, &str)> {
        self.module().map(|module| module.summary().imports).unwrap_or_default()
    }

    pub fn compile(&self, workspace: &Workspace) -> Result<Content<'_>, Error> {
        match self.compiled.get_or_init(|| self.compile_now(workspace)) {
            Ok(Compiled::Module(module)) => Ok(Content::Module(module.loaded())),
            Ok(Compiled::Json(extents)) => {
                Ok(Content::Json(Document { text: self.source.text(), extents }))
            }
            Err(error) => Err(error.clone()),
        }
    }

    fn compile_now(&self, workspace: &Workspace) -> Result<Compiled, Error> {
        let (text, timings) = (self.source.text(), &workspace.timings);
        let options = Options { is_library: self.is_library, ..workspace.options() };
        if options.optimise
            && let Ok(extents) = timings.time(Stage::Parse, || validate(text, Rules::Import))
        {
            return Ok(Compiled::Json(extents));
        }
        // Code from the command line is short, differs each time, and may hold secrets.
        let cache =
            workspace.cache.as_ref().filter(|_| self.is_library || !self.source.path.is_empty());
        let entry = cache.map(|cache| {
            timings.time(Stage::Read, || {
                let name = cache::module_name(text, options);
                (cache, cache.module(&name), name)
            })
        });
        if let Some((_, Some(module), _)) = entry {
            timings.count(Count::FilesCached);
            return Ok(Compiled::Module(Arc::new(module)));
        }
        let module = Arc::new(jitsonnet_compiler::compile(&self.source, options, timings)?);
        timings.count(Count::FilesCompiled);
        if let Some((cache, _, name)) = entry {
            cache.store_module(name, module.clone());
        }
        Ok(Compiled::Module(module))
    }
}
