//! Races and sweeps, with made-up times and outputs.

use super::race::{Race, output_difference};
use super::*;
use crate::runner::tasks::{Quartiles, Speedup, Trial};
use crate::state::{Edit, Origin};

const SOURCE: &str = "def main() {}\nmodule attributes {transform.with_named_sequence} { tile_sizes [4, 0, 8] }";

fn opened() -> State {
    let mut state = State::default();
    let program =
        Program::new(SOURCE, Language::Toy, parse_pipeline("linalg-tile{tile-sizes=2},transform-interpreter").unwrap());
    state.apply(Edit::Open(Document::new("Test", program, Origin::Provided), Bookmark::default()));
    state
}

fn trial(median: f64, output: &str) -> Trial {
    Trial { quartiles: Quartiles { lower: median, median, upper: median }, output: output.into(), is_rounded: false }
}

/// Answers every task, and returns each one's work and sizes. `time` is given the sizes.
fn run(state: &mut State, time: impl Fn(&[u32]) -> Result<Trial, String>) -> Vec<(Work, Vec<u32>)> {
    let mut done = Vec::new();
    while let Some(task) = state.next_task() {
        let sizes_of = |program: &Program| program.sizes().iter().map(|size| size.value).collect::<Vec<_>>();
        let sizes = sizes_of(&task.program);
        let answer = match task.work {
            Work::Describe => Answer::Described(Default::default()),
            Work::Profile => Answer::Profiled(Default::default()),
            _ => {
                let trials = [time(&sizes_of(&task.rivals[0].program)), time(&sizes)];
                let [baseline, own] = trials.each_ref().map(|trial| Some(trial.as_ref().ok()?.quartiles.median));
                let speedup =
                    baseline.zip(own).map(|(baseline, own)| Speedup { ratio: baseline / own, is_clear: true });
                Answer::Tried(trials, speedup)
            }
        };
        done.push((task.work, sizes));
        state.apply(Execute::Answered(task, Box::new(answer)));
    }
    done
}

#[test]
fn a_race_runs_both_sides_and_an_edit_makes_it_stale() {
    let mut state = opened();
    state.apply(Race::Pin(Some(state.document.program.clone())));
    state.apply(Edit::Text(SOURCE.replace('4', "5")));
    state.apply(Race::Start);
    let done = run(&mut state, |sizes| if sizes[0] == 4 { Ok(trial(1.0, "")) } else { Err("no".into()) });
    let order: Vec<_> = done.iter().map(|(work, sizes)| (*work, sizes[0])).collect();
    use Work::{Describe, Profile};
    assert_eq!(order, [(Describe, 4), (Describe, 5), (Work::Trial, 5), (Profile, 4)]);

    state.apply(Race::Swap);
    assert_eq!((state.document.program.source.as_str(), state.race_is_stale()), (SOURCE, false));
    assert_eq!(state.execution.racing.sides.as_ref().unwrap()[0].trial, Some(Err("no".into())));
    state.apply(Edit::SetPasses { passes: Vec::new(), show: None });
    assert!(state.race_is_stale());
}

#[test]
fn rounding_is_allowed_only_where_a_sum_was_reordered() {
    let (exact, close) = (trial(1.0, "7 1.000000\n"), trial(1.0, "7 1.000001\n"));
    assert!(output_difference(&exact, &close).unwrap().contains("`1.000001` in place of `1.000000`"));
    assert_eq!(output_difference(&exact, &Trial { is_rounded: true, ..close }), None);
    assert!(output_difference(&exact, &trial(1.0, "7\n1.000000\n")).is_some());
}

#[test]
fn a_sweep_checks_each_point_and_outlasts_only_a_change_of_its_sizes() {
    let mut state = opened();
    for action in [Race::SetValues(0, "1, 16".into()), Race::Vary(1, Some(2)), Race::SetValues(1, "0 3 3".into())] {
        state.apply(action);
    }
    state.apply(Race::Sweep);
    let done = run(&mut state, |sizes| match sizes {
        [1, _, 3] => Err("no".into()),
        [16, _, 0] => Ok(trial(1.0, "wrong")),
        _ => Ok(trial(2.0, "right")),
    });
    let sizes: Vec<_> = done.into_iter().map(|(_, sizes)| sizes).collect();
    assert_eq!(sizes, [[1, 8, 0], [1, 8, 3], [16, 8, 0], [16, 8, 3]]);
    let points = &state.execution.racing.sweep.as_ref().unwrap().points;
    assert_eq!(points.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, false, true]);

    state.apply(Race::UsePoint(3));
    assert_eq!(state.document.program.source, SOURCE.replace('4', "16"));
    assert_eq!(state.sweep_position(), Some(vec![16, 3]));
    let edited = format!("# Mine\n{SOURCE}");
    state.apply(Edit::Text(edited.clone()));
    state.apply(Race::UsePoint(0));
    assert_eq!((state.sweep_position(), &state.document.program.source), (None, &edited));
}

#[test]
fn a_swap_turns_the_ratio_round() {
    let mut state = opened();
    state.apply(Race::Pin(Some(state.document.program.clone())));
    state.apply(Edit::Text(SOURCE.replace('4', "2")));
    state.apply(Race::Start);
    run(&mut state, |sizes| Ok(trial(sizes[0].into(), "")));
    let ratio = |state: &State| state.execution.racing.sides.as_ref().unwrap()[1].speedup.unwrap().ratio;
    assert_eq!(ratio(&state), 2.0);
    state.apply(Race::Swap);
    assert_eq!(ratio(&state), 0.5);
}

#[test]
fn the_chart_of_a_sweep_shows_nothing_of_a_drift_between_its_points() {
    let mut state = opened();
    state.apply(Race::SetValues(0, "8, 4, 2".into()));
    state.apply(Race::Sweep);
    // The time is the first size, but the machine is half as fast at each further point.
    let timings = std::cell::Cell::new(0);
    run(&mut state, |sizes| Ok(trial((sizes[0] << (timings.replace(timings.get() + 1) / 2)).into(), "")));
    let sweep = state.execution.racing.sweep.as_ref().unwrap();
    let points: Vec<_> = sweep.points.iter().flatten().map(|point| (point.time.median, point.speedup.ratio)).collect();
    assert_eq!(points, [(8.0, 0.5), (4.0, 1.0), (2.0, 2.0)]);
}

#[test]
fn stop_ends_a_sweep_and_a_late_answer_is_dropped() {
    let mut state = opened();
    state.apply(Race::Sweep);
    let task = state.next_task().unwrap();
    state.apply(Execute::Stop);
    state.apply(Execute::Answered(task, Box::new(Answer::failure("late"))));
    assert!(state.next_task().is_none() && state.execution.racing.sweep.as_ref().unwrap().baseline.is_none());
}

#[test]
fn bad_values_start_no_sweep() {
    let mut state = opened();
    let cases = [
        ("4, 0", "size of 0"),
        ("-1", "`-1` is no"),
        ("9999999", "is no"),
        (" ,", "Give"),
        ("1 2 3 4 5 6 7 8 9 10 11", "at most"),
    ];
    for (values, complaint) in cases {
        state.apply(Race::SetValues(0, values.into()));
        state.apply(Race::Sweep);
        assert!(
            state.sweep_plan().is_err_and(|why| why.contains(complaint)) && state.next_task().is_none(),
            "{values}"
        );
    }
}
