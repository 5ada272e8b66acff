//! Runs a check over a range of seeds and reports what it found.

use std::collections::HashSet;
use std::path::Path;
use std::{env, fs};

use crate::generator::generate;
use crate::outcome::Outcome;
use crate::shrink::shrink;

const MAX_REPORTS: usize = 20;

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

pub fn run(name: &str, default_count: u64, mut check: impl FnMut(&str) -> Verdict) {
    let first = setting("JITSONNET_SEED", 0);
    let count = setting("JITSONNET_PROGRAMS", default_count);

    // A fault or an endless loop in generated code allows no report, but leaves this file behind.
    let running = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{first}.jsonnet"));
    println!("The program being run is kept in {}", running.display());
    let mut check = |source: &str| {
        fs::write(&running, source).unwrap();
        check(source)
    };

    let (mut printed, mut failed, mut unknown, mut disagreed) = (0, 0, 0, 0);
    let mut shapes = HashSet::new();
    for seed in first..first + count {
        let program = generate(seed);
        match check(&program.source()) {
            Verdict::Agreed(Outcome::Printed(_)) => printed += 1,
            Verdict::Agreed(Outcome::Rejected(message)) => {
                panic!("seed {seed} is not valid: {message}\n{}", program.source())
            }
            Verdict::Agreed(_) => failed += 1,
            Verdict::Unknown => unknown += 1,
            Verdict::Disagreed { kind, mut details } => {
                disagreed += 1;
                if shapes.len() == MAX_REPORTS {
                    continue;
                }
                let program = shrink(program, |source| match check(source) {
                    Verdict::Disagreed { kind: now, details: smaller } if now == kind => {
                        details = smaller;
                        true
                    }
                    _ => false,
                });
                if shapes.insert(format!("{kind}{}", program.shape())) {
                    println!("\n--- seed {seed}: {kind}\n{}\n{details}", program.source());
                }
            }
        }
    }
    let _ = fs::remove_file(&running);

    println!(
        "\n{count} programs from seed {first}: {printed} printed a value, {failed} failed, \
         {unknown} had no reference answer, {disagreed} disagreed"
    );
    assert!(
        disagreed == 0,
        "{disagreed} programs disagreed; {} distinct ones are shown above",
        shapes.len()
    );
    assert!(
        count < 100 || printed * 3 > count * 2,
        "too few programs print a value for agreement to mean much"
    );
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| {
        text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number, not {text:?}"))
    })
}
