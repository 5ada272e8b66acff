//! Reads Go's syntax into a tree.

use std::mem::take;

use regex_syntax::hir::ClassUnicode;

use super::class;
use super::scanner::{Fault, Scanner};
use super::tree::{Anchor, Kind, NodeId, Repeat, Tree};

const ESCAPED_ANCHORS: [(&str, Anchor); 4] = [
    ("A", Anchor::TextStart),
    ("z", Anchor::TextEnd),
    ("b", Anchor::WordBoundary),
    ("B", Anchor::NoWordBoundary),
];

#[derive(Clone, Copy, Default)]
struct Flags {
    ignores_case: bool,
    is_multiline: bool,
    dot_matches_newline: bool,
    swaps_greed: bool,
}

/// A parenthesis that is still open, or the whole pattern.
#[derive(Default)]
struct OpenGroup {
    start: usize,
    number: Option<u32>,
    flags: Flags,
    finished_choices: Vec<NodeId>,
    sequence: Vec<NodeId>,
}

struct Parser<'p> {
    scanner: Scanner<'p>,
    /// The offset of the token being read.
    start: usize,
    tree: Tree,
    group: OpenGroup,
    outer_groups: Vec<OpenGroup>,
}

/// Gives the tree and its root.
pub fn parse(pattern: &str) -> Result<(Tree, NodeId), Fault> {
    let mut parser = Parser {
        scanner: Scanner::new(pattern),
        start: 0,
        tree: Tree::default(),
        group: OpenGroup::default(),
        outer_groups: Vec::new(),
    };
    let mut follows_repeat = false;
    while !parser.scanner.rest.is_empty() {
        parser.start = parser.scanner.offset();
        let counts = parser.counts();
        match counts {
            Some(_) if follows_repeat => {
                return Err(parser.fault("follows another repeat: put that one in `(?:...)`"));
            }
            Some((least, most)) => parser.repeat(least, most)?,
            None => parser.token()?,
        }
        follows_repeat = counts.is_some();
    }
    if !parser.outer_groups.is_empty() {
        return Err(parser.scanner.fault(parser.group.start, "is not closed"));
    }
    let root = parser.finish_group()?;
    Ok((parser.tree, root))
}

impl Parser<'_> {
    fn fault(&self, complaint: &'static str) -> Fault {
        self.scanner.fault(self.start, complaint)
    }

    fn add(&mut self, kind: Kind) -> Result<NodeId, Fault> {
        self.tree.add(kind).map_err(|complaint| self.fault(complaint))
    }

    fn push(&mut self, kind: Kind) -> Result<(), Fault> {
        self.add(kind).map(|node| self.group.sequence.push(node))
    }

    fn push_set(&mut self, set: ClassUnicode) -> Result<(), Fault> {
        let node = self.tree.add_set(set).map_err(|complaint| self.fault(complaint))?;
        self.group.sequence.push(node);
        Ok(())
    }

    fn push_literal(&mut self, code_point: u32) -> Result<(), Fault> {
        let ignores_case = self.group.flags.ignores_case;
        match char::from_u32(code_point) {
            Some(character) if !ignores_case => self.push(Kind::Character(character)),
            _ => self.push_set(class::single(code_point, ignores_case)),
        }
    }

    /// Reads anything but a repeat.
    fn token(&mut self) -> Result<(), Fault> {
        let flags = self.group.flags;
        if let Some(set) = class::escaped(&mut self.scanner, flags.ignores_case)? {
            return self.push_set(set);
        }
        match self.scanner.take().expect("the caller saw that more follows") {
            '(' => self.open_group(),
            ')' => self.close_group(),
            '|' => self.finish_choice(),
            '^' if flags.is_multiline => self.push(Kind::Anchor(Anchor::LineStart)),
            '$' if flags.is_multiline => self.push(Kind::Anchor(Anchor::LineEnd)),
            '^' => self.push(Kind::Anchor(Anchor::TextStart)),
            '$' => self.push(Kind::Anchor(Anchor::TextEnd)),
            '.' => self.push_set(class::dot(flags.dot_matches_newline)),
            '[' => {
                let set = class::bracketed(&mut self.scanner, flags.ignores_case)?;
                self.push_set(set)
            }
            '\\' => self.escape(),
            other => self.push_literal(other.into()),
        }
    }

    fn escape(&mut self) -> Result<(), Fault> {
        if self.scanner.skip("Q") {
            let quoted = self.scanner.take_until(r"\E");
            let quoted = quoted.unwrap_or_else(|| take(&mut self.scanner.rest));
            return quoted.chars().try_for_each(|character| self.push_literal(character.into()));
        }
        for (letter, anchor) in ESCAPED_ANCHORS {
            if self.scanner.skip(letter) {
                return self.push(Kind::Anchor(anchor));
            }
        }
        let code_point = self.scanner.escaped_code_point()?;
        self.push_literal(code_point)
    }

    /// Reads a repeat's least and most counts. A `{` that starts no repeat is left as a literal.
    fn counts(&mut self) -> Option<(u32, Option<u32>)> {
        let before = self.scanner.rest;
        let counts = match self.scanner.take()? {
            '*' => Some((0, None)),
            '+' => Some((1, None)),
            '?' => Some((0, Some(1))),
            '{' => self.braced_counts(),
            _ => None,
        };
        if counts.is_none() {
            self.scanner.rest = before;
        }
        counts
    }

    fn braced_counts(&mut self) -> Option<(u32, Option<u32>)> {
        let least = self.count()?;
        if self.scanner.skip(",}") {
            return Some((least, None));
        }
        let most = if self.scanner.skip(",") { self.count()? } else { least };
        self.scanner.skip("}").then_some((least, Some(most)))
    }

    fn count(&mut self) -> Option<u32> {
        match self.scanner.take_digits(10, usize::MAX) {
            "0" => Some(0),
            digits if digits.is_empty() || digits.starts_with('0') => None,
            digits => Some(digits.parse().unwrap_or(u32::MAX)),
        }
    }

    fn repeat(&mut self, least: u32, most: Option<u32>) -> Result<(), Fault> {
        let is_greedy = self.scanner.skip("?") == self.group.flags.swaps_greed;
        if most.is_some_and(|most| most < least) {
            return Err(self.fault("has its greater count first"));
        }
        let inner = self.group.sequence.pop().ok_or_else(|| self.fault("has nothing to repeat"))?;
        self.push(Kind::Repeat(Repeat { least, most, is_greedy }, inner))
    }

    /// Reads what follows a `(`.
    fn open_group(&mut self) -> Result<(), Fault> {
        let mut group = OpenGroup { start: self.start, flags: self.group.flags, ..<_>::default() };
        if ["?=", "?!", "?<=", "?<!"].iter().any(|prefix| self.scanner.skip(prefix)) {
            return Err(self.fault("looks ahead or behind, which Go cannot do"));
        }
        if self.scanner.skip("?P<") || self.scanner.skip("?<") {
            let name = self.scanner.take_until(">").unwrap_or_default();
            if name.is_empty() || !name.as_bytes().iter().all(class::is_word) {
                return Err(self.fault("needs a name of ASCII letters, digits or `_`, then `>`"));
            }
            group.number = Some(self.number_group(name));
        } else if self.scanner.skip("?") {
            if self.read_flags(&mut group.flags)? == ')' {
                self.group.flags = group.flags;
                return Ok(());
            }
        } else {
            group.number = Some(self.number_group(""));
        }
        self.outer_groups.push(std::mem::replace(&mut self.group, group));
        Ok(())
    }

    fn number_group(&mut self, name: &str) -> u32 {
        self.tree.group_names.push(name.to_owned());
        self.tree.group_names.len() as u32
    }

    /// Reads what follows a `(?`, and gives the `:` or `)` that ends it.
    fn read_flags(&mut self, flags: &mut Flags) -> Result<char, Fault> {
        let (mut is_setting, mut previous) = (true, None);
        loop {
            let character = self.scanner.take();
            match character {
                Some('i') => flags.ignores_case = is_setting,
                Some('m') => flags.is_multiline = is_setting,
                Some('s') => flags.dot_matches_newline = is_setting,
                Some('U') => flags.swaps_greed = is_setting,
                Some('-') if is_setting => is_setting = false,
                Some(end @ (':' | ')')) if previous != Some('-') => return Ok(end),
                _ => {
                    return Err(
                        self.fault("is not a group that Go has: its flags are i, m, s and U")
                    );
                }
            }
            previous = character;
        }
    }

    fn close_group(&mut self) -> Result<(), Fault> {
        let outer = self.outer_groups.pop().ok_or_else(|| self.fault("closes no group"))?;
        let node = self.finish_group()?;
        self.group = outer;
        self.group.sequence.push(node);
        Ok(())
    }

    fn finish_choice(&mut self) -> Result<(), Fault> {
        let sequence = take(&mut self.group.sequence);
        self.add(Kind::Sequence(sequence)).map(|node| self.group.finished_choices.push(node))
    }

    fn finish_group(&mut self) -> Result<NodeId, Fault> {
        self.start = self.group.start;
        self.finish_choice()?;
        let choices = take(&mut self.group.finished_choices);
        let node = self.add(Kind::Choice(choices))?;
        self.group.number.map_or(Ok(node), |number| self.add(Kind::Group(number, node)))
    }
}
