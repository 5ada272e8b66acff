//! Compares the output with the files on disk.

use std::fs;
use std::io::Write;
use std::path::Path;

use super::existing::Existing;
use super::prune::Stale;
use super::targets::Target;
use super::{Error, Outcome, diff, print, secrets};

/// A longer diff is printed in pieces.
const MOST_HELD_BYTES: usize = 1 << 20;

pub fn run(
    targets: &[&Target],
    stale: &[Stale],
    show_secrets: bool,
    stdout: &mut dyn Write,
    stderr: &mut dyn Write,
) -> Result<Outcome, Error> {
    // Passing without having compared anything would hide drift.
    if !targets.is_empty() && targets.iter().all(|target| target.is_stream()) {
        return Err(Error::NothingToCheck);
    }
    let new_text = |path: &Path| {
        targets.iter().find(|target| target.shown == path).map(|target| target.contents.to_vec())
    };
    let mut comparison = Comparison::new(show_secrets, &new_text, stdout, stderr);
    targets.iter().try_for_each(|target| comparison.file(target, target.contents))?;
    comparison.finish(stale, "prune")
}

type NewText<'a> = &'a dyn Fn(&Path) -> Option<Vec<u8>>;

pub struct Comparison<'a> {
    show_secrets: bool,
    /// The text for another file of the output, which may show that this one is part of a Secret.
    new_text: NewText<'a>,
    stdout: &'a mut dyn Write,
    stderr: &'a mut dyn Write,
    unprinted: Vec<u8>,
    has_drift: bool,
    has_masks: bool,
}

impl<'a> Comparison<'a> {
    pub fn new(
        show_secrets: bool,
        new_text: NewText<'a>,
        stdout: &'a mut dyn Write,
        stderr: &'a mut dyn Write,
    ) -> Self {
        let (unprinted, has_drift, has_masks) = Default::default();
        Self { show_secrets, new_text, stdout, stderr, unprinted, has_drift, has_masks }
    }

    pub fn file(&mut self, target: &Target, new: &[u8]) -> Result<(), Error> {
        let old = match target.existing {
            Existing::Stream => return Ok(()),
            Existing::Nothing => None,
            Existing::File(_) => Some(read(&target.resolved, &target.shown)?),
        };
        if old.as_deref() != Some(new) {
            self.add_diff(&target.shown, [old.as_deref(), Some(new)])?;
            if let Some(cause) = old.and_then(|old| unseen_difference(&old, new)) {
                let _ = writeln!(self.stderr, "note: {} {cause}", target.shown.display());
            }
        }
        Ok(())
    }

    /// `verb` says what a run without `--check` would do to the `stale` files.
    pub fn finish(mut self, stale: &[Stale], verb: &str) -> Result<Outcome, Error> {
        for file in stale {
            self.add_diff(&file.shown, [Some(&read(&file.resolved, &file.shown)?), None])?;
            let _ = writeln!(self.stderr, "would {verb} {}", file.shown.display());
        }
        if !self.has_drift {
            return Ok(Outcome::Done);
        }
        let printed = self.print();
        if self.has_masks {
            let note = "note: the values of Secrets are masked; --show-secrets shows them";
            let _ = writeln!(self.stderr, "{note}");
        }
        printed.map(|()| Outcome::Drift)
    }

    fn add_diff(&mut self, path: &Path, texts: [Option<&[u8]>; 2]) -> Result<(), Error> {
        let texts_of = |path: &Path| {
            [path.is_file().then(|| fs::read(path).ok()).flatten(), (self.new_text)(path)]
        };
        let masks = match self.show_secrets {
            true => Default::default(),
            false => {
                let is_section = secrets::is_section(path, texts_of);
                secrets::masks(texts.map(Option::unwrap_or_default), is_section)
            }
        };
        self.has_masks |= masks.iter().any(|side| !side.is_empty());
        self.has_drift = true;
        diff::unified(&mut self.unprinted, path, texts, &masks);
        if self.unprinted.len() > MOST_HELD_BYTES { self.print() } else { Ok(()) }
    }

    fn print(&mut self) -> Result<(), Error> {
        match print(self.stdout, &std::mem::take(&mut self.unprinted)) {
            // Piping the diff into `head` must not turn drift into success.
            Err(error) if error.is_closed_pipe() => Ok(()),
            printed => printed,
        }
    }
}

fn read(path: &Path, shown: &Path) -> Result<Vec<u8>, Error> {
    fs::read(path).map_err(Error::io("read", shown))
}

/// What an editor or Git may have done to the file on disk, which a diff does not let one see.
fn unseen_difference(old: &[u8], new: &[u8]) -> Option<&'static str> {
    let has_crlf = |text| memchr::memmem::find(text, b"\r\n").is_some();
    match old {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Some("is in UTF-16, but the output is in UTF-8"),
        [0xEF, 0xBB, 0xBF, ..] if !new.starts_with(&old[..3]) => {
            Some("starts with a byte order mark, but the output does not")
        }
        _ if has_crlf(old) && !has_crlf(new) => {
            Some("has lines that end in CRLF, but those of the output end in LF")
        }
        _ => None,
    }
}
