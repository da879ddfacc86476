//! Timing a program with each of several values for one or two of its sizes.

use super::race::{Job, Racing, output_difference, trial_of};
use crate::runner::tasks::{Answer, Quartiles, Trial, Work};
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
    pub baseline: Option<Result<Shared<Trial>, String>>,
    /// Those that are done, the last size varying fastest. One that failed, or printed something else, has a sentence.
    pub points: Vec<Result<Quartiles, String>>,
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

    /// The baseline and the point with its sizes are one program. Noise only adds time, so the best of its timings counts.
    fn settle_baseline(&mut self, timing: Quartiles) {
        let own: Vec<_> = self.sizes.iter().map(|swept| swept.size.value).collect();
        let twin = (0..self.points.len()).find(|&point| self.values_at(point) == own);
        let twin = twin.and_then(|point| self.points[point].as_mut().ok());
        let Some(Ok(baseline)) = &mut self.baseline else { return };
        let timings = [baseline.quartiles].into_iter().chain(twin.as_deref().copied());
        let best = timings.fold(timing, |best, other| if other.median < best.median { other } else { best });
        Shared::make_mut(baseline).quartiles = best;
        twin.into_iter().for_each(|twin| *twin = best);
    }

    fn program_with(&self, values: &[u32]) -> Program {
        let values: Vec<_> = self.sizes.iter().map(|swept| swept.index).zip(values.iter().copied()).collect();
        self.program.with_sizes(&values)
    }
}

impl Racing {
    pub(super) fn accept_point(&mut self, answer: Answer) {
        let Some(sweep) = self.sweep.as_mut().map(Shared::make_mut) else { return };
        let trial = trial_of(answer);
        let is_complete = sweep.points.len() == sweep.point_count();
        match &sweep.baseline {
            Some(Ok(_)) if is_complete => {
                return trial.into_iter().for_each(|trial| sweep.settle_baseline(trial.quartiles));
            }
            Some(Ok(baseline)) => {
                sweep.points.push(trial.and_then(|trial| match output_difference(baseline, &trial) {
                    Some(difference) => Err(format!("it prints something else than the baseline. {difference}")),
                    None => Ok(trial.quartiles),
                }))
            }
            _ => sweep.baseline = Some(trial),
        }
        if let Some(Ok(baseline)) = &sweep.baseline {
            sweep.settle_baseline(baseline.quartiles);
            // Every ratio rests on the baseline, so that is timed once more at the end.
            let program = match sweep.points.len() {
                next if next < sweep.point_count() => sweep.program_with(&sweep.values_at(next)),
                _ => (*sweep.program).clone(),
            };
            self.run(Job::Sweep, program, Work::Trial);
        }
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
        self.execution.racing.run(Job::Sweep, (*program).clone(), Work::Trial);
        self.execution.racing.sweep = Some(Shared::new(Sweep { program, sizes, baseline: None, points: Vec::new() }));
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
