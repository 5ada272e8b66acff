//! A file, and what it compiles to.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use jitsonnet_compiler::Module;
use jitsonnet_compiler::timings::{Count, Stage};
use jitsonnet_runtime::json::{Document, Extent, Rules, validate};
use jitsonnet_runtime::{Content, Error, ImportKind};
use jitsonnet_syntax::SourceFile;

use super::{Workspace, lock};
use crate::cache::ModuleKey;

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

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Cache,
    Compiler,
}

pub struct Unit {
    pub source: SourceFile,
    pub is_library: bool,
    /// In the workspace. The library and the code of variables are kept elsewhere.
    position: Option<usize>,
    compiled: OnceLock<Result<Compiled, Error>>,
    /// The prefetcher should leave it alone, and whoever needs it may have to wait.
    is_taken: AtomicBool,
    is_from_cache: AtomicBool,
    /// The key of a new module, until it is given to the cache.
    unsaved: Mutex<Option<ModuleKey>>,
}

impl Unit {
    pub fn new(source: SourceFile, is_library: bool) -> Unit {
        Unit {
            source,
            is_library,
            position: None,
            compiled: OnceLock::new(),
            is_taken: AtomicBool::new(false),
            is_from_cache: AtomicBool::new(false),
            unsaved: Mutex::new(None),
        }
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

    pub(super) fn origin(&self) -> Origin {
        if self.is_from_cache.load(Relaxed) { Origin::Cache } else { Origin::Compiler }
    }

    pub fn compile(&self, workspace: &Workspace) -> Result<Content<'_>, Error> {
        if self.is_taken.swap(true, Relaxed) {
            while self.result().is_none() && workspace.follow_a_guess() {}
        }
        let compile = || self.load(workspace).or_else(|key| self.compile_now(workspace, key));
        match self.compiled.get_or_init(|| self.announce(workspace, compile())) {
            Ok(Compiled::Module(module)) => {
                if let (Some(cache), Some(key)) = (&workspace.cache, lock(&self.unsaved).take()) {
                    cache.store_module(key, module.clone());
                }
                Ok(Content::Module(module.loaded()))
            }
            Ok(Compiled::Json(extents)) => {
                Ok(Content::Json(Document { text: self.source.text(), extents }))
            }
            Err(error) => Err(error.clone()),
        }
    }

    /// Does the work of [`Unit::compile`] for a file that may never be imported.
    pub(super) fn prepare(&self, workspace: &Workspace, is_cached_only: bool) {
        if self.is_taken.swap(true, Relaxed) {
            return;
        }
        let loaded = self.load(workspace);
        if loaded.is_err() && is_cached_only {
            return self.is_taken.store(false, Relaxed);
        }
        let compile = || loaded.or_else(|key| self.compile_now(workspace, key));
        self.compiled.get_or_init(|| self.announce(workspace, compile()));
    }

    fn announce(
        &self,
        workspace: &Workspace,
        result: Result<Compiled, Error>,
    ) -> Result<Compiled, Error> {
        if let (Ok(Compiled::Module(module)), Some(position)) = (&result, self.position) {
            lock(&workspace.by_address).insert(module.addresses().start, position);
            workspace.guess_imports(position, module, self.origin());
        }
        result
    }

    /// What needs no compiling: plain JSON, or a module in the cache. Otherwise, the key to store it by.
    fn load(&self, workspace: &Workspace) -> Result<Compiled, Option<ModuleKey>> {
        let (text, timings) = (self.source.text(), &workspace.timings);
        let options = workspace.options();
        if options.optimise
            && let Ok(extents) = timings.time(Stage::Parse, || validate(text, Rules::Import))
        {
            return Ok(Compiled::Json(extents));
        }
        let cache =
            workspace.cache.as_ref().filter(|_| self.cacheable() == Cacheable::All).ok_or(None)?;
        let module = timings.time(Stage::Read, || {
            let key = ModuleKey::new(text, options);
            cache.module(key).ok_or(Some(key))
        })?;
        timings.count(Count::FilesCached);
        self.is_from_cache.store(true, Relaxed);
        Ok(Compiled::Module(Arc::new(module)))
    }

    fn compile_now(
        &self,
        workspace: &Workspace,
        key: Option<ModuleKey>,
    ) -> Result<Compiled, Error> {
        let timings = &workspace.timings;
        let module = jitsonnet_compiler::compile(&self.source, workspace.options(), timings)?;
        timings.count(Count::FilesCompiled);
        *lock(&self.unsaved) = key;
        Ok(Compiled::Module(Arc::new(module)))
    }
}
