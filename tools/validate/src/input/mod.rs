//! Whatever form objects come in, they are judged as JSON text that can be traced to its source.

mod files;
mod find;
mod lines;
mod places;
mod secrets;
mod source;

pub use files::{Form, Input, Opened, Reader, rerun_of};
pub use find::Found;
pub use lines::{Lines, Piece};
pub use places::Question;
pub use source::Source;
