//! Where the time went, for `--timings`.

use std::fmt::Write;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub enum Stage {
    /// Source files and cache entries.
    Read,
    Parse,
    /// Resolving, lowering, optimising and splitting.
    Lower,
    Compile,
    Link,
}

#[derive(Clone, Copy)]
pub enum Count {
    Files,
    FilesCompiled,
    FilesCached,
    ShapesCompiled,
    ShapesCached,
}

#[derive(Default)]
pub struct Timings {
    nanoseconds: [AtomicU64; 5],
    counts: [AtomicU64; 5],
}

impl Timings {
    pub fn time<T>(&self, stage: Stage, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.nanoseconds[stage as usize].fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        result
    }

    pub fn count(&self, count: Count) {
        self.counts[count as usize].fetch_add(1, Relaxed);
    }

    pub fn total(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.iter().map(|stage| stage.load(Relaxed)).sum())
    }

    /// Files load while the program runs, so `evaluate` includes all that was timed after `before`.
    pub fn after_evaluation(
        &self,
        evaluate: Duration,
        output: Duration,
        before: Duration,
    ) -> String {
        self.table(evaluate.saturating_sub(self.total() - before), output)
    }

    pub fn table(&self, evaluate: Duration, output: Duration) -> String {
        let stages = self.nanoseconds.iter().map(|stage| Duration::from_nanos(stage.load(Relaxed)));
        let names = ["read", "parse", "lower", "compile", "link", "evaluate", "output"];
        let mut table = String::new();
        for (name, time) in names.into_iter().zip(stages.chain([evaluate, output])) {
            _ = writeln!(table, "{name:<9}{:>9.2} ms", time.as_secs_f64() * 1e3);
        }
        let [files, compiled, cached, new_shapes, cached_shapes] =
            self.counts.each_ref().map(|count| count.load(Relaxed));
        _ = writeln!(table, "files: {files} read, {compiled} compiled, {cached} cache hits");
        _ = writeln!(
            table,
            "shapes: {} used, {new_shapes} compiled, {cached_shapes} cache hits",
            new_shapes + cached_shapes
        );
        table
    }
}
