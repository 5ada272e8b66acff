//! Memory that one evaluation leaves to the next.

use std::cell::Cell;

use crate::heap::SpareRegion;
use crate::platform::NativeStack;

/// Mapping a stack and a heap, and touching their pages, takes longer than a short evaluation does. A
/// thread that runs many gives each the same one of these. It keeps the pages until it is dropped.
#[derive(Default)]
pub struct Spares {
    pub(crate) stack: Cell<Option<NativeStack>>,
    pub(crate) heap: Cell<Option<SpareRegion>>,
}
