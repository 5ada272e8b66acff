//! A first argument that is no command is a file to run, unless it looks like a slip of the hand.

use std::ffi::OsString;
use std::path::Path;

use jitsonnet_launcher::flags;
use jitsonnet_runtime::{Error, closest_name};

use super::run;

/// Words that are commands of other tools, and what does their job here.
const ELSEWHERE: [(&str, &str); 4] =
    [("version", "--version"), ("clean", "cache clean"), ("eval", "run"), ("compile", "build")];

/// The error for `arguments` that begin with `word`, if one of `commands` was probably meant.
pub fn command(word: &str, arguments: &[OsString], commands: &[&'static str]) -> Option<Error> {
    if word.starts_with('-') {
        return misplaced(arguments, commands);
    }
    let is_word = word.starts_with(|first: char| first.is_ascii_alphabetic())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    let is_file = || Path::new(word).metadata().is_ok_and(|file| !file.is_dir());
    // Flags may follow the program, as in `jitsonnet null -e`.
    let is_code = || {
        flags::try_parse(run::command(), arguments.to_vec())
            .is_ok_and(|matches| matches.get_flag("exec"))
    };
    (is_word && !is_file() && !is_code()).then(|| {
        Error::io(format!("there is no such file or command as `{word}`; {}", hint(word, commands)))
    })
}

/// The error for `jitsonnet help WORD`, if the word is none of `commands`.
pub fn help_topic(arguments: &[OsString], commands: &[&'static str]) -> Option<Error> {
    let [_, first, word, ..] = arguments else { return None };
    let word = word.to_str().filter(|word| first == "help" && !word.starts_with('-'))?;
    (word != "help" && !commands.contains(&word)).then(|| {
        Error::io(format!("there is no such command as `{word}`; {}", hint(word, commands)))
    })
}

/// In `jitsonnet -J vendor build main.jsonnet`, the command stands where the program should.
fn misplaced(arguments: &[OsString], commands: &[&'static str]) -> Option<Error> {
    let position = arguments.iter().position(|word| commands.iter().any(|name| word == name))?;
    let parse = |arguments: &[OsString]| flags::try_parse(run::command(), arguments.to_vec());
    let word = &arguments[position];
    let is_program = parse(&arguments[..=position]).ok()?.get_one("input") == Some(word);
    let has_surplus = parse(arguments).err()?.kind() == clap::error::ErrorKind::UnknownArgument;
    (is_program && has_surplus && !Path::new(word).is_file()).then(|| {
        Error::io(format!("the command `{}` must come first, before any flag", word.display()))
    })
}

fn hint(word: &str, commands: &[&'static str]) -> String {
    match ELSEWHERE.iter().find(|(other, _)| *other == word) {
        Some((_, ours)) => format!("did you mean `{ours}`?"),
        None => closest_name(word, commands.iter().copied().chain(["help"]))
            .unwrap_or_else(|| "`jitsonnet --help` lists the commands".to_owned()),
    }
}
