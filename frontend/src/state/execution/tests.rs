//! Measure, against the real compiler and with made-up times.

use super::*;
use crate::runner::tasks::{Comparison, Quartiles, Speedup, Timing};
use crate::state::{Action, Origin};
use crate::state::{Edit, Worker};
use crate::timings::Measurement;

const SOURCE: &str = "def main() { print(range(2, 2) * 3); }";
const LOWERED: usize = 3;
const LAST: usize = 4;

struct Bench {
    state: State,
    compiler: Playground,
    /// What a baseline takes whenever it is timed beside another stage.
    baseline_time: f64,
}

impl Bench {
    fn new() -> Self {
        let mut bench = Bench { state: State::default(), compiler: Playground::default(), baseline_time: 8.0 };
        bench.open("Triple", SOURCE, Origin::Provided);
        bench
    }

    fn open(&mut self, title: &str, source: &str, origin: Origin) {
        let passes = parse_pipeline("toy-shape-inference,toy-to-affine,lower-affine").unwrap();
        let program = Program::new(source, Language::Toy, passes);
        self.act(Action::Edit(Edit::Open(Document::new(title, program, origin), Bookmark::default())));
    }

    fn act(&mut self, action: Action) {
        self.state.apply(action);
        while let Some(job) = self.state.next_job() {
            let response = self.compiler.answer(job.request().unwrap());
            self.state.apply(Worker::Answered(job, Box::new(response)));
        }
    }

    /// Gives the chosen stages these medians and outputs, and then presses Stop.
    fn time(&mut self, timings: &[(f64, Option<u64>)]) {
        self.act(Action::Execute(Execute::Measure));
        for &(median, right_output) in timings {
            let task = self.state.next_task().unwrap();
            assert_eq!(task.work, Work::Time);
            let steady = |median| Quartiles { lower: median, median, upper: median };
            let timing = Timing { quartiles: steady(median), right_output };
            let speedup = Speedup { ratio: self.baseline_time / median, is_clear: true };
            let rival = task.rivals.iter().find(|rival| rival.output == right_output);
            let comparison = rival.map(|_| Comparison { baseline: steady(self.baseline_time), speedup });
            self.act(Action::Execute(Execute::Answered(task, Box::new(Answer::Timed(timing, comparison)))));
        }
        self.act(Action::Execute(Execute::Stop));
    }

    /// Each row's version, median and speed-up.
    fn rows(&self) -> Vec<(usize, f64, Option<f64>)> {
        let describe = |row: &Measurement| {
            let median = row.timing.as_ref().unwrap().quartiles.median;
            (row.variant.version, median, row.baseline.as_ref().map(|baseline| baseline.speedup.unwrap().ratio))
        };
        self.state.series().map_or(Vec::new(), |series| series.rows.iter().map(describe).collect())
    }
}

#[test]
fn a_row_keeps_its_time_and_its_ratio_until_it_is_timed_again() {
    let mut bench = Bench::new();
    assert_eq!(bench.state.chosen_stages(), [LOWERED, LAST]);
    bench.time(&[(8.0, Some(1)), (2.0, Some(1))]);
    bench.time(&[]);
    assert_eq!(bench.rows(), [(0, 8.0, None), (0, 2.0, Some(4.0))]);
    let baseline = bench.state.measurement(LAST).unwrap().baseline.clone().unwrap();
    assert!(bench.state.series().unwrap().still_shows(&baseline));
    bench.time(&[(10.0, Some(1))]);
    assert_eq!(bench.rows(), [(0, 10.0, None), (0, 2.0, Some(4.0))]);
    assert!(!bench.state.series().unwrap().still_shows(&baseline));
}

#[test]
fn a_stage_that_is_timed_later_does_not_become_the_baseline() {
    let mut bench = Bench::new();
    bench.act(Action::Execute(Execute::Toggle(LOWERED)));
    bench.time(&[(2.0, Some(1))]);
    bench.baseline_time = 2.0;
    bench.act(Action::Execute(Execute::Toggle(LOWERED)));
    bench.time(&[(8.0, Some(1))]);
    assert_eq!(bench.rows(), [(0, 2.0, None), (0, 8.0, Some(0.25))]);
}

#[test]
fn a_wrong_stage_is_neither_compared_nor_a_baseline() {
    let mut bench = Bench::new();
    bench.time(&[(8.0, None), (2.0, Some(1))]);
    bench.baseline_time = 2.0;
    bench.act(Action::Edit(Edit::Text(format!("{SOURCE} "))));
    bench.time(&[(1.0, Some(1)), (0.5, None)]);
    assert_eq!(bench.rows(), [(0, 8.0, None), (0, 2.0, None), (1, 1.0, Some(2.0)), (1, 0.5, None)]);
}

#[test]
fn an_edit_keeps_the_rows_as_those_of_an_earlier_text() {
    let mut bench = Bench::new();
    bench.time(&[(8.0, Some(1))]);
    for edited in [format!("{SOURCE} # a comment"), "def".into()] {
        bench.act(Action::Edit(Edit::Text(edited)));
        assert_eq!((bench.rows().len(), bench.state.measurement(LOWERED)), (1, None));
    }
    bench.act(Action::Execute(Execute::Measure));
    assert_eq!(bench.state.next_task(), None, "a text with an error has nothing to time");

    bench.act(Action::Edit(Edit::Text(SOURCE.replace('3', "4"))));
    bench.baseline_time = 4.0;
    bench.time(&[(4.0, Some(2)), (1.0, Some(2))]);
    assert_eq!(bench.rows(), [(0, 8.0, None), (1, 4.0, None), (1, 1.0, Some(4.0))], "it prints something else");

    bench.act(Action::Edit(Edit::Text(SOURCE.into())));
    assert!(bench.state.measurement(LOWERED).is_some());
    bench.act(Action::Execute(Execute::ForgetEarlier));
    assert_eq!(bench.rows(), [(0, 8.0, None)]);
}

#[test]
fn a_baseline_runs_again_beside_each_row_even_after_an_edit_and_a_reload() {
    let mut bench = Bench::new();
    bench.time(&[(8.0, Some(1))]);
    let stored = serde_json::to_string(&*bench.state.execution.timings).unwrap();
    bench.state.execution.timings = Shared::new(serde_json::from_str(&stored).unwrap());
    bench.act(Action::Edit(Edit::Text(format!("{SOURCE} "))));
    bench.act(Action::Execute(Execute::Measure));
    let rivals = bench.state.next_task().unwrap().rivals;
    assert_eq!((rivals.len(), rivals[0].program.source.as_str(), rivals[0].stage), (1, SOURCE, LOWERED));

    // The machine has become twice as fast.
    bench.baseline_time = 4.0;
    bench.time(&[(4.0, Some(1))]);
    assert_eq!(bench.rows(), [(0, 8.0, None), (1, 4.0, Some(1.0))]);
}

#[test]
fn stored_timings_belong_to_their_own_program() {
    let mut bench = Bench::new();
    bench.time(&[(8.0, Some(u64::MAX))]);
    let stored = serde_json::to_string(&*bench.state.execution.timings).unwrap();

    let mut reloaded = Bench::new();
    reloaded.state.execution.timings = Shared::new(serde_json::from_str(&stored).unwrap());
    assert_eq!(reloaded.state.measurement(LOWERED), bench.state.measurement(LOWERED));
    let other = "def main() { print(1); }";
    for (title, origin, rows) in
        [("Other", Origin::Own(None), 0), ("Triple", Origin::Link, 0), ("Triple", Origin::Own(None), 1)]
    {
        reloaded.open(title, other, origin);
        assert_eq!(reloaded.rows().len(), rows, "{title}, {origin:?}");
    }
}

#[test]
fn the_baseline_outlasts_the_limit_on_rows() {
    let mut bench = Bench::new();
    for edit in 0..70 {
        bench.act(Action::Edit(Edit::Text(format!("{SOURCE} # {edit}"))));
        bench.time(&[(if edit == 0 { 8.0 } else { 2.0 }, Some(1))]);
    }
    let rows = bench.rows();
    assert_eq!((rows.len(), rows[0], rows[59]), (60, (0, 8.0, None), (69, 2.0, Some(4.0))));
}
