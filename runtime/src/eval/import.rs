//! What a program gets from outside: files and `std`.

use std::io::Write;

use super::records::{CodeSlot, LoadedModule, Op};
use super::{Eval, Frame, Once, SpecialImport};
use crate::error::{Error, ErrorKind, SourceText};
use crate::object::{Object, ObjectBuilder};
use crate::value::{Array, Document, Function, Lazy, Str, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum ImportKind {
    Code,
    Text,
    Bytes,
}

/// A loaded file. The same file must give the same addresses each time.
#[derive(Clone, Copy)]
pub enum Content<'a> {
    Module(LoadedModule<'a>),
    Json(Document<'a>),
    /// For `importstr` and `importbin`.
    Bytes(&'a [u8]),
    /// For `importstr`, if the text is already known to be ASCII.
    Ascii(&'a str),
}

#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// What messages call it.
    pub name: &'a str,
    /// What `std.thisFile` gives: empty for code that is not in a file.
    pub path: &'a str,
    pub text: SourceText<'a>,
    /// Part of `std`, which stack traces leave out.
    pub is_library: bool,
}

/// Supplies an evaluation with code. An address is one inside the data of a loaded module.
pub trait Loader {
    /// Finds `path` as the file at `from` would, or from the working folder if there is none.
    fn import(
        &self,
        from: Option<usize>,
        path: &str,
        kind: ImportKind,
    ) -> Result<Content<'_>, Error>;

    /// Code that was given as a variable.
    fn snippet(&self, name: &str, code: &str) -> Result<Content<'_>, Error>;

    /// The files whose objects extend the builtins to make `std`, lowest first.
    fn library(&self) -> Result<Vec<Content<'_>>, Error>;

    fn source(&self, address: usize) -> Option<Source<'_>>;

    /// Fills the slot of a shape that runs often, if machine code can be had.
    fn compile(&self, _: &CodeSlot) {}
}

fn address(op: &Op) -> usize {
    std::ptr::from_ref(op) as usize
}

impl<'v> Frame<'v> {
    pub(super) fn open(&self, content: Content<'v>, kind: ImportKind) -> Eval<Lazy<'v>> {
        match content {
            Content::Module(module) => {
                let key = Once::Content(std::ptr::from_ref(module.root()) as usize);
                self.once(key, || Lazy::of_module(self, module))
            }
            Content::Json(document) => {
                self.once(Once::Content(document.address()), || Ok(document.read(self)?.into()))
            }
            Content::Bytes(bytes) if kind == ImportKind::Bytes => {
                Ok(Array::from_fn(self, bytes.len(), |at| Ok(usize::from(bytes[at]).into()))?
                    .into())
            }
            Content::Bytes(bytes) => Ok(Str::decoding(self, bytes)?.into()),
            Content::Ascii(text) => Ok(Str::borrowing_ascii(self, text)?.into()),
        }
    }

    pub(crate) fn import(&self, op: &Op, path: Str<'v>, kind: ImportKind) -> Eval<Value<'v>> {
        let imported = self.once(Once::Step(address(op)), || {
            let reason = match self.settings().special_import.and_then(|pick| pick(&path)) {
                Some(SpecialImport::Supplied(make)) if kind == ImportKind::Code => {
                    return Ok(make(self)?.into());
                }
                Some(SpecialImport::Lacking(reason)) => Some(reason),
                _ => None,
            };
            let content = self.evaluation().loader.import(Some(address(op)), &path, kind);
            let content = content.map_err(|mut error| {
                if let (Some(reason), ErrorKind::Io) = (reason, error.kind) {
                    error.message = format!("{}; {reason}", error.message);
                }
                self.raise(error)
            });
            self.open(content?, kind)
        });
        imported?.force(self)
    }

    pub(crate) fn this_file(&self, op: &Op) -> Eval<Str<'v>> {
        let source = self.evaluation().loader.source(address(op));
        Str::borrowing(self, source.map_or("", |source| source.path))
    }

    /// `std` without `thisFile`. Most programs call builtins directly and never need it.
    pub(crate) fn library(&self) -> Eval<Object<'v>> {
        let library = self.once(Once::Library, || {
            let builtins = self.settings().builtins;
            let mut natives = ObjectBuilder::hidden(self, builtins.len())?;
            for builtin in builtins {
                natives.insert(Str::new(self, builtin.name)?, Function::builtin(self, builtin)?);
            }
            let mut library = natives.finish();
            for file in self.evaluation().loader.library().map_err(|error| self.raise(error))? {
                let Some(layer) = self.open(file, ImportKind::Code)?.force(self)?.as_object()
                else {
                    return self.fail("the file given with --std must hold an object");
                };
                library = library.extend(self, layer)?;
            }
            Ok(library.into())
        });
        Ok(library?.force(self)?.as_object().expect("the library is an object"))
    }

    /// `std` as the file of `op` sees it.
    pub(crate) fn std_object(&self, op: &Op) -> Eval<Value<'v>> {
        let made = self.once(Once::Step(address(op)), || {
            let mut own = ObjectBuilder::hidden(self, 1)?;
            own.insert(Str::new(self, "thisFile")?, self.this_file(op)?);
            Ok(self.library()?.extend(self, own.finish())?.into())
        });
        made?.force(self)
    }

    /// Prints a line for `std.trace`.
    pub fn print_trace(&self, message: &str) {
        self.note_effect();
        let place = self.trace().find_map(|(_, _, op)| {
            let source = self.evaluation().loader.source(address(op))?;
            Some(format!("{}:{}", source.name, self.line_of(source, op)))
        });
        let line = format!("TRACE: {} {message}", place.unwrap_or_default());
        match &self.settings().on_trace {
            Some(receiver) => receiver(&line),
            // A closed standard error is no reason to stop.
            None => drop(std::io::stderr().write_all((line + "\n").as_bytes())),
        }
    }

    /// The result of `std.type`, which is asked too often to allocate.
    #[inline]
    pub fn type_of(&self, value: Value<'v>) -> Eval<Value<'v>> {
        let position = match value.view() {
            crate::View::Null => 0,
            crate::View::Boolean(_) => 1,
            crate::View::Number(_) => 2,
            crate::View::String(_) => 3,
            crate::View::Array(_) => 4,
            crate::View::Object(_) => 5,
            crate::View::Function(_) => 6,
        };
        let names = &self.evaluation().type_names;
        if names.get().is_empty() {
            const NAMES: [&str; 7] =
                ["null", "boolean", "number", "string", "array", "object", "function"];
            let made =
                Array::from_fn(self, NAMES.len(), |at| Ok(Str::new(self, NAMES[at])?.into()))?;
            self.once(Once::TypeNames, || Ok(made.into()))?;
            names.set(made.elements());
        }
        names.get()[position].force(self)
    }
}
