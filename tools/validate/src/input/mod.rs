//! Whatever form objects come in, they are judged as JSON text that can be traced to its source.

mod files;
mod find;
mod lines;
mod places;
mod secrets;
mod source;
mod text;

pub use files::{Form, Input, Opened, Reader};
pub use lines::Piece;
pub use places::Question;
pub use source::Source;
