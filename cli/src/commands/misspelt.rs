//! A first argument that is no command is a file to run, unless it looks like a slip of the hand.

use std::ffi::OsString;
use std::path::Path;

use jitsonnet_launcher::flags;
use jitsonnet_runtime::{Error, closest_name};

use super::run;

/// Words that are commands of other tools, and what does their job here.
const ELSEWHERE: [(&str, &str); 4] =
    [("version", "--version"), ("clean", "cache clean"), ("eval", "run"), ("compile", "build")];

/// The error for a first argument `word` that was probably meant as one of `commands`.
pub fn command(
    word: &str,
    arguments: &[OsString],
    commands: impl IntoIterator<Item = &'static str>,
) -> Option<Error> {
    let is_word = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_file = || Path::new(word).metadata().is_ok_and(|file| !file.is_dir());
    // Flags may follow the program, as in `jitsonnet null -e`.
    let is_code = || {
        flags::try_parse(run::command(), arguments.to_vec())
            .is_ok_and(|matches| matches.get_flag("exec"))
    };
    if !is_word || is_file() || is_code() {
        return None;
    }
    let hint = match ELSEWHERE.iter().find(|(other, _)| *other == word) {
        Some((_, ours)) => format!("did you mean `{ours}`?"),
        None => closest_name(word, commands.into_iter().chain(["help"]))
            .unwrap_or_else(|| "`jitsonnet --help` lists the commands".to_owned()),
    };
    Some(Error::io(format!("there is no such file or command as `{word}`; {hint}")))
}
