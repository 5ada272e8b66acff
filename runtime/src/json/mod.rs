//! JSON: writing values straight into text, and reading large texts lazily.

mod convert;
mod escape;
mod read;
mod validate;
mod write;

pub use convert::{from_serde, to_serde};
pub use escape::{Escapes, quoted, write_quoted};
pub use read::{Document, parse};
pub use validate::{Extent, Rules, validate};
pub use write::{Layout, write_custom, write_document, write_line};
