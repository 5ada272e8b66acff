//! Finds the indentation of each line, by following the column along the plan.

use std::ops::Range;

use crate::plan::{Indents, MarginId, Mark, Plan, Role, Rule, Word};

/// What was decided for one word. Where there is nothing, the source's indentation stays.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub lines: Option<Indents<u32>>,
    /// For a text block, those of its text and of its closing `|||`.
    pub text_block: Option<Indents<u32>>,
}

/// A placement for each word. `level` is the number of spaces to indent by.
pub fn indents(plan: &Plan, level: u32, source_length: usize) -> Vec<Placement> {
    let mut ruler = Ruler {
        plan,
        level,
        column: 0,
        stops: vec![0; 2 * plan.margins.len()],
        placements: vec![Placement::default(); plan.words.len()],
        allowance: 1_000_000 + 4 * source_length,
    };
    if level > 0 {
        let end = Mark { word: plan.words.len(), margin: plan.margins.len() };
        ruler.measure(&(Mark { word: 0, margin: 1 }..end));
    }
    ruler.placements
}

struct Ruler<'a> {
    plan: &'a Plan<'a>,
    level: u32,
    column: u32,
    stops: Vec<u32>,
    placements: Vec<Placement>,
    /// How many more words and comments may be measured before filters stop going back to their arrays.
    /// Each level of filtered arrays doubles the work, so this bounds the recursion too.
    allowance: usize,
}

impl Ruler<'_> {
    fn measure(&mut self, range: &Range<Mark>) {
        let (Plan { words, margins, .. }, mut at) = (self.plan, range.start);
        while at.word < range.end.word {
            let word = &words[at.word];
            while margins.get(at.margin).is_some_and(|margin| margin.word as usize == at.word) {
                self.set_stops(MarginId(at.margin as u32), word);
                at.margin += 1;
            }
            self.placements[at.word] = self.place(word);
            self.allowance = self.allowance.saturating_sub(1 + word.gap.0.len());
            at.word += 1;
            if let Role::Filter(filter) = word.role {
                if self.allowance > 0 {
                    self.measure(&filter.array);
                }
                at = filter.after_condition;
            }
        }
    }

    fn set_stops(&mut self, id: MarginId, word: &Word) {
        let margin = &self.plan.margins[id.0 as usize];
        let outer_block = self.stops[margin.outer.block().index()];
        let line_up = |is_padded: bool| {
            let column = self.column.saturating_add(is_padded.into());
            (if margin.carries_blocks { column } else { outer_block }, column)
        };
        let nested = outer_block.saturating_add(self.level);
        let (block, continuation) = match (margin.rule, word.gap.starts_with_break()) {
            (Rule::Nest { .. }, true) => (nested, nested),
            (Rule::Nest { is_padded }, false) => line_up(is_padded),
            (Rule::Follow, true) => (outer_block, self.stops[margin.outer.continuation().index()]),
            (Rule::Follow, false) => line_up(word.counted_space.after_previous),
        };
        self.stops[id.block().index()] = block;
        self.stops[id.continuation().index()] = continuation;
    }

    fn place(&mut self, word: &Word) -> Placement {
        let lines = word.stops.map(|stops| Indents {
            earlier_lines: self.stops[stops.earlier_lines.index()],
            last_line: self.stops[stops.last_line.index()],
        });
        if let Some(lines) = lines {
            let mut wants_space = word.counted_space.after_previous;
            for piece in word.gap.0 {
                match piece.breaks() {
                    true => self.column = lines.last_line,
                    false => self.advance(u32::from(wants_space) + piece.comment.len() as u32),
                }
                wants_space = !piece.breaks();
            }
            self.advance((wants_space && word.counted_space.before_word).into());
        }
        let mut text_block = None;
        if let Role::TextBlock(_, stop) = word.role {
            self.column = self.stops[stop.index()];
            let earlier_lines = self.column.saturating_add(self.level);
            text_block = Some(Indents { earlier_lines, last_line: self.column });
        }
        self.advance(word.counted_width);
        Placement { lines, text_block }
    }

    fn advance(&mut self, width: u32) {
        self.column = self.column.saturating_add(width);
    }
}
