//! Finding and reading the files that a program imports.

mod reading;
mod search;
mod streams;

pub use reading::{not_on_disk, read, read_on_disk, read_unless_idle};
pub use search::{candidates, locate, not_found};
pub use streams::{folder_of, link_chain, names_a_stream, stream_kind};
