//! Finding the line and column of an offset, in a time that does not depend on the size of the text.

use super::Position;

/// No search reads more bytes than this, apart from those that the index has yet to cover.
const BLOCK: usize = 512;

/// A source file's text, or only as much of it as a trace needs.
#[derive(Clone, Copy)]
pub enum SourceText<'a> {
    Whole(&'a [u8]),
    /// The result of [`line_starts`].
    LineStarts(&'a [u32]),
}

impl SourceText<'_> {
    pub(crate) fn address(self) -> usize {
        match self {
            SourceText::Whole(text) => text.as_ptr().addr(),
            SourceText::LineStarts(starts) => starts.as_ptr().addr(),
        }
    }
}

/// The offset of each line, and so never empty.
pub fn line_starts(text: &[u8]) -> Vec<u32> {
    [0].into_iter().chain(memchr::memchr_iter(b'\n', text).map(|end| end as u32 + 1)).collect()
}

/// The line that some offset is on.
#[derive(Clone, Copy, Default)]
struct Line {
    /// How many lines come before it.
    earlier: u32,
    start: u32,
}

impl Line {
    /// The line of `to`, where this is the line of `from`.
    fn advance(self, text: &[u8], from: usize, to: usize) -> Line {
        let passed = &text[from..to];
        memchr::memrchr(b'\n', passed).map_or(self, |last| Line {
            earlier: self.earlier + memchr::memchr_iter(b'\n', passed).count() as u32,
            start: (from + last + 1) as u32,
        })
    }
}

/// An index of one text, which grows only as far as it is asked about.
#[derive(Default)]
pub struct LineIndex {
    /// The line at the end of each block.
    block_ends: Vec<Line>,
}

impl LineIndex {
    /// `text` must be the same each time.
    pub fn position(&mut self, text: SourceText, offset: usize) -> Position {
        let text = match text {
            SourceText::Whole(text) => text,
            SourceText::LineStarts(starts) => {
                let line = starts.partition_point(|&start| start as usize <= offset);
                return Position {
                    line: line as u32,
                    column: offset as u32 - starts[line - 1] + 1,
                };
            }
        };
        let offset = offset.min(text.len());
        let block = offset / BLOCK;
        for next in self.block_ends.len()..block {
            let end = self.at_start_of(next).advance(text, next * BLOCK, (next + 1) * BLOCK);
            self.block_ends.push(end);
        }
        let line = self.at_start_of(block).advance(text, block * BLOCK, offset);
        Position { line: line.earlier + 1, column: offset as u32 - line.start + 1 }
    }

    fn at_start_of(&self, block: usize) -> Line {
        block.checked_sub(1).map_or(Line::default(), |previous| self.block_ends[previous])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_counting_from_the_start() {
        let lengths = [BLOCK - 1, 0, BLOCK - 2, BLOCK, 3, 3 * BLOCK + 7, 0, 0, 40];
        let text = lengths.map(|length| "x".repeat(length)).join("\n");
        let (mut index, starts) = (LineIndex::default(), line_starts(text.as_bytes()));
        // The step is a prime, so this reaches each offset, in no helpful order.
        for offset in (0..=text.len()).map(|turn| turn * 7919 % (text.len() + 1)) {
            let lines: Vec<_> = text[..offset].split('\n').collect();
            let (line, column) = (lines.len() as u32, lines[lines.len() - 1].len() as u32 + 1);
            for text in [SourceText::Whole(text.as_bytes()), SourceText::LineStarts(&starts)] {
                assert_eq!(index.position(text, offset), Position { line, column });
            }
        }
    }
}
