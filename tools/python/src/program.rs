//! Compiling a program, and loading its imports.

use std::path::PathBuf;
use std::sync::Arc;

use jitsonnet::{Imported, Importer};
use jitsonnet_driver::workspace::{Configuration, Rooted};
use jitsonnet_runtime::abi::CodeSlot;
use jitsonnet_runtime::{Content, Error, ImportKind, Loader, Source};
use jitsonnet_syntax::SourceFile;

use crate::fork::Section;
use crate::task::{Answer, Request, ask};

/// The last of `search_paths` is tried first. With `asks_for_imports`, none is.
pub fn compile(
    entry: SourceFile,
    search_paths: Vec<PathBuf>,
    asks_for_imports: bool,
) -> Result<Rooted, Error> {
    let configuration = Configuration {
        search_paths: search_paths.into_iter().rev().collect(),
        importer: asks_for_imports.then(|| Arc::new(CallbackImporter) as _),
        ..Configuration::default()
    };
    let _section = Section::enter();
    // Its first use takes a lock, and would otherwise come outside any section.
    jitsonnet_runtime::platform::address_space_limit();
    Rooted::open(configuration, |workspace| Ok(workspace.add(entry)))
}

struct CallbackImporter;

impl Importer for CallbackImporter {
    fn import(&self, from: &str, path: &str) -> Result<Imported, String> {
        let folder = from[..from.rfind('/').map_or(0, |slash| slash + 1)].to_owned();
        match Section::leave_for(|| ask(Request::Import { folder, path: path.to_owned() }))? {
            Some(Answer::File { path, contents }) => Ok(Imported::new(path, contents)),
            _ => unreachable!("an import is answered with a file"),
        }
    }
}

/// Does each step of a loader in a [`Section`].
pub struct ForkSafe<'a>(pub &'a dyn Loader);

impl Loader for ForkSafe<'_> {
    fn import(
        &self,
        from: Option<usize>,
        path: &str,
        kind: ImportKind,
    ) -> Result<Content<'_>, Error> {
        let _section = Section::enter();
        self.0.import(from, path, kind)
    }

    fn snippet(&self, name: &str, code: &str) -> Result<Content<'_>, Error> {
        let _section = Section::enter();
        self.0.snippet(name, code)
    }

    fn library(&self) -> Result<Vec<Content<'_>>, Error> {
        let _section = Section::enter();
        self.0.library()
    }

    fn source(&self, address: usize) -> Option<Source<'_>> {
        let _section = Section::enter();
        self.0.source(address)
    }

    fn compile(&self, slot: &CodeSlot) {
        let _section = Section::enter();
        self.0.compile(slot);
    }
}
