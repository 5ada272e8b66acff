//! Delivers finished output to stdout or files, or compares it with the files on disk.
//!
//! Whatever can be refused is refused, and every new file is staged, before the first rename.
//! If a rename fails even so, those before it are taken back.

mod attributes;
mod check;
mod diff;
mod error;
mod existing;
mod paths;
mod prune;
mod secrets;
mod signals;
mod spool;
mod stage;
mod standard_output;
mod targets;
#[cfg(test)]
mod tests;
mod update;
mod write;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use error::Error;
pub use spool::{Spool, Spooled};
pub use stage::Contents;
pub use standard_output::StandardOutput;
pub use update::{Offered, Update, Wanted, name_within_folder};

/// Where output goes, and what may be done to the files already there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plan<'a> {
    /// `-o`: receives the output or, with `-m`, the list of files.
    pub output_file: Option<&'a Path>,
    /// `-m`: the folder that the keys of [`Rendered::Multi`] are relative to.
    pub multi_dir: Option<&'a Path>,
    pub create_dirs: bool,
    pub check: bool,
    /// Whether the diff of a check may show the values of Kubernetes Secrets.
    pub show_secrets: bool,
    pub prune: bool,
    pub allow_outside_dir: bool,
    /// `--profile`: written later, so pruning spares it.
    pub profile: Option<&'a Path>,
    /// Source files and other files read. Pruning refuses a folder that holds one.
    pub inputs: &'a [PathBuf],
    /// Library folders. Pruning refuses a folder that holds one.
    pub search_paths: &'a [PathBuf],
}

#[derive(Debug)]
pub enum Rendered {
    Single(String),
    /// File names with their suffixes, and contents, in the order to list them.
    Multi(Vec<(String, String)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Done,
    /// `--check` found that the files on disk differ from the output.
    Drift,
}

/// Carries out `plan`. Output, file lists and diffs go to `stdout`, pruned files to `stderr`.
pub fn deliver(
    plan: &Plan,
    rendered: &Rendered,
    stdout: &mut dyn Write,
    stderr: &mut dyn Write,
) -> Result<Outcome, Error> {
    deliver_from(&paths::working_dir(), plan, rendered, stdout, stderr)
}

/// Gives each path its contents and a new modification time, or else changes none of them.
///
/// It is as safe as [`deliver`], and serves files that are not a program's output.
pub fn replace(files: &[(&Path, Contents)]) -> Result<(), Error> {
    let working_dir = paths::working_dir();
    let target = |path: &Path| targets::Target::new(&working_dir, path.to_owned(), &[]);
    let files = files.iter().map(|&(path, contents)| Ok((target(path)?, contents)));
    let files = files.collect::<Result<Vec<_>, Error>>()?;
    targets::refuse_clashes(&files.iter().map(|(target, _)| target).collect::<Vec<_>>())?;
    write::anew(&files)
}

fn deliver_from(
    working_dir: &Path,
    plan: &Plan,
    rendered: &Rendered,
    stdout: &mut dyn Write,
    stderr: &mut dyn Write,
) -> Result<Outcome, Error> {
    if plan.check && plan.output_file.is_none() && plan.multi_dir.is_none() {
        return Err(Error::NothingToCheck);
    }
    let (files, text) = match rendered {
        Rendered::Single(_) if plan.prune => return Err(Error::NothingToPrune),
        Rendered::Single(text) => (Vec::new(), text.as_bytes().into()),
        Rendered::Multi(entries) => {
            let files = targets::for_keys(working_dir, plan, entries)?;
            let list = targets::list(&files);
            (files, std::borrow::Cow::Owned(list))
        }
    };
    let output = (plan.output_file)
        .map(|path| targets::Target::new(working_dir, path.to_owned(), &text))
        .transpose()?;
    let all: Vec<_> = files.iter().chain(&output).collect();
    targets::refuse_clashes(&all)?;
    let leftovers = match plan.prune {
        true => prune::find(working_dir, plan, &files, &all)?,
        false => prune::Leftovers::default(),
    };
    if plan.check {
        let outcome = check::run(&all, &leftovers.stale, plan.show_secrets, stdout, stderr)?;
        leftovers.mention_kept(stderr);
        return Ok(outcome);
    }

    // The text comes last, so whoever reads a list of files finds them in place.
    write::all(&files, output.as_ref(), plan.create_dirs)?;
    let printed = match &output {
        None => print(stdout, &text),
        Some(target) if target.is_stream() => write::stream(target),
        Some(_) => Ok(()),
    };
    // A reader that stops early, such as `head`, must not change what ends up on disk.
    if printed.as_ref().err().is_none_or(Error::is_closed_pipe) {
        leftovers.remove(stderr)?;
    }
    printed.map(|()| Outcome::Done)
}

fn print(stdout: &mut dyn Write, text: &[u8]) -> Result<(), Error> {
    stdout.write_all(text).and_then(|()| stdout.flush()).map_err(Error::Stdout)
}
