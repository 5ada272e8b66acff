//! JSON, as the other crates see it: quoting, checking, reading, writing and `serde_json`.

mod convert;

pub use convert::{from_serde, to_serde};

pub use crate::text::escape::{Escapes, quoted, write_quoted};
pub use crate::text::json::{
    Extent, Rules, next_special, skip_space, unescape, validate, without_spaces,
};
pub use crate::value::from_json::{Document, parse};
pub use crate::value::to_json::{Layout, write_custom, write_document, write_line};
