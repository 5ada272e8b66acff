//! The stack that an evaluation runs on.
#![allow(unsafe_code)]

use std::io;

use corosensei::stack::{DefaultStack, Stack, StackPointer};

use super::{HUGE_PAGE, SMALL_PAGES, prefer_huge_pages};

/// A stack with a guard page, on which a deep recursion soon reaches huge pages.
pub(crate) struct NativeStack {
    whole: DefaultStack,
    base: StackPointer,
    bytes: usize,
}

impl NativeStack {
    pub fn new(bytes: usize) -> io::Result<NativeStack> {
        let whole = DefaultStack::new(bytes + HUGE_PAGE)?;
        let huge_end = (whole.base().get() - SMALL_PAGES) / HUGE_PAGE * HUGE_PAGE;
        let base = StackPointer::new(huge_end + SMALL_PAGES).expect("the sum is not zero");
        prefer_huge_pages(whole.limit().get(), huge_end - whole.limit().get());
        Ok(NativeStack { whole, base, bytes })
    }

    pub fn size(&self) -> usize {
        self.bytes
    }

    /// The lowest address to use. The room above it does not depend on where the mapping fell.
    pub fn floor(&self) -> usize {
        self.base.get() - self.bytes
    }
}

// SAFETY: the base is a page boundary inside `whole`, whose guard page is still at the limit.
unsafe impl Stack for NativeStack {
    fn base(&self) -> StackPointer {
        self.base
    }

    fn limit(&self) -> StackPointer {
        self.whole.limit()
    }
}
