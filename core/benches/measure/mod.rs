//! Clocks and memory, for all benchmarks.

use peak_alloc::PeakAlloc;
use std::time::{Duration, Instant};

pub const REPEATS: usize = 15;

#[global_allocator]
pub static HEAP: PeakAlloc = PeakAlloc;

/// In seconds.
pub fn median(times: impl IntoIterator<Item = Duration>) -> f64 {
    let mut times: Vec<_> = times.into_iter().collect();
    times.sort();
    times[times.len() / 2].as_secs_f64()
}

pub fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed()
}
