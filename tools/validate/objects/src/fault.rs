//! What is wrong with an object.

use jitsonnet_cel::{Path, Step};
use jitsonnet_launcher::value_path::{Key, ValuePath};
use jitsonnet_runtime::json::quoted;

/// An object's faults are not collected beyond this many.
const MOST_FAULTS: usize = 1_000;
/// A message shows this many characters of a value.
const LONGEST_SHOWN: usize = 80;

pub struct Fault {
    pub path: ValuePath,
    /// It reads well after the path and a colon.
    pub message: String,
    pub help: Option<String>,
    /// The field's name is at fault, and not its value.
    pub is_of_name: bool,
}

impl Fault {
    /// For a field of the object's root.
    pub fn of_field(name: &str, message: String) -> Fault {
        let path = ValuePath(vec![Key::Field(name.to_owned())]);
        Fault { path, message, help: None, is_of_name: false }
    }
}

#[derive(Default)]
pub struct Faults(pub Vec<Fault>);

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Faults {
        Faults(vec![fault])
    }
}

impl Faults {
    #[cold]
    pub fn add(&mut self, path: &Path, message: impl Into<String>) {
        self.add_with_help(path, message, None);
    }

    #[cold]
    pub fn add_with_help(&mut self, path: &Path, message: impl Into<String>, help: Option<String>) {
        self.push(Fault {
            path: owned_path(path),
            message: message.into(),
            help,
            is_of_name: false,
        });
    }

    pub fn push(&mut self, fault: Fault) {
        if !self.is_full() {
            self.0.push(fault);
        }
    }

    pub fn is_full(&self) -> bool {
        self.0.len() == MOST_FAULTS
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

pub fn owned_path(mut path: &Path) -> ValuePath {
    let mut keys = Vec::new();
    while let Path::Under(parent, step) = path {
        keys.push(match *step {
            Step::Field(name) => Key::Field(name.to_owned()),
            Step::Index(index) => Key::Index(index as i64),
        });
        path = parent;
    }
    keys.reverse();
    ValuePath(keys)
}

/// A string as a message shows it: in quotes, on one line, and cut if it is long.
pub fn shown(text: &str) -> String {
    match text.char_indices().nth(LONGEST_SHOWN) {
        Some((end, _)) => quoted(&text[..end]) + "...",
        None => quoted(text),
    }
}
