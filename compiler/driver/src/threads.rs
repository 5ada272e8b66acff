//! Work on every core.

/// Each thread reserves address space for its own allocations, and more of them gain little.
const MOST_COMPILING_THREADS: usize = 16;

/// One for each core, unless `RAYON_NUM_THREADS` says otherwise.
pub fn usual_count() -> usize {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    asked.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
}

/// As [`with_threads`], for work that is mostly compiling.
pub fn in_parallel<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    with_threads(usual_count().min(MOST_COMPILING_THREADS), work)
}

/// Runs `work` with a pool of threads, or on this thread alone if the system refuses more.
pub fn with_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = |threads: usize| rayon::ThreadPoolBuilder::new().num_threads(threads);
    let alone = |_| pool(1).use_current_thread().build();
    pool(count.max(1)).build().or_else(alone).expect("one thread is there").install(work)
}
