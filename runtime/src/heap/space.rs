//! The address space of a heap: mapped regions, cut into blocks.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ops::Range;

use super::Contents;
use super::classes::{BLOCK, MOST_CELLS};
use crate::platform::{self, HUGE_PAGE, Mapping, SMALL_PAGES};

const REGION: usize = 128 << 20;
const LARGEST_SPARE: usize = 32 << 20;
const POPULATE_STEP: usize = 128 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Free,
    Cells { class: u8 },
    Large { blocks: u32 },
    InsideLarge { back: u32 },
}

/// One bit for each cell of a block.
#[derive(Clone, Default)]
pub struct Marks([Cell<u64>; MOST_CELLS / 64]);

impl Marks {
    pub fn get(&self, cell: usize) -> bool {
        self.0[cell / 64].get() >> (cell % 64) & 1 != 0
    }

    /// Returns whether the bit was clear.
    pub fn set(&self, cell: usize) -> bool {
        let was_clear = !self.get(cell);
        self.0[cell / 64].update(|bits| bits | 1 << (cell % 64));
        was_clear
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.get().count_ones() as usize).sum()
    }

    /// The first stretch of unmarked cells within `cells`.
    pub fn free_run(&self, cells: Range<usize>) -> Option<Range<usize>> {
        let start = self.next(cells.start, false).filter(|&start| start < cells.end)?;
        Some(start..self.next(start, true).map_or(cells.end, |end| end.min(cells.end)))
    }

    /// The first cell from `cell` on whose bit is `wanted`.
    fn next(&self, mut cell: usize, wanted: bool) -> Option<usize> {
        loop {
            let word = self.0.get(cell / 64)?.get();
            match (if wanted { word } else { !word }) >> (cell % 64) {
                0 => cell = (cell + 1).next_multiple_of(64),
                bits => return Some(cell + bits.trailing_zeros() as usize),
            }
        }
    }
}

#[derive(Clone)]
pub struct Block {
    pub usage: Use,
    pub contents: Contents,
    pub marks: Marks,
}

pub struct Region {
    pub memory: Mapping,
    pub base: usize,
    capacity: usize,
    /// The blocks handed out so far. Memory past them and past `soiled` is untouched, and so is zero.
    pub blocks: Vec<Block>,
    /// How much earlier heaps used.
    soiled: usize,
}

/// The first region of a heap that has ended.
pub(crate) struct SpareRegion(Region);

impl Region {
    fn map(capacity: usize, is_first: bool) -> Option<Region> {
        let memory = Mapping::new(capacity + HUGE_PAGE)?;
        let small_pages = if is_first { SMALL_PAGES } else { 0 };
        let huge_start = (memory.address() + small_pages).next_multiple_of(HUGE_PAGE);
        platform::prefer_huge_pages(huge_start, capacity - small_pages);
        Some(Region {
            memory,
            base: huge_start - small_pages,
            capacity,
            blocks: Vec::new(),
            soiled: 0,
        })
    }

    #[inline(always)]
    fn block_index(&self, address: usize) -> Option<usize> {
        Some(address.wrapping_sub(self.base) / BLOCK).filter(|&index| index < self.blocks.len())
    }

    fn used(&self) -> usize {
        self.blocks.len() * BLOCK
    }
}

/// Blocks that [`Space::claim`] handed out.
pub struct Claim {
    pub address: usize,
    pub is_zeroed: bool,
}

#[derive(Default)]
pub struct Space {
    pub regions: Vec<Region>,
    /// Stretches of freed blocks as `(length, address)`, so that the best fit is one lookup.
    free: BTreeSet<(usize, usize)>,
}

impl Space {
    pub fn start_with(&mut self, SpareRegion(region): SpareRegion) {
        self.regions.push(region);
    }

    /// Gives nothing if the heap was large, since its work then outweighed the mapping.
    pub fn finish(self) -> Option<SpareRegion> {
        let mut region = self.regions.into_iter().next()?;
        region.soiled = region.soiled.max(region.used());
        region.blocks.clear();
        (region.soiled <= LARGEST_SPARE).then_some(SpareRegion(region))
    }

    /// The region that `address` is in, and the index of its block there.
    #[inline]
    pub fn find(&self, address: usize) -> Option<(&Region, usize)> {
        self.regions.iter().rev().find_map(|region| Some((region, region.block_index(address)?)))
    }

    pub fn block(&self, address: usize) -> &Block {
        let (region, index) = self.find(address).expect("the address is in the heap");
        &region.blocks[index]
    }

    /// Overwrites cells to which nothing live points.
    #[inline(always)]
    pub fn fill(&self, cells: Range<usize>, word: u64) {
        let (region, _) = self.find(cells.start).expect("the cells are in the heap");
        region.memory.words(cells).iter().for_each(|place| place.set(word));
    }

    pub fn claim(&mut self, count: usize, usage: Use, contents: Contents) -> Option<Claim> {
        let claim = self.reuse(count).or_else(|| self.grow(count))?;
        let (first, region) = (self.regions.iter_mut())
            .find_map(|region| Some((region.block_index(claim.address)?, region)))?;
        for (back, block) in (0..).zip(&mut region.blocks[first..first + count]) {
            let usage = if back == 0 { usage } else { Use::InsideLarge { back } };
            *block = Block { usage, contents, marks: Marks::default() };
        }
        Some(claim)
    }

    fn reuse(&mut self, count: usize) -> Option<Claim> {
        let &(length, address) = self.free.range((count, 0)..).next()?;
        self.free.remove(&(length, address));
        if length > count {
            self.free.insert((length - count, address + count * BLOCK));
        }
        Some(Claim { address, is_zeroed: false })
    }

    /// Under a limit on address space, little is mapped ahead of its use. The size does not depend
    /// on the limit, so that a higher one never leaves less over.
    fn next_region(&self) -> usize {
        if platform::address_space_limit().is_none() {
            return REGION;
        }
        let mapped: usize = self.regions.iter().map(|region| region.capacity).sum();
        (mapped / 4).next_multiple_of(HUGE_PAGE).max(4 * HUGE_PAGE)
    }

    fn grow(&mut self, count: usize) -> Option<Claim> {
        let bytes = count * BLOCK;
        let has_room = |region: &Region| region.used() + bytes <= region.capacity;
        if !self.regions.iter().any(has_room) {
            let region = Region::map(bytes.max(self.next_region()), self.regions.is_empty())?;
            self.regions.push(region);
        }
        let region = self.regions.iter_mut().find(|region| has_room(region))?;
        let used = region.used();
        // The first blocks are one for each size class, and a small program barely touches them.
        if count == 1
            && used >= SMALL_PAGES.max(region.soiled)
            && used.is_multiple_of(POPULATE_STEP)
        {
            platform::populate(region.base + used, POPULATE_STEP.min(region.capacity - used));
        }
        let unused = Block { usage: Use::Free, contents: Contents::Bytes, marks: Marks::default() };
        region.blocks.resize(region.blocks.len() + count, unused);
        Some(Claim { address: region.base + used, is_zeroed: used >= region.soiled })
    }

    /// Joins neighbouring free blocks, and unmaps the regions that hold nothing.
    pub fn gather_free_blocks(&mut self) {
        let is_free = |block: &Block| block.usage == Use::Free;
        self.regions.retain(|region| !region.blocks.iter().all(is_free));
        self.free.clear();
        for region in &self.regions {
            let mut address = region.base;
            for stretch in region.blocks.chunk_by(|a, b| is_free(a) == is_free(b)) {
                if is_free(&stretch[0]) {
                    self.free.insert((stretch.len(), address));
                }
                address += stretch.len() * BLOCK;
            }
        }
    }
}
