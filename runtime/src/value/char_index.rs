//! Finding a character in non-ASCII text without scanning from its start each time.

use super::Str;
use crate::eval::Frame;

/// Characters between two recorded offsets.
const STRIDE: usize = 16;
const REMEMBERED_TEXTS: usize = 8;

/// Byte offsets of every [`STRIDE`]th character, for the texts indexed most recently.
///
/// A text is known by its address, so strings that extend one another in place share an index. The
/// collector empties this, since it may give an address to other text.
#[derive(Default)]
pub(crate) struct CharIndexes(Vec<(usize, Vec<u32>)>);

impl CharIndexes {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn offset(&mut self, text: &str, position: usize) -> usize {
        let address = text.as_ptr() as usize;
        match self.0.iter().position(|(known, _)| *known == address) {
            Some(0) => {}
            Some(found) => self.0[..=found].rotate_right(1),
            None => {
                self.0.truncate(REMEMBERED_TEXTS - 1);
                self.0.insert(0, (address, vec![0]));
            }
        }
        let offsets = &mut self.0[0].1;
        while offsets.len() <= position / STRIDE {
            offsets.push(advance(text, offsets[offsets.len() - 1] as usize, STRIDE) as u32);
        }
        advance(text, offsets[position / STRIDE] as usize, position % STRIDE)
    }
}

fn advance(text: &str, mut offset: usize, chars: usize) -> usize {
    for _ in 0..chars {
        offset += text.as_bytes()[offset].leading_ones().max(1) as usize;
    }
    offset
}

impl<'v> Str<'v> {
    /// Where the character at `position` starts. The position may be the end of the string.
    #[inline]
    pub fn byte_offset(self, cx: &Frame<'v>, position: usize) -> usize {
        if self.is_ascii() { position } else { self.search_offset(cx, position) }
    }

    fn search_offset(self, cx: &Frame<'v>, position: usize) -> usize {
        let from_end = self.char_count() - position;
        if position <= STRIDE {
            advance(&self, 0, position)
        } else if from_end <= STRIDE {
            self.len() - self.chars().rev().take(from_end).map(char::len_utf8).sum::<usize>()
        } else {
            cx.evaluation().char_indexes.borrow_mut().offset(&self, position)
        }
    }

    #[inline]
    pub fn char_at(self, cx: &Frame<'v>, position: usize) -> Option<char> {
        if position >= self.char_count() {
            return None;
        }
        self[self.byte_offset(cx, position)..].chars().next()
    }
}
