//! Recording where containers end, so that a reader can skip them.

use bytemuck::{Pod, Zeroable};

use super::{Fault, Rules};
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
    /// Of its extent, which has no end yet.
    position: u32,
    closer: u8,
}

pub(super) struct Outline {
    open: Vec<Open>,
    /// In order of their starts.
    extents: Vec<Extent>,
    /// Nothing is recorded inside a shorter container.
    built_whole: usize,
}

impl Outline {
    pub fn new(rules: Rules) -> Outline {
        let (built_whole, room) = if rules == Rules::InPlace { (0, 32) } else { (BUILT_WHOLE, 0) };
        Outline { open: Vec::with_capacity(room), extents: Vec::with_capacity(room), built_whole }
    }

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
        self.open.push(Open { position: self.extents.len() as u32, closer: opener + 2 });
        self.extents.push(Extent { start: at as u32, end: 0 });
        Ok(())
    }

    /// Returns the start of the container that ends just before `end`.
    #[inline(always)]
    pub fn close(&mut self, end: usize) -> usize {
        let position = self.open.pop().expect("a container is open").position as usize;
        let extent = &mut self.extents[position];
        extent.end = end as u32;
        let start = extent.start as usize;
        if end - start < RECORDED {
            self.extents.truncate(position);
        } else if end - start < self.built_whole {
            self.extents.truncate(position + 1);
        }
        start
    }

    pub fn into_extents(self) -> Vec<Extent> {
        self.extents
    }
}
