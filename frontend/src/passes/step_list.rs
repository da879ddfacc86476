//! Every rewrite of the current pass, with routine runs folded.

use crate::state::Navigate;
use crate::store::Store;
use crate::widgets::{Icon, Rows, prose, use_visible_rows};
use std::collections::BTreeSet;
use toyground_core::playground::{Position, StepRun};
use yew::prelude::*;

#[derive(Debug, PartialEq)]
enum Row {
    WholePass,
    /// An index into `Steps::runs`.
    Run(usize),
    Step {
        index: usize,
        in_run: bool,
    },
}

#[component]
pub fn StepList(store: &Store) -> Html {
    let Position { stage, step: current, .. } = store.position;
    let steps = store.views.steps.view().filter(|steps| steps.stage == stage).cloned().unwrap_or_default();
    // The run with the current step starts open, the others closed; these are the runs that were clicked since.
    let flipped = use_state(BTreeSet::new);
    let is_open = |run: &StepRun| {
        current.is_some_and(|step| (run.first..run.first + run.count).contains(&step))
            != flipped.contains(&(stage, run.first))
    };
    let rows = rows(steps.steps.len(), &steps.runs, is_open);
    let scroller = use_node_ref();
    let heights = Rows::new(rows.iter().map(|_| 1));
    let visible = use_visible_rows(&heights);
    let current_row = rows.iter().position(|row| matches!(row, Row::Step { index, .. } if Some(*index) == current));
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
            let run = &steps.runs[index];
            let flipped = flipped.clone();
            let key = BTreeSet::from([(stage, run.first)]);
            html! {
                <button class="step" aria-expanded={is_open(run).to_string()}
                    onclick={move |_| flipped.set(&*flipped ^ &key)}>
                    <span class="step-number">{if is_open(run) { Icon::OPEN } else { Icon::CLOSED }.draw()}</span>
                    {prose(&run.title)}
                </button>
            }
        }
        Row::Step { index, in_run } => html! {
            <button class={classes!("step", in_run.then_some("in-run"))} onclick={go(Some(index))}
                aria-current={(current == Some(index)).then_some("step")}
                    title={steps.steps[index].sentence.replace('`', "")}>
                <span class="step-number">{index + 1}</span>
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
