//! Timing work inside this process.

use std::time::{Duration, Instant};

const ROUNDS: usize = 11;
const SHORTEST_ROUND: Duration = Duration::from_millis(100);

pub fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers[numbers.len() / 2]
}

/// The median seconds of one call of each. They take turns, so that noise falls on all alike.
pub fn seconds<const N: usize>(mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..ROUNDS {
        for (work, times) in contenders.iter_mut().zip(&mut times) {
            let (start, mut calls) = (Instant::now(), 0);
            while start.elapsed() < SHORTEST_ROUND {
                work();
                calls += 1;
            }
            times.push(start.elapsed().as_secs_f64() / f64::from(calls));
        }
    }
    times.map(median)
}
