//! Recording where containers end, so that a reader can skip them.

use bytemuck::{Pod, Zeroable};

use super::Fault;
use crate::limits;

/// A container shorter than this is built whole, so nothing inside it is ever skipped.
pub(crate) const BUILT_WHOLE: usize = 16 << 10;
/// A container shorter than this is quick to skip, and is never recorded.
const RECORDED: usize = 64;

/// Where an array or an object starts, and the offset just past its end.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Extent {
    pub start: u32,
    pub end: u32,
}

/// A container that has not been closed yet.
struct Open {
    start: u32,
    /// The position of the first extent inside it.
    first_inside: u32,
    closer: u8,
}

#[derive(Default)]
pub(super) struct Outline {
    open: Vec<Open>,
    extents: Vec<Extent>,
}

impl Outline {
    /// The bracket that the innermost container needs, if one is open.
    #[inline(always)]
    pub fn closer(&self) -> Option<u8> {
        self.open.last().map(|open| open.closer)
    }

    #[inline(always)]
    pub fn open(&mut self, at: usize, opener: u8) -> Result<(), Fault> {
        if self.open.len() == limits::JSON_NESTING {
            return Err((at, "more than 10000 levels of nesting"));
        }
        // In ASCII, each closing bracket comes two places after its opening one.
        self.open.push(Open {
            start: at as u32,
            first_inside: self.extents.len() as u32,
            closer: opener + 2,
        });
        Ok(())
    }

    /// Returns the start of the container that ends just before `end`.
    #[inline(always)]
    pub fn close(&mut self, end: usize) -> usize {
        let Open { start, first_inside, .. } = self.open.pop().expect("a container is open");
        let length = end - start as usize;
        if length >= RECORDED {
            if length < BUILT_WHOLE {
                self.extents.truncate(first_inside as usize);
            }
            self.extents.push(Extent { start, end: end as u32 });
        }
        start as usize
    }

    pub fn into_extents(mut self) -> Vec<Extent> {
        // They are mostly in order, which this sort exploits.
        self.extents.sort_by_key(|extent| extent.start);
        self.extents
    }
}
