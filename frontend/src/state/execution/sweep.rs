//! Timing a program with each of several values for one or two of its sizes.

use super::race::{Job, Racing, output_difference, trials_of};
use crate::runner::tasks::{Answer, Quartiles, Speedup, Trial, Work};
use crate::shared::Shared;
use crate::state::State;
use toyground_core::playground::{Program, Size};

const MOST_VALUES: usize = 10;

/// As the learner has set it.
#[derive(Clone)]
pub struct Axis {
    /// A place in the program's sizes. With `None`, the first axis takes the first size, and the second is not used.
    pub size: Option<usize>,
    pub values: String,
}

impl Default for Axis {
    fn default() -> Self {
        Axis { size: None, values: "2, 4, 8, 16, 32".into() }
    }
}

/// An axis that has been checked.
#[derive(Clone)]
pub struct SweptSize {
    index: usize,
    /// With the value that it has in the baseline.
    pub size: Size,
    pub values: Vec<u32>,
}

#[derive(Clone)]
pub struct Sweep {
    /// As it was in the editor when the sweep began. It is the baseline.
    program: Shared<Program>,
    pub sizes: Vec<SweptSize>,
    /// As it ran beside the first point.
    pub baseline: Option<Result<Shared<Trial>, String>>,
    /// Those that are done, the last size varying fastest. One that failed, or printed something else, has a sentence.
    pub points: Vec<Result<SweptPoint, String>>,
}

#[derive(Clone, Copy)]
pub struct SweptPoint {
    /// Over the baseline, which was timed in turns with it.
    pub speedup: Speedup,
    /// Scaled so that the sweep's baseline has that ratio to it. Points then compare, however the machine has drifted.
    pub time: Quartiles,
}

impl SweptPoint {
    fn new(baseline: &Trial, trial: &Trial, speedup: Option<Speedup>) -> Result<SweptPoint, String> {
        if let Some(difference) = output_difference(baseline, trial) {
            return Err(format!("it prints something else than the baseline. {difference}"));
        }
        let speedup = speedup.ok_or("the baseline could not run beside it")?;
        let Quartiles { lower, median, upper } = trial.quartiles;
        let scale = baseline.quartiles.median / speedup.ratio / median;
        Ok(SweptPoint {
            speedup,
            time: Quartiles { lower: lower * scale, median: median * scale, upper: upper * scale },
        })
    }
}

impl Sweep {
    pub fn point_count(&self) -> usize {
        self.sizes.iter().map(|swept| swept.values.len()).product()
    }

    /// One for each size.
    pub fn values_at(&self, point: usize) -> Vec<u32> {
        let mut stride = self.point_count();
        let value = |swept: &SweptSize| {
            stride /= swept.values.len();
            swept.values[point / stride % swept.values.len()]
        };
        self.sizes.iter().map(value).collect()
    }

    fn program_with(&self, values: &[u32]) -> Program {
        let values: Vec<_> = self.sizes.iter().map(|swept| swept.index).zip(values.iter().copied()).collect();
        self.program.with_sizes(&values)
    }
}

impl Racing {
    fn continue_sweep(&mut self) {
        if let Some(sweep) = self.sweep.clone().filter(|sweep| sweep.points.len() < sweep.point_count()) {
            let program = sweep.program_with(&sweep.values_at(sweep.points.len()));
            self.run(Job::Sweep, program, Work::Trial, Some(sweep.program.clone()));
        }
    }

    pub(super) fn accept_point(&mut self, answer: Answer) {
        let Some(sweep) = self.sweep.as_mut().map(Shared::make_mut) else { return };
        let ([baseline, trial], speedup) = trials_of(answer);
        let Ok(baseline) = sweep.baseline.get_or_insert(baseline) else { return };
        sweep.points.push(trial.and_then(|trial| SweptPoint::new(baseline, &trial, speedup)));
        self.continue_sweep();
    }
}

impl State {
    /// What a sweep would vary, or what is wrong with the axes.
    pub fn sweep_plan(&self) -> Result<Vec<SweptSize>, String> {
        let sizes = self.document.program.sizes();
        let mut plan = Vec::new();
        for (index, axis) in self.swept_sizes(sizes.len()).into_iter().zip(&self.execution.racing.axes) {
            let Some(index) = index else { continue };
            let size = sizes[index].clone();
            plan.push(SweptSize { index, values: parse_values(&axis.values, size.least())?, size });
        }
        if plan.is_empty() { Err("There is no size to sweep.".into()) } else { Ok(plan) }
    }

    /// Of each axis, in a program with so many sizes. An edit may have taken away the ones that were chosen.
    pub fn swept_sizes(&self, count: usize) -> [Option<usize>; 2] {
        let [first, second] = self.execution.racing.axes.each_ref().map(|axis| axis.size.filter(|&size| size < count));
        let first = first.or((count > 0).then_some(0));
        [first, second.filter(|_| second != first)]
    }

    /// The values that the swept sizes have in the editor. `None` if anything else has changed, so the sweep is stale.
    pub fn sweep_position(&self) -> Option<Vec<u32>> {
        let sweep = self.execution.racing.sweep.as_ref()?;
        let sizes = self.document.program.sizes();
        let values: Vec<_> = sweep.sizes.iter().map(|it| Some(sizes.get(it.index)?.value)).collect::<Option<_>>()?;
        (sweep.program_with(&values) == *self.document.program).then_some(values)
    }

    pub(super) fn start_sweep(&mut self) {
        let Ok(sizes) = self.sweep_plan() else { return };
        self.ask_for([]);
        let program = self.document.program.clone();
        self.execution.racing.sweep = Some(Shared::new(Sweep { program, sizes, baseline: None, points: Vec::new() }));
        self.execution.racing.continue_sweep();
    }

    /// A stale sweep would put back the text from before the edit.
    pub(super) fn use_point(&mut self, point: usize) {
        let Some(sweep) = self.execution.racing.sweep.as_ref().filter(|_| self.sweep_position().is_some()) else {
            return;
        };
        let Program { source, passes, .. } = sweep.program_with(&sweep.values_at(point));
        if source != self.document.program.source {
            self.replace_source(source);
        }
        if passes != self.document.program.passes {
            self.set_passes(passes, None);
        }
    }
}

fn parse_values(text: &str, least: u32) -> Result<Vec<u32>, String> {
    let mut values = Vec::new();
    for word in text.split([',', ' ']).filter(|word| !word.is_empty()) {
        match word.parse() {
            Ok(0) if least > 0 => return Err("In a script, a size of 0 would change the number of loops.".into()),
            Ok(value) if values.contains(&value) => {}
            Ok(value @ ..=Size::MOST) if values.len() < MOST_VALUES => values.push(value),
            Ok(..=Size::MOST) => return Err(format!("A size takes at most {MOST_VALUES} values.")),
            _ => return Err(format!("`{word}` is no whole number from {least} to {}.", Size::MOST)),
        }
    }
    if values.is_empty() { Err("Give the values to try, such as `4, 8, 16`.".into()) } else { Ok(values) }
}
