//! What was found on the way back from a value, and its text.

use std::fmt::Write;
use std::rc::Rc;

use jitsonnet_launcher::value_path::ValuePath;

use crate::spots::Spot;

const MOST_LINES: usize = 200;
/// Of more layers, those in the middle are left out.
const MOST_LAYERS: usize = 40;
const MOST_SOURCES: usize = 100;
const MOST_SOURCES_SHOWN: usize = 5;
const MOST_REPLACEMENTS: usize = 5;
/// Characters of code on one line.
const WIDEST_CODE: usize = 60;

struct Line {
    depth: usize,
    label: String,
    /// A heading has none.
    detail: Option<String>,
}

#[derive(Default)]
pub struct Explanation {
    lines: Vec<Line>,
    /// The code that the value is made of, in the end.
    sources: Vec<Spot>,
    /// The user's own code that chose among sources that are all in libraries.
    deciders: Vec<Spot>,
    replacements: Vec<String>,
    /// The start of the path, up to its first hidden field.
    pub(super) hidden: Option<String>,
    pub(super) is_cut_short: bool,
    /// The search for the user's own code stopped early.
    pub(super) is_incomplete: bool,
    /// It keeps no lines, and only the user's own sources.
    is_silent: bool,
}

/// The spot's place, and the start of its code on one line.
fn detail(spot: &Spot) -> String {
    let words =
        spot.code().split_whitespace().flat_map(|word| [' '].into_iter().chain(word.chars()));
    let mut characters =
        words.map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c });
    let code: String = characters.by_ref().take(WIDEST_CODE).collect();
    let rest = if characters.next().is_some() { "..." } else { "" };
    format!("{} {code}{rest}", spot.place().beginning())
}

impl Explanation {
    pub(super) fn silent() -> Explanation {
        Explanation { is_silent: true, ..Explanation::default() }
    }

    fn push(&mut self, line: Line) {
        self.is_cut_short |= self.lines.len() == MOST_LINES;
        if !self.is_cut_short && !self.is_silent {
            self.lines.push(line);
        }
    }

    /// A recursion comes by the same code again and again, which is shown once.
    pub(super) fn add(&mut self, depth: usize, label: &str, spot: Spot) {
        if self.is_silent {
            return;
        }
        let detail = Some(detail(&spot));
        let mut chain = self.lines.iter().rev().take_while(|line| line.depth == depth);
        if !chain.any(|line| line.label == label && line.detail == detail) {
            self.push(Line { depth, label: label.to_owned(), detail });
        }
    }

    pub(super) fn add_heading(&mut self, depth: usize, label: String) {
        self.push(Line { depth, label, detail: None });
    }

    pub(super) fn add_layer(&mut self, depth: usize, label: String, spot: Option<Spot>) {
        let detail = spot.as_ref().map_or("(made by std, or read from JSON)".to_owned(), detail);
        self.push(Line { depth, label, detail: Some(detail) });
    }

    /// The positions to show among `count` layers, with `None` for a gap.
    pub(super) fn shown_layers(count: usize) -> impl Iterator<Item = Option<usize>> {
        let gap = MOST_LAYERS / 2..count.saturating_sub(MOST_LAYERS / 2).max(MOST_LAYERS / 2);
        let (lower, upper) = (0..gap.start.min(count), gap.end..count);
        lower.map(Some).chain(gap.take(1).map(|_| None)).chain(upper.map(Some))
    }

    pub(super) fn add_source(&mut self, spot: Spot) {
        if (spot.file.is_own() || !self.is_silent)
            && self.sources.len() < MOST_SOURCES
            && !self.sources.iter().any(|known| known.contains(&spot))
        {
            self.sources.push(spot);
        }
    }

    pub(super) fn has_own_source(&self) -> bool {
        self.sources.iter().any(|spot| spot.file.is_own())
    }

    /// The first of the lines that the conclusion shows.
    pub(super) fn chief_source(&self) -> Option<Spot> {
        self.sources.iter().find(|spot| spot.file.is_own()).or(self.sources.first()).cloned()
    }

    /// Takes what a search inside the value has found.
    pub(super) fn add_contents(&mut self, found: Explanation) {
        self.is_incomplete = found.is_incomplete || found.is_cut_short;
        found.sources.into_iter().for_each(|spot| self.add_source(spot));
    }

    pub(super) fn add_deciders(&mut self, found: Explanation) {
        self.deciders = found.sources;
    }

    /// The source, if the whole story is one line of a library.
    pub(super) fn lone_library_source(&self) -> Option<Spot> {
        match (&self.lines[..], &self.sources[..]) {
            ([_], [source]) if !source.file.is_own() => Some(source.clone()),
            _ => None,
        }
    }

    /// Adds the lines of `story`, which is that of the object or array that the value is part of.
    pub(super) fn add_whole(&mut self, way: &ValuePath, story: Explanation) {
        self.add_heading(0, format!("in {way}:"));
        story.lines.into_iter().for_each(|line| self.push(Line { depth: line.depth + 1, ..line }));
    }

    pub(super) fn add_replacement(&mut self, way: &ValuePath, loser: Spot, winner: &Spot) {
        if self.replacements.len() < MOST_REPLACEMENTS {
            self.replacements.push(format!(
                "On the way, {way} was replaced as a whole. To merge, the later one needs `+:`.\n  \
                 lost  {}\n  wins  {}\n",
                detail(&loser),
                detail(winner)
            ));
        }
    }

    /// Paragraphs, each after an empty line.
    pub fn text(&self, colour: bool) -> String {
        let mut out = String::new();
        if let Some(hidden) = &self.hidden {
            _ = writeln!(out, "\n{hidden} is hidden with `::`, so it is not in the output.");
        }
        self.replacements.iter().for_each(|note| _ = write!(out, "\n{note}"));
        if !self.lines.is_empty() {
            out += "\nHow it came to be:\n";
        }
        let width =
            |line: &Line| line.detail.as_ref().map_or(0, |_| 2 * line.depth + line.label.len());
        let column = self.lines.iter().map(width).max().unwrap_or(0).min(30);
        for Line { depth, label, detail } in &self.lines {
            let label = "  ".repeat(*depth) + label;
            _ = match detail {
                Some(detail) => writeln!(out, "  {label:column$}  {detail}"),
                None => writeln!(out, "  {label}"),
            };
        }
        if self.is_cut_short {
            out += "  ... and more, which is not shown. A longer path has a shorter story.\n";
        }
        out + &self.conclusion(colour)
    }

    /// The lines to edit, with the user's own in preference.
    fn conclusion(&self, colour: bool) -> String {
        let (own, others): (Vec<_>, Vec<_>) =
            self.sources.iter().partition(|spot| spot.file.is_own());
        let (heading, shown) = match (own.len(), others.len()) {
            (0, 0) => return String::new(),
            (1, 0) => ("It is set here:", own),
            (_, 0) => ("It is made from this code:", own),
            (0, 1) => ("It is set in a library:", others),
            (0, _) => ("It is made from this code of libraries:", others),
            _ => ("It is made from libraries, and from your own code here:", own),
        };
        let mut out = excerpts(heading, shown, colour);
        if self.has_own_source() {
            return out;
        }
        out += &match &self.deciders[..] {
            [] if self.is_incomplete => {
                "The search inside it for your own code stopped early. Give a longer path.\n"
                    .to_owned()
            }
            [] => {
                "To change it, override one of the fields above in a file of your own.\n".to_owned()
            }
            own => excerpts(
                "Your own code steers the library's choice here:",
                own.iter().collect(),
                colour,
            ),
        };
        out
    }
}

/// A paragraph that shows the lines of `spots`. Those that share a line get one mark.
fn excerpts(heading: &str, spots: Vec<&Spot>, colour: bool) -> String {
    let mut lines: Vec<Spot> = Vec::new();
    for spot in spots {
        let line = |spot: &Spot| (Rc::as_ptr(&spot.file), spot.place().start.line);
        match lines.iter_mut().find(|known| line(known) == line(spot)) {
            Some(Spot { span, .. }) => {
                *span = span.start.min(spot.span.start)..span.end.max(spot.span.end);
            }
            None => lines.push(spot.clone()),
        }
    }
    let mut out = format!("\n{heading}\n");
    for place in lines.iter().take(MOST_SOURCES_SHOWN).map(Spot::place) {
        _ = write!(out, "{}\n{}", place.beginning(), place.show_line(colour));
    }
    if lines.len() > MOST_SOURCES_SHOWN {
        out += "... and more.\n";
    }
    out
}
