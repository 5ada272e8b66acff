//! Unified diffs of bytes, in the form that `patch -p0` applies.

use std::collections::HashMap;
use std::convert::Infallible;
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use similar::algorithms::{DiffHook, myers};

const CONTEXT: usize = 3;
/// After this long on one file, the diff is still right but may not be the shortest.
const PATIENCE: Duration = Duration::from_millis(250);

/// Lines of the old file, and the lines of the new one that replace them.
struct Change {
    old: Range<usize>,
    new: Range<usize>,
}

/// Appends the diff of one file. `None` is a file that does not exist.
pub fn unified(out: &mut Vec<u8>, path: &Path, old: Option<&[u8]>, new: Option<&[u8]>) {
    for (marker, side) in [(b"--- ", old), (b"+++ ", new)] {
        let name = side.map_or(Path::new("/dev/null"), |_| path);
        let name = name.as_os_str().as_encoded_bytes();
        // Without the tab, `patch` ends the name at its first space.
        let end: &[u8] = if name.contains(&b' ') { b"\t\n" } else { b"\n" };
        out.extend([marker, name, end].concat());
    }
    let (old, new) = (lines(old), lines(new));
    let changes = changes(&old, &new);
    for hunk in changes.chunk_by(|a, b| b.old.start - a.old.end <= 2 * CONTEXT) {
        let (first, last) = (&hunk[0], &hunk[hunk.len() - 1]);
        let before = first.old.start.min(CONTEXT);
        let after = (old.len() - last.old.end).min(CONTEXT);
        let header = format!(
            "@@ -{} +{} @@\n",
            span(first.old.start - before..last.old.end + after),
            span(first.new.start - before..last.new.end + after)
        );
        out.extend_from_slice(header.as_bytes());
        let mut next = first.old.start - before;
        for change in hunk {
            push_lines(out, b' ', &old[next..change.old.start]);
            push_lines(out, b'-', &old[change.old.clone()]);
            push_lines(out, b'+', &new[change.new.clone()]);
            next = change.old.end;
        }
        push_lines(out, b' ', &old[next..next + after]);
    }
}

fn lines(text: Option<&[u8]>) -> Vec<&[u8]> {
    text.unwrap_or_default().split_inclusive(|&byte| byte == b'\n').collect()
}

fn span(lines: Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => format!("{}", lines.end),
        count => format!("{},{count}", lines.start + 1),
    }
}

fn push_lines(out: &mut Vec<u8>, marker: u8, lines: &[&[u8]]) {
    for line in lines {
        out.push(marker);
        out.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            out.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}

/// The search is quadratic in the number of differences, so it sees only the lines that both
/// sides have, as numbers. That makes the usual sweeping change, such as a new label, linear.
fn changes(old: &[&[u8]], new: &[&[u8]]) -> Vec<Change> {
    let mut ids = HashMap::new();
    let old_ids: Vec<_> =
        (old.iter().enumerate()).map(|(index, line)| *ids.entry(line).or_insert(index)).collect();
    let (new_lines, new_ids): (Vec<_>, Vec<_>) =
        (new.iter().enumerate()).filter_map(|(index, line)| Some((index, *ids.get(line)?))).unzip();
    let mut shared = vec![false; old.len()];
    for &id in &new_ids {
        shared[id] = true;
    }
    let (old_lines, old_ids): (Vec<_>, Vec<_>) =
        old_ids.into_iter().enumerate().filter(|&(_, id)| shared[id]).unzip();

    let mut matches = Matches(Vec::new());
    let Ok(()) = myers::diff_deadline(
        &mut matches,
        &old_ids,
        0..old_ids.len(),
        &new_ids,
        0..new_ids.len(),
        Some(Instant::now() + PATIENCE),
    );
    let matches = matches.0.into_iter().map(|(a, b)| (old_lines[a], new_lines[b]));

    let mut changes = Vec::new();
    let mut next = (0, 0);
    for (a, b) in matches.chain([(old.len(), new.len())]) {
        if (a, b) != next {
            changes.push(Change { old: next.0..a, new: next.1..b });
        }
        next = (a + 1, b + 1);
    }
    changes
}

/// Collects the positions of the lines that stay.
struct Matches(Vec<(usize, usize)>);

impl DiffHook for Matches {
    type Error = Infallible;

    fn equal(&mut self, old: usize, new: usize, len: usize) -> Result<(), Infallible> {
        self.0.extend((old..old + len).zip(new..));
        Ok(())
    }
}
