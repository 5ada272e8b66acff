//! Writes YAML in go-yaml's layouts, so that moving from a Go tool gives no diff.
//!
//! It departs from go-yaml only where a string would not read back; `tests.rs` lists the cases.

mod lookalike;
mod number;
mod order;
mod scalar;
mod style;
#[cfg(test)]
mod tests;

pub use order::sort_keys;
use scalar::Place;
use style::Style;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// gojsontoyaml: go-yaml v2 with long lines left whole.
    V2Unfolded,
    /// kubecfg's `manifestYaml`: go-yaml v2, which folds lines past 80 columns.
    V2,
    /// Tanka's exports: the same, but every number is a float, so that a million is `1e+06`.
    V2Floats,
    /// Tanka's `manifestYamlFromJson`: go-yaml v3, which indents by four.
    V3,
}

/// A key with more bytes than this takes the `? key` form.
const LONGEST_SIMPLE_KEY: usize = 128;

/// Appends one document to a string, which must be empty or end a line.
pub struct Emitter<'a> {
    dialect: Dialect,
    out: &'a mut String,
    open: Vec<Collection>,
    last: Last,
}

#[derive(Clone, Copy)]
struct Collection {
    /// The column of its dashes or keys.
    indent: usize,
    sequence: bool,
}

/// How the output ends so far.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    LineBreak,
    /// `key:`
    Key,
    /// A `-`, `?` or `:` in the margin, after which a collection starts on the same line.
    Indicator,
    Value,
}

impl<'a> Emitter<'a> {
    pub fn new(dialect: Dialect, out: &'a mut String) -> Self {
        Self { dialect, out, open: Vec::new(), last: Last::LineBreak }
    }

    pub fn null(&mut self) {
        self.word("null");
    }

    pub fn boolean(&mut self, value: bool) {
        self.word(if value { "true" } else { "false" });
    }

    /// `value` must be finite.
    pub fn number(&mut self, value: f64) {
        self.word("");
        number::write(self.out, self.dialect, value);
    }

    pub fn string(&mut self, text: &str) {
        self.word("");
        self.scalar(text, style::choose(self.dialect, text));
    }

    /// Of `len`, only whether it is zero matters.
    pub fn begin_sequence(&mut self, len: usize) {
        self.begin(true, len);
    }

    pub fn end_sequence(&mut self) {
        self.open.pop();
    }

    /// Of `len`, only whether it is zero matters.
    pub fn begin_mapping(&mut self, len: usize) {
        self.begin(false, len);
    }

    pub fn key(&mut self, key: &str) {
        // Without quotes, this key would merge its value into the mapping.
        let style = if key == "<<" { Style::Double } else { style::choose(self.dialect, key) };
        self.begin_entry();
        if key.len() <= LONGEST_SIMPLE_KEY && !style::has_break(key, style) {
            scalar::write(self.out, key, style, Place::default());
            self.out.push(':');
            self.last = Last::Key;
        } else {
            self.out.push_str("? ");
            self.scalar(key, style);
            self.begin_entry();
            self.out.push(':');
            self.last = Last::Indicator;
        }
    }

    pub fn end_mapping(&mut self) {
        self.open.pop();
    }

    /// The length of the output string.
    pub fn written(&self) -> usize {
        self.out.len()
    }

    /// Ends the last line.
    pub fn finish(self) {
        if self.last != Last::LineBreak {
            self.out.push('\n');
        }
    }

    /// Starts a value on the current line.
    fn word(&mut self, word: &str) {
        self.dash();
        if self.last != Last::LineBreak {
            self.out.push(' ');
        }
        self.out.push_str(word);
        self.last = Last::Value;
    }

    fn scalar(&mut self, text: &str, style: Style) {
        let place = Place {
            parent: self.indent(),
            indent: self.inner_indent(),
            folds: matches!(self.dialect, Dialect::V2 | Dialect::V2Floats),
        };
        scalar::write(self.out, text, style, place);
        let ends_line = style == Style::Literal && text.ends_with('\n');
        self.last = if ends_line { Last::LineBreak } else { Last::Value };
    }

    fn begin(&mut self, sequence: bool, len: usize) {
        if len == 0 {
            self.word(if sequence { "[]" } else { "{}" });
        } else {
            self.dash();
        }
        let flush = sequence && self.last == Last::Key && self.dialect != Dialect::V3;
        let indent =
            if flush || self.open.is_empty() { self.indent() } else { self.inner_indent() };
        self.open.push(Collection { indent, sequence });
    }

    fn dash(&mut self) {
        if self.open.last().is_some_and(|parent| parent.sequence) {
            self.begin_entry();
            self.out.push('-');
            self.last = Last::Indicator;
        }
    }

    /// Moves to the column of the innermost collection.
    fn begin_entry(&mut self) {
        let mut spaces = self.indent();
        match (self.last, self.open.as_slice()) {
            (Last::LineBreak, _) => {}
            (Last::Indicator, [.., parent, _]) => spaces -= parent.indent + 1,
            _ => self.out.push('\n'),
        }
        scalar::pad(self.out, spaces);
    }

    fn indent(&self) -> usize {
        self.open.last().map_or(0, |collection| collection.indent)
    }

    /// The column of lines that belong to the current entry.
    fn inner_indent(&self) -> usize {
        let in_sequence = self.open.last().is_some_and(|parent| parent.sequence);
        if self.dialect == Dialect::V3 && !in_sequence {
            (self.indent() + 1).next_multiple_of(4)
        } else {
            self.indent() + 2
        }
    }
}
