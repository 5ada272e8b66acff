//! Finding a character in non-ASCII text without scanning from its start each time.
//!
//! An index describes a stretch of memory and not one string. So the slices of a text share its
//! index, and so do the strings that extend it in place at either end.

use std::collections::BTreeMap;

use super::Str;
use super::memos::slot_of;
use crate::eval::Frame;
use crate::text::utf8::{advance, count_chars, retreat};

/// Characters between two marks.
const STRIDE: usize = 32;
const BOOKMARKS: usize = 64;

/// Marks at every [`STRIDE`]th character on both sides of an address, the anchor.
struct Index {
    anchor: usize,
    /// Distances from the anchor in bytes. Both start with the anchor's own mark.
    before: Vec<u32>,
    after: Vec<u32>,
}

impl Index {
    fn first_mark(&self) -> usize {
        self.anchor - self.before[self.before.len() - 1] as usize
    }

    fn last_mark(&self) -> usize {
        self.anchor + self.after[self.after.len() - 1] as usize
    }

    /// The address of a mark. Those before the anchor have negative numbers.
    fn mark(&self, number: isize) -> usize {
        match usize::try_from(number) {
            Ok(number) => self.anchor + self.after[number] as usize,
            Err(_) => self.anchor - self.before[number.unsigned_abs()] as usize,
        }
    }

    /// Characters from the anchor to the start of `text`, which must reach a mark.
    fn locate(&mut self, text: &str) -> isize {
        let start = text.as_ptr() as usize;
        while let Some(bytes) = self.first_mark().checked_sub(start)
            && let Some(offset) = retreat(text, bytes, STRIDE)
        {
            self.before.push((self.anchor - start - offset) as u32);
        }
        let next = match start.checked_sub(self.anchor) {
            Some(gap) => self.after.partition_point(|&mark| (mark as usize) < gap) as isize,
            None => {
                1 - self.before.partition_point(|&mark| mark as usize <= self.anchor - start)
                    as isize
            }
        };
        next * STRIDE as isize - count_chars(&text[..self.mark(next) - start]) as isize
    }
}

/// Where a text lies in its index, and the character that was last found in it.
#[derive(Clone, Copy, Default)]
struct Bookmark {
    start: usize,
    index: usize,
    from_anchor: isize,
    position: usize,
    offset: usize,
}

#[derive(Default)]
pub(super) struct CharIndexes {
    indexes: Vec<Index>,
    by_anchor: BTreeMap<usize, usize>,
    /// By a hash of the text's address.
    bookmarks: Vec<Bookmark>,
}

impl CharIndexes {
    /// `position` is more than [`STRIDE`].
    fn offset(&mut self, text: &str, position: usize) -> usize {
        let start = text.as_ptr() as usize;
        let slot = slot_of(start, BOOKMARKS);
        if self.bookmarks.get(slot).is_none_or(|bookmark| bookmark.start != start) {
            self.bookmarks.resize(BOOKMARKS, Bookmark::default());
            let index = self.index_for(text);
            let from_anchor = self.indexes[index].locate(text);
            self.bookmarks[slot] = Bookmark { start, index, from_anchor, position: 0, offset: 0 };
        }
        let bookmark = self.bookmarks[slot];
        let offset = match position.wrapping_sub(bookmark.position) {
            ahead @ ..STRIDE => advance(text, bookmark.offset, ahead),
            _ => {
                let wanted = bookmark.from_anchor + position as isize;
                let mark = self.reach(bookmark.index, text, wanted.div_euclid(STRIDE as isize));
                advance(text, mark - start, wanted.rem_euclid(STRIDE as isize) as usize)
            }
        };
        self.bookmarks[slot] = Bookmark { position, offset, ..bookmark };
        offset
    }

    /// An index that has a mark in `text`, which is longer than a stride.
    fn index_for(&mut self, text: &str) -> usize {
        let start = text.as_ptr() as usize;
        let below = self.by_anchor.range(..=start).next_back();
        let found = (below.filter(|(_, index)| self.indexes[**index].last_mark() >= start))
            .or_else(|| self.by_anchor.range(start..start + text.len()).next());
        found.map(|(_, index)| *index).unwrap_or_else(|| {
            self.by_anchor.insert(start, self.indexes.len());
            self.indexes.push(Index { anchor: start, before: vec![0], after: vec![0] });
            self.indexes.len() - 1
        })
    }

    /// The address of a mark in `text`, to which the index is extended if need be.
    fn reach(&mut self, index: usize, text: &str, number: isize) -> usize {
        let (index, start) = (&mut self.indexes[index], text.as_ptr() as usize);
        if index.after.len() as isize <= number {
            let old_end = index.last_mark();
            let mut offset = old_end - start;
            index.after.resize_with(number as usize + 1, || {
                offset = advance(text, offset, STRIDE);
                (start + offset - index.anchor) as u32
            });
            // Otherwise each index that this one has overtaken could grow to cover the same text.
            self.by_anchor.extract_if(old_end + 1..=start + offset, |_, _| true).for_each(drop);
        }
        index.mark(number)
    }
}

impl<'v> Str<'v> {
    /// Where the character at `position` starts. The position may be the end of the string.
    #[inline]
    pub fn byte_offset(self, cx: &Frame<'v>, position: usize) -> usize {
        if self.is_ascii() { position } else { self.search_offset(cx, position) }
    }

    fn search_offset(self, cx: &Frame<'v>, position: usize) -> usize {
        let from_end = self.char_count() - position;
        if from_end <= STRIDE / 4 {
            retreat(&self, self.len(), from_end).expect("the position is in the string")
        } else if position <= 4 * STRIDE {
            advance(&self, 0, position)
        } else {
            cx.evaluation().memos.char_indexes.borrow_mut().offset(&self, position)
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

#[test]
fn overlapping_slices_agree_with_a_scan() {
    let whole: String = (0..3000).map(|at| ['a', 'é', '漢', '🦀'][at * at / 7 % 4]).collect();
    let offsets: Vec<usize> = whole.char_indices().map(|(offset, _)| offset).collect();
    let mut state = 1usize;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) % limit
    };
    for _ in 0..500 {
        let mut indexes = CharIndexes::default();
        for _ in 0..100 {
            let first = below(290) * 10;
            let length = STRIDE + 1 + below((2999 - STRIDE - first).min(600));
            let position = STRIDE + 1 + below(length - STRIDE);
            let text = &whole[offsets[first]..offsets[first + length]];
            assert_eq!(indexes.offset(text, position), offsets[first + position] - offsets[first]);
        }
    }
}
