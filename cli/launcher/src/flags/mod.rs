//! The flags that say how to evaluate a program and where its output goes.

mod arguments;
mod given;
mod options;
mod variables;

pub use arguments::{
    arguments, chosen_arguments, duration, jpath, option, parse, parse_sparingly, path,
    report_format, search_paths, switch, try_parse,
};
pub use given::Given;
pub use options::{MULTI_SWITCH, Natives, Options};
