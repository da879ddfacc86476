//! Timing a program, alone or against a baseline.
//!
//! A machine's speed drifts, by half and more within a second. So a ratio never comes from times that were taken apart:
//! each round takes one sample of both programs, and has a ratio of its own.

use super::tasks::{Comparison, Quartiles, Speedup};
use toyground_core::playground::SharedSort;

/// The browser first compiles quickly, and optimizes in the background what has run for a while.
const WARM_UP_MILLISECONDS: f64 = 400.0;
const WARM_UP_RUNS: usize = 2;
/// The clock may tick as seldom as once a millisecond, so short runs are timed in batches that last this long.
const BATCH_MILLISECONDS: f64 = 20.0;
const MOST_ROUNDS: usize = 15;
const LEAST_ROUNDS: usize = 5;
/// Once they have the least, slow programs get no more rounds than fit in this time.
const SAMPLING_MILLISECONDS: f64 = 3000.0;
/// A smaller ratio may come from where code and buffers happen to lie.
const LEAST_CLEAR_RATIO: f64 = 1.1;
/// A closer round is a draw.
const LEAST_WIN: f64 = 1.02;

/// Runs a program once, or says why it could not.
pub type Run<'a> = &'a dyn Fn() -> Result<(), String>;

/// Reads a clock, in milliseconds.
pub struct Stopwatch<'a>(pub &'a dyn Fn() -> f64);

impl Stopwatch<'_> {
    pub fn warm_up(&self, run: Run) -> Result<(), String> {
        self.average(run, WARM_UP_RUNS, WARM_UP_MILLISECONDS).map(drop)
    }

    pub fn time(&self, run: Run, baseline: Option<Run>) -> Result<(Quartiles, Option<Comparison>), String> {
        let mut sides = vec![(run, Vec::new())];
        sides.extend(baseline.map(|run| (run, Vec::new())));
        let start = self.0();
        for round in 0..MOST_ROUNDS {
            if round >= LEAST_ROUNDS && self.0() - start >= SAMPLING_MILLISECONDS {
                break;
            }
            // Who goes first follows the Thue–Morse sequence, which is even-handed and has no period for a drift to match.
            let count = sides.len();
            for turn in 0..count {
                let (run, samples) = &mut sides[(round.count_ones() as usize + turn) % count];
                samples.push(self.average(*run, 1, BATCH_MILLISECONDS)?);
            }
        }
        let own = &sides[0].1;
        let compare = |baseline: &[f64]| Comparison { baseline: quartiles(baseline), speedup: speedup(own, baseline) };
        Ok((quartiles(own), sides.get(1).map(|(_, samples)| compare(samples))))
    }

    /// The milliseconds of one run, on average over at least so many runs and so long a time.
    fn average(&self, run: Run, least_runs: usize, least_milliseconds: f64) -> Result<f64, String> {
        let start = self.0();
        let mut runs = 0;
        let mut stride = 1;
        while runs < least_runs || self.0() - start < least_milliseconds {
            (0..stride).try_for_each(|_| run())?;
            runs += stride;
            // Reading the clock takes longer than a tiny program does.
            stride = 1 + runs / 8;
        }
        Ok((self.0() - start) / runs as f64)
    }
}

fn sorted(numbers: &[f64]) -> Vec<f64> {
    let mut numbers = numbers.to_vec();
    numbers.shared_sort_by(f64::total_cmp);
    numbers
}

fn quartiles(samples: &[f64]) -> Quartiles {
    let samples = sorted(samples);
    let last = samples.len() - 1;
    Quartiles { lower: samples[last / 4], median: samples[last / 2], upper: samples[last - last / 4] }
}

/// A sign test: equal programs would each win about half of the rounds.
fn speedup(own: &[f64], baseline: &[f64]) -> Speedup {
    let ratios: Vec<_> = own.iter().zip(baseline).map(|(own, baseline)| baseline / own).collect();
    let ratio = quartiles(&ratios).median;
    let lead = |of_round: f64| if ratio > 1.0 { of_round } else { 1.0 / of_round };
    let dissents = ratios.iter().filter(|&&of_round| lead(of_round) < LEAST_WIN).count();
    let is_consistent = dissents <= (ratios.len() - LEAST_ROUNDS) / 4;
    Speedup { ratio, is_clear: is_consistent && lead(ratio) >= LEAST_CLEAR_RATIO }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::Cell;

    /// Races programs of these costs on a machine that `slowness` slows by a factor at each moment.
    fn race(own: f64, baseline: f64, slowness: impl Fn(f64) -> f64) -> Speedup {
        let clock = Cell::new(0.0);
        let run = |cost: f64| {
            clock.set(clock.get() + cost * slowness(clock.get()));
            Ok(())
        };
        let timed = Stopwatch(&|| clock.get()).time(&|| run(own), Some(&|| run(baseline)));
        timed.unwrap().1.unwrap().speedup
    }

    #[test]
    fn a_jump_in_speed_at_any_moment_neither_makes_nor_hides_a_difference() {
        for cost in [0.03, 400.0] {
            for moment in (0..4000).step_by(13) {
                let slowness = |now| if now < f64::from(moment) { 1.0 } else { 1.6 };
                assert!(!race(cost, cost, slowness).is_clear, "{cost} ms, at {moment}");
                let twice = race(cost, 2.0 * cost, slowness);
                assert!(twice.is_clear && (twice.ratio - 2.0).abs() < 0.01, "{cost} ms, at {moment}: {twice:?}");
            }
        }
    }

    #[test]
    fn a_steady_or_a_periodic_drift_favours_neither_side() {
        assert!(!race(0.03, 0.03, |now| (now / 100.0).exp()).is_clear);
        for half_period in (10..500).map(f64::from) {
            let slowness = |now: f64| if now % (2.0 * half_period) < half_period { 1.0 } else { 1.6 };
            assert!(!race(0.5, 0.5, slowness).is_clear, "every {half_period} ms");
        }
    }

    #[test]
    fn a_program_alone_is_warmed_up_and_has_no_ratio() {
        let clock = Cell::new(0.0);
        let run = || {
            clock.set(clock.get() + if clock.get() < 300.0 { 10.0 } else { 2.0 });
            Ok(())
        };
        let stopwatch = Stopwatch(&|| clock.get());
        stopwatch.warm_up(&run).unwrap();
        assert_eq!(stopwatch.time(&run, None), Ok((Quartiles { lower: 2.0, median: 2.0, upper: 2.0 }, None)));
    }
}
