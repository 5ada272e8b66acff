//! Conservative mark and sweep.
//!
//! Any word that could point into a cell keeps that cell. No type needs tracing code, and neither
//! generated code nor builtins register their roots. Numbers never look like pointers.

use std::cell::Cell;
use std::ops::Range;

use super::Contents;
use super::classes::{BLOCK, SIZES, cell_at};
use super::space::{Marks, Space, Use};
use crate::{platform, word};

const LOOKAHEAD: usize = 8;
/// Reading this many words takes about as long as fetching another cell.
const WORDS_FOR_A_CELL: usize = 64;
/// A longer cell is read in parts, so that its elements do not all wait in the list at once.
const LONGEST_SCAN: usize = 256;

pub struct Marker<'a> {
    space: &'a Space,
    unscanned: Vec<&'a [Cell<u64>]>,
    /// Words that were dealt with lately. Sites, names and mixins recur all over the heap.
    recent: [u64; 256],
}

impl<'a> Marker<'a> {
    pub fn new(space: &'a mut Space) -> Self {
        for block in space.regions.iter_mut().flat_map(|region| &mut region.blocks) {
            block.marks = Marks::default();
        }
        Marker { space, unscanned: Vec::new(), recent: [0; 256] }
    }

    /// Optimised loops may hold only the address just past what they are reading.
    pub fn mark_root(&mut self, word: u64) {
        self.mark(word);
        self.mark(word.wrapping_sub(1));
    }

    #[inline(always)]
    fn mark(&mut self, word: u64) {
        if word >= word::FIRST_NUMBER || word == 0 {
            return;
        }
        let recent = &mut self.recent[(word.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as usize];
        if *recent == word {
            return;
        }
        *recent = word;
        let address = (word & word::PAYLOAD) as usize;
        let Some((region, mut index)) = self.space.find(address) else { return };
        if let Use::InsideLarge { back } = region.blocks[index].usage {
            index -= back as usize;
        }
        let (block, base) = (&region.blocks[index], region.base + index * BLOCK);
        let (cell, size) = match block.usage {
            Use::Cells { class } => {
                let size = SIZES[usize::from(class)];
                let cell = cell_at(address - base, class.into());
                if (cell + 1) * size > BLOCK {
                    return;
                }
                (cell, size)
            }
            Use::Large { blocks } => (0, blocks as usize * BLOCK),
            Use::Free | Use::InsideLarge { .. } => return,
        };
        if block.marks.set(cell) && block.contents == Contents::Words {
            self.unscanned.push(region.memory.words(base + cell * size..base + (cell + 1) * size));
        }
    }

    /// Marks all that the roots lead to, unless that is over `budget` cells. A long one counts as many.
    pub fn finish(mut self, budget: usize) -> bool {
        let mut spent = 0;
        // Most cells are not in the CPU's cache, so each is asked for a few turns before it is read.
        let mut fetching = <[&[Cell<u64>]; LOOKAHEAD]>::default();
        for turn in (0..LOOKAHEAD).cycle() {
            let mut next = self.unscanned.pop().unwrap_or_default();
            if next.len() > LONGEST_SCAN {
                self.unscanned.push(&next[LONGEST_SCAN..]);
                next = &next[..LONGEST_SCAN];
            }
            if next.is_empty() && fetching.iter().all(|cell| cell.is_empty()) {
                return true;
            }
            spent += next.len().div_ceil(WORDS_FOR_A_CELL);
            if spent + self.unscanned.len() > budget {
                break;
            }
            platform::prefetch(next.as_ptr().addr());
            for word in std::mem::replace(&mut fetching[turn], next) {
                self.mark(word.get());
            }
        }
        false
    }
}

/// Frees the blocks with no marked cell, reports those with some room, and returns the live bytes.
pub fn sweep(space: &mut Space, mut has_room: impl FnMut(Contents, usize, usize)) -> usize {
    let mut live = 0;
    for region in &mut space.regions {
        for index in 0..region.blocks.len() {
            let block = &region.blocks[index];
            let (marked, blocks) = (block.marks.count(), &mut region.blocks[index..]);
            match blocks[0].usage {
                Use::Cells { .. } if marked == 0 => blocks[0].usage = Use::Free,
                Use::Cells { class } => {
                    let size = SIZES[usize::from(class)];
                    live += marked * size;
                    if marked < BLOCK / size {
                        has_room(blocks[0].contents, class.into(), region.base + index * BLOCK);
                    }
                }
                Use::Large { blocks: count } if marked == 0 => {
                    blocks[..count as usize].iter_mut().for_each(|block| block.usage = Use::Free);
                }
                Use::Large { blocks } => live += blocks as usize * BLOCK,
                Use::Free | Use::InsideLarge { .. } => {}
            }
        }
    }
    space.gather_free_blocks();
    live
}

/// Overwrites and forgets the unmarked cells of `cells`, so that a missed root shows.
pub fn poison_unmarked(space: &Space, cells: &mut Vec<Range<usize>>) {
    cells.retain(|cell| {
        let (region, index) = space.find(cell.start).expect("the cell is in the heap");
        let offset = cell.start - region.base - index * BLOCK;
        let is_live = region.blocks[index].marks.get(offset / cell.len());
        if !is_live {
            space.fill(cell.clone(), u64::from_ne_bytes([0xDB; 8]));
        }
        is_live
    });
}
