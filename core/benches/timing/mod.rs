//! Clocking, for all benchmarks.

use std::time::{Duration, Instant};

const REPEATS: usize = 15;

/// In seconds.
pub fn median(mut work: impl FnMut() -> Duration) -> f64 {
    let mut times: Vec<_> = (0..REPEATS).map(|_| work()).collect();
    times.sort();
    times[REPEATS / 2].as_secs_f64()
}

pub fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed()
}
