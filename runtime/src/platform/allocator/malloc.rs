//! Settings for the allocator of glibc.
#![allow(unsafe_code)]

/// Makes `malloc` keep freed memory for reuse, and take all but the first of it in huge pages.
pub fn tune_malloc() {
    #[cfg(target_env = "gnu")]
    // SAFETY: these calls change only the allocator's policy, and `sbrk(0)` only reads.
    unsafe {
        use super::{LARGEST_SMALL, SMALLEST_VAST};
        use crate::platform::{HUGE_PAGE, SMALL_PAGES, address_space_limit, prefer_huge_pages};

        // Each thread would otherwise get 64 MiB of small pages, and under a limit starve the others.
        libc::mallopt(libc::M_ARENA_MAX, 1);
        if address_space_limit().is_some() {
            return;
        }
        const RESERVE: i32 = 64 << 20;
        libc::mallopt(libc::M_MMAP_THRESHOLD, SMALLEST_VAST as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, RESERVE * 2);
        libc::mallopt(libc::M_TOP_PAD, RESERVE);
        // The arena starts at a random address. Skip to just before a huge page, touching nothing.
        let top = std::hint::black_box(libc::malloc(2 * LARGEST_SMALL));
        let huge_start = (top.addr() + 2 * SMALL_PAGES).next_multiple_of(HUGE_PAGE);
        std::hint::black_box(libc::malloc(huge_start - SMALL_PAGES - top.addr()));
        prefer_huge_pages(huge_start, (libc::sbrk(0) as usize).saturating_sub(huge_start));
    }
}
