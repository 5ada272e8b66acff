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
    let texts_of = |path: &Path| {
        let new = targets.iter().find(|target| target.shown == path);
        let old = path.is_file().then(|| fs::read(path).ok()).flatten();
        [old, new.map(|target| target.contents.to_vec())]
    };
    let mut compare = |path: &Path, texts: [Option<&[u8]>; 2]| {
        let masks = match show_secrets {
            true => Default::default(),
            false => {
                let is_section = secrets::is_section(path, texts_of);
                secrets::masks(texts.map(Option::unwrap_or_default), is_section)
            }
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
            if let Some(cause) = old.and_then(|old| unseen_difference(&old, target.contents)) {
                let _ = writeln!(stderr, "note: {} {cause}", target.shown.display());
            }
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
