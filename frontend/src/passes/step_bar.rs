//! The rewrites of the current pass: a scrubber, and a sentence about what is on show.

use super::move_button;
use super::pattern::PatternPanel;
use super::step_list::StepList;
use super::why_not::WhyNot;
use crate::classroom::question;
use crate::state::{Action, Move, Navigate, Panel, Present};
use crate::store::Store;
use crate::widgets::{Icon, Popover, counted, prose};
use toyground_core::playground::ScriptLine;
use toyground_core::playground::{Position, StageStatus};
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// With more rewrites than this, the scrubber is one bar with no gaps.
const MOST_SEGMENTS: usize = 24;

#[component]
pub fn StepBar(store: &Store) -> Html {
    let Position { step, trials, .. } = &store.position;
    let count = store.stage().filter(|_| store.text_stage().is_none()).map_or(0, |stage| stage.steps);
    let counter = match step {
        _ if store.views.ir.view().is_none_or(|view| view.facts.is_none()) => {
            counter(store.script_lines(), *step, count)
        }
        // A solver's steps rewrite nothing.
        Some(step) => format!("Step {} of {count}", step + 1),
        None => counted(count, "step"),
    };
    let pattern_face = html! { <span title="Show the pattern">{Icon::PATTERN.draw()}<span class="label">{"Show the pattern"}</span></span> };
    html! {
        <div class={classes!("step-bar", (!trials.is_empty()).then_some("off-pipeline"))}>
            if !store.document.is_log {
                {move_button(store, Move::PreviousRewrite)}
                {move_button(store, Move::NextRewrite)}
            }
            if !trials.is_empty() {
                <strong>{format!("Off the pipeline: {} by hand", counted(trials.len(), "rewrite"))}</strong>
                <button class="button" onclick={store.on(Navigate::UndoTrial)}>{"Undo"}</button>
            } else if count > 0 && !store.hides_future() {
                {scrubber(store, count, &counter)}
                <Popover store={store.clone()} panel={Panel::Steps} face={html!({counter})} label="Rewrites"
                    class="steps">
                    <StepList ..store.clone() />
                </Popover>
            }
            <p class="sentence"><span aria-live="polite">{question(store)}</span>{sentence(store)}</p>
            if store.question().is_some() {
                <button class="button primary" onclick={store.on(Present::Reveal)}>{"Reveal"}</button>
            } else if !store.hides_future() && !store.document.is_log {
                if step.is_some() && !store.goes_by_lines() || !trials.is_empty() {
                    <Popover store={store.clone()} panel={Panel::Pattern} face={pattern_face} label="The pattern"
                        class="why-not show-pattern opens-left">
                        <PatternPanel ..store.clone() />
                    </Popover>
                }
                <Popover store={store.clone()} panel={Panel::WhyNot} face={html!("Why not here?")} label="Why not here?"
                    class="why-not opens-left">
                    <WhyNot ..store.clone() />
                </Popover>
            }
        </div>
    }
}

fn counter(lines: &[ScriptLine], step: Option<usize>, count: usize) -> String {
    let Some(step) = step else {
        return if lines.is_empty() { counted(count, "rewrite") } else { counted(lines.len(), "line") };
    };
    let place = lines.partition_point(|line| line.step < step);
    let first = place.checked_sub(1).map_or(0, |before| lines[before].step + 1);
    match lines.get(place) {
        Some(line) if line.step == step => format!("Line {}", line.number),
        Some(line) => format!("Line {}, rewrite {} of {}", line.number, step - first + 1, line.step - first),
        None => format!("Rewrite {} of {count}", step + 1),
    }
}

/// Its first notch is the pass as a whole; each further one is a rewrite, or a line of a script.
fn scrubber(store: &Store, count: usize, counter: &str) -> Html {
    let stage = store.position.stage;
    let lines: Vec<_> = store.script_lines().iter().map(|line| line.step).collect();
    let count = if lines.is_empty() { count } else { lines.len() };
    let notch_of = |step: usize| 1 + if lines.is_empty() { step } else { lines.partition_point(|&line| line < step) };
    let notch = store.position.step.map_or(0, notch_of);
    let oninput = store.dispatch.reform(move |event: InputEvent| {
        let notch = event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize;
        let step = notch.checked_sub(1).map(|place| lines.get(place).copied().unwrap_or(place));
        Action::Navigate(Navigate::Go(Position::new(stage, step)))
    });
    let spoken = if notch == 0 { "the whole pass".into() } else { counter.to_lowercase() };
    let class = classes!("scrubber", (count <= MOST_SEGMENTS).then_some("segmented"), (notch == 0).then_some("whole"));
    html! {
        <div {class} style={format!("--count: {count}; --done: {notch}")}>
            // Keyed, so that a new value never meets the old maximum.
            <input key={count} type="range" min="0" max={count.to_string()} value={notch.to_string()}
                aria-label="Scrubber" aria-valuetext={spoken} {oninput} />
        </div>
    }
}

fn sentence(store: &Store) -> Option<Html> {
    let (name, text) = store.sentence()?;
    let has_failed = store.stage().is_some_and(|stage| {
        stage.status == StageStatus::Failed
            && store.position.step.map_or(stage.name == name, |step| step + 1 == stage.steps)
    });
    Some(html! {
        <span class={classes!(has_failed.then_some("bad"))} title={text.replace('`', "")}>
            <code class="step-name">{name}</code>{" "}{prose(&text)}
        </span>
    })
}
