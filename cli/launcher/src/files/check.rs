//! Compares the output with the files on disk.

use std::fs;
use std::io::Write;
use std::path::Path;

use super::existing::Existing;
use super::prune::Stale;
use super::targets::Target;
use super::{Error, Outcome, diff, print, secrets};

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
    let read = |path: &Path, shown: &Path| fs::read(path).map_err(Error::io("read", shown));
    let (mut report, mut has_masks) = (Vec::new(), false);
    let mut compare = |path: &Path, texts: [Option<&[u8]>; 2]| {
        let masks = match show_secrets {
            true => Default::default(),
            false => secrets::masks(texts.map(Option::unwrap_or_default)),
        };
        has_masks |= masks.iter().any(|side| !side.is_empty());
        diff::unified(&mut report, path, texts, &masks);
    };
    for target in targets {
        let old = match target.existing {
            Existing::Stream => continue,
            Existing::Nothing => None,
            Existing::File(_) => Some(read(&target.resolved, &target.shown)?),
        };
        if old.as_deref() != Some(target.contents) {
            compare(&target.shown, [old.as_deref(), Some(target.contents)]);
        }
    }
    for file in stale {
        let old = read(&file.resolved, &file.shown)?;
        compare(&file.shown, [Some(&old), None]);
        let _ = writeln!(stderr, "would prune {}", file.shown.display());
    }
    if report.is_empty() {
        return Ok(Outcome::Done);
    }
    let printed = print(stdout, &report);
    if has_masks {
        let _ =
            writeln!(stderr, "note: the values of Secrets are masked; --show-secrets shows them");
    }
    match printed {
        Err(error) if !error.is_closed_pipe() => Err(error),
        // Piping the diff into `head` must not turn drift into success.
        _ => Ok(Outcome::Drift),
    }
}
