//! A file, and what it compiles to.

use std::sync::{Arc, OnceLock};

use jitsonnet_compiler::timings::{Count, Stage};
use jitsonnet_compiler::{Module, Observed};
use jitsonnet_runtime::json::{Document, Extent, Rules, validate};
use jitsonnet_runtime::{Content, Error, ImportKind};
use jitsonnet_syntax::SourceFile;

use super::{Workspace, lock};
use crate::cache::ModuleKey;

/// Only code can say on which line a value stands, but larger JSON takes too long to compile.
const LARGEST_FOLLOWED_JSON: usize = 4 << 20;
/// The same for `--unused`. A larger file is no list of settings.
const LARGEST_COUNTED_JSON: usize = 64 << 10;

pub enum Compiled {
    Module(Arc<Module>),
    /// Plain JSON never becomes code. The runtime reads the parts that are asked for.
    Json(Vec<Extent>),
}

/// How much of a file's code may go into the cache. What is not on disk already may be a secret.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cacheable {
    All,
    /// For code from the command line or the environment. These shapes say nothing of its values,
    /// and spare the next such run the start of the code generator.
    ShapesWithoutNumbers,
    /// For code from a pipe or a device.
    Nothing,
}

pub struct Unit {
    pub source: SourceFile,
    pub is_library: bool,
    /// In the workspace. The library and the code of variables are kept elsewhere.
    position: Option<usize>,
    compiled: OnceLock<Result<Compiled, Error>>,
}

impl Unit {
    pub fn new(source: SourceFile, is_library: bool) -> Unit {
        Unit { source, is_library, position: None, compiled: OnceLock::new() }
    }

    pub(super) fn at(position: usize, source: SourceFile) -> Unit {
        Unit { position: Some(position), ..Unit::new(source, false) }
    }

    pub(super) fn cacheable(&self) -> Cacheable {
        if self.source.is_stream {
            Cacheable::Nothing
        } else if self.source.path.is_empty() && !self.is_library {
            Cacheable::ShapesWithoutNumbers
        } else {
            Cacheable::All
        }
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

    pub(super) fn contains(&self, address: usize) -> bool {
        self.module().is_some_and(|module| module.addresses().contains(&address))
    }

    /// Empty until the file is compiled.
    pub fn imports(&self) -> Vec<(ImportKind, &str)> {
        self.module().map(|module| module.summary().imports).unwrap_or_default()
    }

    pub fn compile(&self, workspace: &Workspace) -> Result<Content<'_>, Error> {
        let compile = || {
            let compiled = self.compile_now(workspace);
            if let (Ok(Compiled::Module(module)), Some(position)) = (&compiled, self.position) {
                lock(&workspace.by_address).insert(module.addresses().start, position);
            }
            compiled
        };
        match self.compiled.get_or_init(compile) {
            Ok(Compiled::Module(module)) => Ok(Content::Module(module.loaded())),
            Ok(Compiled::Json(extents)) => {
                Ok(Content::Json(Document { text: self.source.text(), extents }))
            }
            Err(error) => Err(error.clone()),
        }
    }

    fn compile_now(&self, workspace: &Workspace) -> Result<Compiled, Error> {
        let (text, timings) = (self.source.text(), &workspace.timings);
        let options = workspace.options();
        let is_json_data = match options.observed {
            None => options.optimise,
            Some(Observed::Origins) => text.len() > LARGEST_FOLLOWED_JSON,
            Some(Observed::Reads) => text.len() > LARGEST_COUNTED_JSON,
        };
        if is_json_data
            && let Ok(extents) = timings.time(Stage::Parse, || validate(text, Rules::Import))
        {
            return Ok(Compiled::Json(extents));
        }
        let cache = workspace.cache.as_ref().filter(|_| self.cacheable() == Cacheable::All);
        let entry = cache.map(|cache| {
            timings.time(Stage::Read, || {
                let key = ModuleKey::new(text, options);
                (cache, cache.module(key), key)
            })
        });
        if let Some((_, Some(module), _)) = entry {
            timings.count(Count::FilesCached);
            return Ok(Compiled::Module(Arc::new(module)));
        }
        let module = Arc::new(jitsonnet_compiler::compile(&self.source, options, timings)?);
        timings.count(Count::FilesCompiled);
        if let Some((cache, _, key)) = entry {
            cache.store_module(key, module.clone());
        }
        Ok(Compiled::Module(module))
    }
}
