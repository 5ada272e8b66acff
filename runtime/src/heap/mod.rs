//! One evaluation's memory: bump allocation by size class, and a collector that moves nothing.

mod classes;
mod collect;
mod space;

use std::cell::{Cell, RefCell};
use std::ops::Range;

use crate::platform::{self, HUGE_PAGE};
use classes::{BLOCK, LARGEST_CELL, SIZES, class_of};
use collect::Marker;
pub(crate) use space::SpareRegion;
use space::{Space, Use};

/// The allowance is a multiple of what survived, within these bounds. Past them it equals it.
const GROWTH: usize = 4;
const USUAL_ALLOWANCE: std::ops::RangeInclusive<usize> = HUGE_PAGE..=256 << 20;
/// Marking memory costs several times what touching fresh memory does, and most programs end before
/// they have allocated this much. Until then a collection is only a trial, which ends early unless
/// nearly everything is garbage.
const TRIAL_ALLOWANCE: usize = 24 << 20;
/// Marking this many cells takes less time than clearing one huge page.
const TRIAL_CELLS: usize = 2048;

/// What a cell holds, which decides whether the collector reads it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Contents {
    /// May hold pointers. Starts out zeroed.
    Words,
    /// Holds no pointers. Starts out with any contents.
    Bytes,
}

/// What keeps cells alive, apart from the stack.
pub(crate) trait Owner {
    /// Shows `root` each word that it holds, and forgets what it knew by a cell's address.
    fn prepare_for_collection(&self, root: impl FnMut(u64));
}

struct Cursor {
    next: Cell<usize>,
    end: Cell<usize>,
    size: usize,
}

#[derive(Default)]
struct Books {
    space: Space,
    /// For each cursor, blocks with unmarked cells, and the first cell not yet looked at.
    reusable: Vec<Vec<(usize, usize)>>,
    live: usize,
    allocated: usize,
    allowance: usize,
    /// Every cell in use, kept only when collecting at every allocation.
    watched: Vec<Range<usize>>,
}

pub(crate) struct Heap {
    cursors: [Cursor; CURSORS],
    books: RefCell<Books>,
    stack_top: usize,
    limit: usize,
    collect_always: bool,
}

/// Room for the classes of both kinds of contents, as a power of two to spare a bounds check.
const CURSORS: usize = 128;

fn cursor_index(contents: Contents, class: usize) -> usize {
    (class * 2 + contents as usize) % CURSORS
}

/// Under `ulimit -v`, garbage may fill only a fixed share of the limit. Filling all there is, and
/// collecting when refused, would leave `malloc` whatever happened to be over.
fn within_address_space(allowance: usize) -> usize {
    platform::address_space_limit().map_or(allowance, |limit| allowance.min(limit / 8))
}

impl Heap {
    pub fn new(stack_top: usize, limit: Option<usize>, collect_always: bool) -> Heap {
        let cursors = std::array::from_fn(|index| Cursor {
            next: Cell::new(0),
            end: Cell::new(0),
            size: SIZES.get(index / 2).copied().unwrap_or(0),
        });
        let reusable = vec![Vec::new(); 2 * SIZES.len()];
        let allowance = within_address_space(*USUAL_ALLOWANCE.start());
        let books = RefCell::new(Books { reusable, allowance, ..Books::default() });
        Heap { cursors, books, stack_top, limit: limit.unwrap_or(usize::MAX), collect_always }
    }

    /// Must come before any allocation.
    pub fn start_with(&self, spare: SpareRegion) {
        self.books.borrow_mut().space.start_with(spare);
    }

    /// No cell may be used afterwards.
    pub fn finish(&self) -> Option<SpareRegion> {
        self.books.take().space.finish()
    }

    /// The address of a new cell, if there is one at hand.
    #[inline(always)]
    pub fn allocate_quickly(&self, bytes: usize, contents: Contents) -> Option<usize> {
        if bytes > LARGEST_CELL {
            return None;
        }
        let cursor = &self.cursors[cursor_index(contents, class_of(bytes))];
        let cell = cursor.next.get();
        (cell != cursor.end.get()).then(|| {
            cursor.next.set(cell + cursor.size);
            cell
        })
    }

    /// The address of a new cell, or else why there is none.
    pub fn allocate(
        &self,
        bytes: usize,
        contents: Contents,
        owner: &impl Owner,
    ) -> Result<usize, String> {
        let mut books = self.books.borrow_mut();
        let wanted = books.allocated + bytes;
        let over_limit = books.live + wanted > self.limit;
        let is_confined = platform::address_space_limit().is_some();
        let is_due = if is_confined { wanted } else { books.allocated + BLOCK } > books.allowance;
        let is_forced = self.collect_always || over_limit;
        let is_small = books.allowance.max(wanted) < within_address_space(TRIAL_ALLOWANCE);
        if is_due && is_small && !is_forced {
            self.try_collecting(owner, &mut books);
        } else if is_due || is_forced {
            self.collect(owner, &mut books);
            // Without some room to work in, the collector would run for every few allocations.
            if books.live + books.live / 16 + bytes > self.limit {
                let limit = self.limit;
                return Err(format!("the heap grew past the --max-memory limit of {limit} bytes"));
            }
        }
        let cell = self.take(&mut books, bytes, contents).or_else(|| {
            (!is_confined).then(|| self.collect(owner, &mut books))?;
            self.take(&mut books, bytes, contents)
        });
        cell.ok_or_else(|| "out of memory: the system refused to enlarge the heap".to_owned())
    }

    pub fn holds_more_than(&self, bytes: usize, owner: &impl Owner) -> bool {
        let mut books = self.books.borrow_mut();
        if books.live + books.allocated > bytes {
            self.collect(owner, &mut books);
        }
        books.live > bytes
    }

    /// Allocates without collecting.
    fn take(&self, books: &mut Books, bytes: usize, contents: Contents) -> Option<usize> {
        let is_large = bytes > LARGEST_CELL;
        let (mut run, is_zeroed) = if is_large {
            let blocks = bytes.div_ceil(BLOCK);
            let claim =
                books.space.claim(blocks, Use::Large { blocks: blocks as u32 }, contents)?;
            (claim.address..claim.address + blocks * BLOCK, claim.is_zeroed)
        } else {
            books.free_cells(class_of(bytes), contents)?
        };
        if !is_large {
            let cursor = &self.cursors[cursor_index(contents, class_of(bytes))];
            if self.collect_always {
                run.end = run.start + cursor.size;
            }
            cursor.next.set(run.start + cursor.size);
            cursor.end.set(run.end);
        }
        if contents == Contents::Words && !is_zeroed {
            books.space.fill(run.clone(), 0);
        }
        books.allocated += run.len();
        if self.collect_always {
            books.watched.push(run.clone());
        }
        Some(run.start)
    }

    fn collect(&self, owner: &impl Owner, books: &mut Books) {
        self.mark(owner, books, usize::MAX);
        self.sweep(books);
    }

    /// Collects if little is alive, and otherwise lets the heap grow.
    fn try_collecting(&self, owner: &impl Owner, books: &mut Books) {
        let is_shallow = self.stack_bytes() < books.allowance / 16;
        if is_shallow && self.mark(owner, books, TRIAL_CELLS) {
            return self.sweep(books);
        }
        books.allowance = within_address_space(TRIAL_ALLOWANCE.min(books.allowance * GROWTH));
    }

    fn stack_bytes(&self) -> usize {
        let marker = 0u8;
        self.stack_top - (&raw const marker) as usize
    }

    /// Returns whether every live cell was marked within `budget`.
    fn mark(&self, owner: &impl Owner, books: &mut Books, budget: usize) -> bool {
        // Only the old marks say which cells of these blocks are free.
        books.reusable.iter_mut().for_each(Vec::clear);
        let mut marker = Marker::new(&mut books.space);
        platform::visit_stack(self.stack_top, |word| marker.mark_root(word));
        owner.prepare_for_collection(|word| marker.mark_root(word));
        marker.finish(budget)
    }

    fn sweep(&self, books: &mut Books) {
        collect::poison_unmarked(&books.space, &mut books.watched);

        for cursor in &self.cursors {
            cursor.next.set(0);
            cursor.end.set(0);
        }
        books.live = collect::sweep(&mut books.space, |contents, class, block| {
            books.reusable[cursor_index(contents, class)].push((block, 0));
        });
        let scanned = books.live + self.stack_bytes();
        books.allocated = 0;
        let usual = (scanned * GROWTH).clamp(*USUAL_ALLOWANCE.start(), *USUAL_ALLOWANCE.end());
        books.allowance = within_address_space(usual.max(scanned));
    }
}

impl Books {
    /// A stretch of free cells of one class, and whether it is known to be zero.
    fn free_cells(&mut self, class: usize, contents: Contents) -> Option<(Range<usize>, bool)> {
        let size = SIZES[class];
        let reusable = &mut self.reusable[cursor_index(contents, class)];
        while let Some((block, next)) = reusable.pop() {
            if let Some(cells) = self.space.block(block).marks.free_run(next..BLOCK / size) {
                reusable.push((block, cells.end));
                return Some((block + cells.start * size..block + cells.end * size, false));
            }
        }
        let claim = self.space.claim(1, Use::Cells { class: class as u8 }, contents)?;
        Some((claim.address..claim.address + BLOCK / size * size, claim.is_zeroed))
    }
}
