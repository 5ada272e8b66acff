//! What `tk export` and `tk show` do around the evaluation of Jsonnet.
//!
//! `layout` finds the entry files, `environment` the environments in each, and `objects` makes their
//! manifests. [`Export`] puts those in a folder, and [`show`] in a stream.

mod environment;
mod export;
mod folder;
mod json_file;
mod layout;
mod manifest;
mod merge;
mod objects;
mod selector;
mod show;
mod spec;
mod targets;
mod vetting;

pub use export::{DEFAULT_FORMAT, Export};
pub use folder::{Folder, Strategy};
pub use layout::is_in_project;
pub use merge::merge;
pub use selector::Selector;
pub use show::show;
pub use targets::Targets;
pub use vetting::Vetting;
