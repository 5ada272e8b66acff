//! Unified diffs of bytes, in the form that `patch -p0` applies unless parts are masked.

use std::borrow::Cow;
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

/// A part of a text that is compared as it is, but printed as `shown`.
pub struct Mask {
    pub range: Range<usize>,
    pub shown: String,
}

/// A line, or all the lines that one mask joins, so that a changed value stays beside its key.
struct Line<'a> {
    text: &'a [u8],
    shown: Cow<'a, [u8]>,
    /// In the file, from 1.
    number: usize,
}

/// Appends the diff of one file, from its old text to its new. `None` is a file that does not exist.
pub fn unified(out: &mut Vec<u8>, path: &Path, texts: [Option<&[u8]>; 2], masks: &[Vec<Mask>; 2]) {
    for (marker, side) in [b"--- ", b"+++ "].into_iter().zip(texts) {
        let name = side.map_or(Path::new("/dev/null"), |_| path);
        let name = name.as_os_str().as_encoded_bytes();
        // Without the tab, `patch` ends the name at its first space.
        let end: &[u8] = if name.contains(&b' ') { b"\t\n" } else { b"\n" };
        out.extend([marker, name, end].concat());
    }
    let [old, new] = [0, 1].map(|side| lines(texts[side].unwrap_or_default(), &masks[side]));
    let changes = changes(&old, &new);
    for hunk in changes.chunk_by(|a, b| b.old.start - a.old.end <= 2 * CONTEXT) {
        let (first, last) = (&hunk[0], &hunk[hunk.len() - 1]);
        let before = first.old.start.min(CONTEXT);
        let after = (old.len() - last.old.end).min(CONTEXT);
        let header = format!(
            "@@ -{} +{} @@\n",
            span(&old, first.old.start - before..last.old.end + after),
            span(&new, first.new.start - before..last.new.end + after)
        );
        out.extend_from_slice(header.as_bytes());
        let (mut next, mut next_new) = (first.old.start - before, first.new.start - before);
        for change in hunk {
            push_lines(out, b' ', context(&old[next..change.old.start], &new[next_new..]));
            push_lines(out, b'-', &old[change.old.clone()]);
            push_lines(out, b'+', &new[change.new.clone()]);
            (next, next_new) = (change.old.end, change.new.end);
        }
        push_lines(out, b' ', context(&old[next..next + after], &new[next_new..]));
    }
}

fn lines<'a>(text: &'a [u8], masks: &[Mask]) -> Vec<Line<'a>> {
    let line_end =
        |from| memchr::memchr(b'\n', &text[from..]).map_or(text.len(), |at| from + at + 1);
    let (mut lines, mut masks) = (Vec::new(), masks.iter().peekable());
    let (mut start, mut number) = (0, 1);
    while start < text.len() {
        let (mut masked, mut rest, mut end) = (Vec::new(), start, line_end(start));
        while let Some(mask) = masks.next_if(|mask| mask.range.start < end) {
            masked.extend_from_slice(&text[rest..mask.range.start]);
            masked.extend_from_slice(mask.shown.as_bytes());
            rest = mask.range.end;
            if rest >= end {
                end = line_end(rest);
            }
        }
        let tail = &text[rest..end];
        let shown = if masked.is_empty() { tail.into() } else { [&masked, tail].concat().into() };
        lines.push(Line { text: &text[start..end], shown, number });
        number += memchr::memchr_iter(b'\n', &text[start..end]).count();
        start = end;
    }
    lines
}

fn span(lines: &[Line], range: Range<usize>) -> String {
    match &lines[range.clone()] {
        [] => format!("{},0", range.start),
        [only] => format!("{}", only.number),
        [first, ..] => format!("{},{}", first.number, range.len()),
    }
}

/// A line that both sides have is masked if either side masks it.
fn context<'a>(old: &'a [Line], new: &'a [Line]) -> impl Iterator<Item = &'a Line<'a>> {
    old.iter().zip(new).map(|(old, new)| if matches!(old.shown, Cow::Owned(_)) { old } else { new })
}

fn push_lines<'a>(out: &mut Vec<u8>, marker: u8, lines: impl IntoIterator<Item = &'a Line<'a>>) {
    for line in lines {
        out.push(marker);
        out.extend_from_slice(&line.shown);
        if !line.text.ends_with(b"\n") {
            out.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}

/// The search is quadratic in the number of differences, so it sees only the lines that both
/// sides have, as numbers. That makes the usual sweeping change, such as a new label, linear.
fn changes(old: &[Line], new: &[Line]) -> Vec<Change> {
    let mut ids = HashMap::new();
    let old_ids: Vec<_> = (old.iter().enumerate())
        .map(|(index, line)| *ids.entry(line.text).or_insert(index))
        .collect();
    let (new_lines, new_ids): (Vec<_>, Vec<_>) = (new.iter().enumerate())
        .filter_map(|(index, line)| Some((index, *ids.get(line.text)?)))
        .unzip();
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
