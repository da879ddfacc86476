//! `--mlir-timing`.

use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Timings(Vec<(String, Duration)>);

impl Timings {
    pub fn time<T>(&mut self, name: &str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.0.push((name.into(), start.elapsed()));
        result
    }

    /// In the layout of `mlir-opt`'s, which scripts read.
    pub fn report(&self) -> String {
        let total: Duration = self.0.iter().map(|(_, time)| *time).sum();
        let row = |name: &str, time: Duration| {
            let share = 100.0 * time.div_duration_f64(total.max(Duration::from_nanos(1)));
            format!("  {:8.4} ({share:5.1}%)  {name}\n", time.as_secs_f64())
        };
        let rows: String = self.0.iter().map(|(name, time)| row(name, *time)).collect();
        let rule = format!("==={}===", "-".repeat(73));
        format!(
            "{rule}\n{:25}... Execution time report ...\n{rule}\n  Total Execution Time: {:.4} seconds\n\n  \
             ----Wall Time----  ----Name----\n{rows}{}",
            "",
            total.as_secs_f64(),
            row("Total", total)
        )
    }
}
