//! Renders the entry files of a repository into one folder, on every core, with one workspace.
//!
//! A [`Project`] says what the entries are and which files each gives. A [`Run`] chooses among them,
//! renders them, and changes the folder only if all succeed.

mod changed;
mod entry;
mod evaluator;
mod failure;
mod plain;
mod project;
mod reading;
mod run;
mod shard;
pub mod watch;

pub use entry::{Entry, files_under, is_empty_folder, working_folder};
pub use evaluator::{Evaluator, Observer};
pub use failure::Failure;
pub use plain::PlainFiles;
pub use project::{Offer, Output, Project, Rendering};
pub use reading::{read_limited, read_path_list};
pub use run::{REFUSED, Run, exit_status};
pub use shard::Shard;
