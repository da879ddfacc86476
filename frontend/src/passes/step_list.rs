//! Every rewrite of the current pass, with routine runs folded. For a script: its lines, which open into their rewrites.

use crate::state::Navigate;
use crate::store::Store;
use crate::widgets::{Icon, Rows, prose, use_visible_rows};
use std::collections::BTreeSet;
use std::ops::Range;
use toyground_core::playground::ScriptLine;
use toyground_core::playground::{Position, StepRun};
use yew::prelude::*;

#[derive(Debug, PartialEq)]
enum Row {
    WholePass,
    /// An index into `Steps::runs`.
    Run(usize),
    /// An index into the stage's lines.
    Line(usize),
    Step {
        index: usize,
        in_run: bool,
    },
}

#[component]
pub fn StepList(store: &Store) -> Html {
    let Position { stage, step: current, .. } = store.position;
    let steps = store.views.steps.view().filter(|steps| steps.stage == stage).cloned().unwrap_or_default();
    let lines = store.script_lines();
    let lines = if lines.last().is_some_and(|last| last.step < steps.steps.len()) { lines } else { &[] };
    // The run with the current step starts open, the others closed; these are the runs that were clicked since.
    let flipped = use_state(BTreeSet::new);
    let is_open =
        |run: &Range<usize>| current.is_some_and(|step| run.contains(&step)) != flipped.contains(&(stage, run.start));
    let rows = if lines.is_empty() {
        rows(steps.steps.len(), &steps.runs, |run| is_open(&span(run)))
    } else {
        script_rows(lines, is_open)
    };
    let flip = |run: &Range<usize>| {
        let flipped = flipped.clone();
        let key = BTreeSet::from([(stage, run.start)]);
        move |_| flipped.set(&*flipped ^ &key)
    };
    let arrow = |run: &Range<usize>| if is_open(run) { Icon::OPEN } else { Icon::CLOSED }.draw();

    let scroller = use_node_ref();
    let heights = Rows::new(rows.iter().map(|_| 1));
    let visible = use_visible_rows(&heights);
    let current_row = rows.iter().position(|row| match *row {
        Row::Step { index, .. } => Some(index) == current,
        Row::Line(place) => Some(lines[place].step) == current,
        Row::WholePass | Row::Run(_) => false,
    });
    use_effect_with((scroller.clone(), current, steps.clone()), move |(scroller, ..)| {
        heights.reveal(scroller, current_row.map_or(0..1, |row| row..row + 1));
    });

    let go = |step| store.on(Navigate::Go(Position::new(stage, step)));
    let draw = |row: &Row| match *row {
        Row::WholePass => html! {
            <button class="step" aria-current={current.is_none().then_some("step")} onclick={go(None)}>
                <span class="step-number" />{"The whole pass"}
            </button>
        },
        Row::Run(index) => {
            let run = span(&steps.runs[index]);
            html! {
                <button class="step" aria-expanded={is_open(&run).to_string()} onclick={flip(&run)}>
                    <span class="step-number">{arrow(&run)}</span>
                    {prose(&steps.runs[index].title)}
                </button>
            }
        }
        Row::Line(place) => {
            let ScriptLine { step, number, .. } = lines[place];
            let run = rewrites(lines, place);
            html! {
                <div class="script-line">
                    <button class="icon-button" disabled={run.is_empty()} aria-label={format!("Rewrites of line {number}")}
                        aria-expanded={(!run.is_empty()).then(|| is_open(&run).to_string())} onclick={flip(&run)}>{arrow(&run)}</button>
                    <button class="step" onclick={go(Some(step))} aria-current={(current == Some(step)).then_some("step")}
                        title={steps.steps[step].sentence.replace('`', "")}>
                        <span class="step-number">{number}</span>
                        <b>{&steps.steps[step].name}</b>{" "}<span class="muted">{prose(&steps.steps[step].sentence)}</span>
                    </button>
                </div>
            }
        }
        Row::Step { index, in_run } => html! {
            <button class={classes!("step", in_run.then_some("in-run"))} onclick={go(Some(index))}
                aria-current={(current == Some(index)).then_some("step")}
                    title={steps.steps[index].sentence.replace('`', "")}>
                <span class="step-number">{lines.is_empty().then_some(index + 1)}</span>
                <b>{&steps.steps[index].name}</b>{" "}<span class="muted">{prose(&steps.steps[index].sentence)}</span>
            </button>
        },
    };
    html! {
        <div class="step-list" ref={scroller} onscroll={visible.onscroll}>
            <div style={visible.style}>{for rows[visible.range].iter().map(draw)}</div>
        </div>
    }
}

fn span(run: &StepRun) -> Range<usize> {
    run.first..run.first + run.count
}

fn rewrites(lines: &[ScriptLine], place: usize) -> Range<usize> {
    place.checked_sub(1).map_or(0, |before| lines[before].step + 1)..lines[place].step
}

fn script_rows(lines: &[ScriptLine], is_open: impl Fn(&Range<usize>) -> bool) -> Vec<Row> {
    let mut rows = vec![Row::WholePass];
    for place in 0..lines.len() {
        rows.push(Row::Line(place));
        rows.extend(
            Some(rewrites(lines, place))
                .filter(&is_open)
                .into_iter()
                .flatten()
                .map(|index| Row::Step { index, in_run: true }),
        );
    }
    rows
}

fn rows(step_count: usize, runs: &[StepRun], is_open: impl Fn(&StepRun) -> bool) -> Vec<Row> {
    let mut rows = vec![Row::WholePass];
    let mut next = 0;
    for (number, run) in runs.iter().enumerate() {
        rows.extend((next..run.first).map(|index| Row::Step { index, in_run: false }));
        rows.push(Row::Run(number));
        next = run.first + run.count;
        if is_open(run) {
            rows.extend((run.first..next).map(|index| Row::Step { index, in_run: true }));
        }
    }
    rows.extend((next..step_count).map(|index| Row::Step { index, in_run: false }));
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_one_row_until_it_is_opened() {
        let mut run = StepRun::default();
        (run.first, run.count) = (1, 2);
        let (runs, step) = ([run], |index, in_run| Row::Step { index, in_run });
        assert_eq!(rows(4, &runs, |_| false), [Row::WholePass, step(0, false), Row::Run(0), step(3, false)]);
        assert_eq!(rows(4, &runs, |_| true)[2..], [Row::Run(0), step(1, true), step(2, true), step(3, false)]);
    }
}
