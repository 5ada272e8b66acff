//! Runs a check over a range of seeds, on every core, and reports what it found.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;
use std::{env, thread};

use crate::generator::generate;
use crate::outcome::Outcome;
use crate::shrink::shrink;

/// Shrinking is slow, so disagreements after this many are only counted.
const MAX_SHRUNK: u64 = 20;

pub enum Verdict {
    Agreed(Outcome),
    /// The reference gave no answer.
    Unknown,
    /// Shrinking preserves `kind`, so that it stays with the same bug.
    Disagreed {
        kind: String,
        details: String,
    },
}

#[derive(Default)]
struct Tally {
    printed: AtomicU64,
    failed: AtomicU64,
    unknown: AtomicU64,
    disagreed: AtomicU64,
    /// The shapes of the programs that have been shown.
    shown: Mutex<HashSet<String>>,
}

/// `start` gives one thread its workers, and `check` takes those, a seed and a program.
pub fn run<Workers>(
    default_count: u64,
    start: impl Fn() -> Workers + Sync,
    check: impl Fn(&mut Workers, u64, &str) -> Verdict + Sync,
) {
    let first = setting("JITSONNET_SEED", 0);
    let count = setting("JITSONNET_PROGRAMS", default_count);
    let (started, next_seed, tally) = (Instant::now(), AtomicU64::new(first), Tally::default());
    thread::scope(|threads| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            threads.spawn(|| {
                let mut workers = start();
                let seeds = std::iter::repeat_with(|| increment(&next_seed));
                for seed in seeds.take_while(|seed| seed - first < count) {
                    tally.try_seed(seed, |source| check(&mut workers, seed, source));
                }
            });
        }
    });

    let [printed, failed, unknown, disagreed] =
        [tally.printed, tally.failed, tally.unknown, tally.disagreed].map(AtomicU64::into_inner);
    println!(
        "\n{count} programs from seed {first} in {:.1?}: {printed} printed a value, \
         {failed} failed, {unknown} had no reference answer, {disagreed} disagreed",
        started.elapsed()
    );
    assert!(disagreed == 0, "{disagreed} programs disagreed; the first are shown above");
    assert!(
        count < 100 || printed * 3 > count * 2,
        "too few programs print a value for agreement to mean much"
    );
}

impl Tally {
    fn try_seed(&self, seed: u64, mut check: impl FnMut(&str) -> Verdict) {
        let program = generate(seed);
        match check(&program.source()) {
            Verdict::Agreed(Outcome::Printed(_)) => _ = increment(&self.printed),
            Verdict::Agreed(Outcome::Rejected(message)) => {
                panic!("seed {seed} is not valid: {message}\n{}", program.source())
            }
            Verdict::Agreed(_) => _ = increment(&self.failed),
            Verdict::Unknown => _ = increment(&self.unknown),
            Verdict::Disagreed { kind, mut details } => {
                if increment(&self.disagreed) >= MAX_SHRUNK {
                    return;
                }
                let program = shrink(program, |source| match check(source) {
                    Verdict::Disagreed { kind: now, details: smaller } if now == kind => {
                        details = smaller;
                        true
                    }
                    _ => false,
                });
                if self.shown.lock().unwrap().insert(format!("{kind}{}", program.shape())) {
                    println!("\n--- seed {seed}: {kind}\n{}\n{details}", program.source());
                }
            }
        }
    }
}

/// Gives the earlier value.
fn increment(counter: &AtomicU64) -> u64 {
    counter.fetch_add(1, Ordering::Relaxed)
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| {
        text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number, not {text:?}"))
    })
}
