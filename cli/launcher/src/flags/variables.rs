//! The eight flags that give external variables and top-level arguments.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use jitsonnet_runtime::{Error, Variable, text};

use super::given::Given;

pub struct Flag {
    pub name: &'static str,
    pub short: Option<char>,
    pub kind: Kind,
    pub help: &'static str,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Text,
    TextFile,
    Code,
    CodeFile,
}

const fn flag(name: &'static str, short: Option<char>, kind: Kind, help: &'static str) -> Flag {
    Flag { name, short, kind, help }
}

#[rustfmt::skip]
pub static EXTERNAL: [Flag; 4] = [
    flag("ext-str", Some('V'), Kind::Text, "Set std.extVar(NAME) to a string, by default $NAME"),
    flag("ext-str-file", None, Kind::TextFile, "Set std.extVar(NAME) to a file's text"),
    flag("ext-code", None, Kind::Code, "Set std.extVar(NAME) to Jsonnet code, by default $NAME"),
    flag("ext-code-file", None, Kind::CodeFile, "Set std.extVar(NAME) to a Jsonnet file's value"),
];

#[rustfmt::skip]
pub static TOP_LEVEL: [Flag; 4] = [
    flag("tla-str", Some('A'), Kind::Text, "Set a top-level argument to a string, by default $NAME"),
    flag("tla-str-file", None, Kind::TextFile, "Set a top-level argument to a file's text"),
    flag("tla-code", None, Kind::Code, "Set a top-level argument to Jsonnet code, by default $NAME"),
    flag("tla-code-file", None, Kind::CodeFile, "Set a top-level argument to a Jsonnet file's value"),
];

impl Kind {
    pub fn value_name(self) -> &'static str {
        match self {
            Kind::Text => "NAME[=TEXT]",
            Kind::Code => "NAME[=CODE]",
            Kind::TextFile | Kind::CodeFile => "NAME=FILE",
        }
    }
}

impl Flag {
    fn read(&self, given: &OsStr) -> Result<(String, Variable), Error> {
        let decoded = text::decode(given.as_bytes());
        let refuse = |reason| Error::io(format!("--{} {decoded}: {reason}", self.name));
        let (name, value) = match (decoded.split_once('='), self.kind) {
            (Some((name, value)), _) => (name, value.to_owned()),
            (None, Kind::TextFile | Kind::CodeFile) => return Err(refuse("expected NAME=FILE")),
            (None, Kind::Text | Kind::Code) => match std::env::var_os(given) {
                Some(value) => (&*decoded, text::decode(value.as_bytes()).into_owned()),
                None => {
                    return Err(refuse(
                        "no value was given, and the environment variable is undefined",
                    ));
                }
            },
        };
        let variable = match self.kind {
            Kind::Text => Variable::Text(value),
            Kind::TextFile => Variable::TextFile(value),
            Kind::Code => Variable::Code(value),
            Kind::CodeFile => Variable::CodeFile(value),
        };
        Ok((name.to_owned(), variable))
    }
}

/// In the order given, so that the last of a name wins whichever flag set it.
pub(super) fn read(matches: Given, flags: &[Flag]) -> Result<Vec<(String, Variable)>, Error> {
    let mut given = Vec::new();
    for flag in flags {
        let positions = matches.positions(flag.name);
        let values = matches.all::<OsString>(flag.name);
        given.extend(positions.zip(values).map(|(position, value)| (position, flag, value)));
    }
    given.sort_by_key(|&(position, ..)| position);
    given.into_iter().map(|(_, flag, value)| flag.read(value)).collect()
}
