//! Imports from somewhere other than the file system. This is part of the Rust API.

/// Supplies imported files in place of the file system.
///
/// ```
/// # use jitsonnet_driver::api as jitsonnet;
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
    /// and the file given to [`Compiler::file`](crate::api::Compiler::file). A program keeps each answer that it gets.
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
