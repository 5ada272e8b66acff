//! The fallback of an executable that carries no compiler. It takes JSON, and files of text.

use std::path::PathBuf;
use std::process::ExitCode;

use jitsonnet_runtime::image::Image;
use jitsonnet_runtime::json::{Document, Extent, Rules, validate};
use jitsonnet_runtime::{Content, Error, ImportKind, Loader, Source};
use jitsonnet_syntax::SourceFile;

use super::Fallback;
use crate::execute::Outcome;
use crate::flame_graph::Draw;
use crate::imports;

pub fn main_without_compiler(image: Image, draw: Option<Draw>) -> ExitCode {
    super::main(image, draw, |search_paths, _| JsonOnly::new(search_paths))
}

struct JsonOnly {
    search_paths: Vec<PathBuf>,
    files: boxcar::Vec<SourceFile>,
    extents: boxcar::Vec<Vec<Extent>>,
}

impl JsonOnly {
    fn new(search_paths: &[PathBuf]) -> JsonOnly {
        JsonOnly {
            search_paths: search_paths.to_vec(),
            files: boxcar::Vec::new(),
            extents: boxcar::Vec::new(),
        }
    }

    fn open(&self, file: SourceFile, kind: ImportKind) -> Result<Content<'_>, Error> {
        let file = &self.files[self.files.push(file)];
        if kind != ImportKind::Code {
            return Ok(Content::Bytes(file.bytes()));
        }
        file.check_encoding()?;
        let extents = validate(file.text(), Rules::Import).map_err(|(offset, fault)| {
            let name = &file.name;
            Error::io(format!("this executable carries no compiler, so {name} must be JSON: {fault} at byte {offset}"))
        })?;
        Ok(Content::Json(Document {
            text: file.text(),
            extents: &self.extents[self.extents.push(extents)],
        }))
    }
}

impl Fallback for JsonOnly {
    const HAS_COMPILER: bool = false;

    fn with_loader(&self, run: &mut dyn FnMut(&dyn Loader)) {
        run(self);
    }

    fn inputs(&self, _: &[String]) -> Vec<PathBuf> {
        let paths = self.files.iter().map(|(_, file)| &file.path);
        paths.filter(|path| !path.is_empty()).map(PathBuf::from).collect()
    }

    fn timings(&self, Outcome { evaluate, output, .. }: &Outcome) -> String {
        format!("evaluate {evaluate:.2?}\noutput   {output:.2?}\n")
    }
}

impl Loader for JsonOnly {
    fn import(&self, _: Option<usize>, path: &str, kind: ImportKind) -> Result<Content<'_>, Error> {
        for candidate in imports::candidates("", path, &self.search_paths) {
            if let Some(file) = imports::read(&candidate)? {
                return self.open(file, kind);
            }
        }
        Err(imports::not_found("", path, &self.search_paths))
    }

    fn snippet(&self, name: &str, code: &str) -> Result<Content<'_>, Error> {
        self.open(SourceFile::snippet(name, code.into()), ImportKind::Code)
    }

    fn library(&self) -> Result<Vec<Content<'_>>, Error> {
        unreachable!("an image holds the library if its code uses it")
    }

    fn source(&self, _: usize) -> Option<Source<'_>> {
        None
    }
}
