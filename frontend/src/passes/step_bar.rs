//! The rewrites of the current pass: a scrubber, and a sentence about what is on show.

use super::move_button;
use super::step_list::StepList;
use super::why_not::WhyNot;
use crate::classroom::question;
use crate::state::{Action, Move, Panel, Present};
use crate::store::Store;
use crate::widgets::{Popover, counted, prose};
use toyground_core::playground::{Position, Stage, StageStatus};
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// With more rewrites than this, the scrubber is one bar with no gaps.
const MOST_SEGMENTS: usize = 24;

#[component]
pub fn StepBar(store: &Store) -> Html {
    let Position { step, trials, .. } = &store.position;
    let count = store.stage().filter(|_| store.text_stage().is_none()).map_or(0, |stage| stage.steps);
    let counter = step.map_or_else(|| counted(count, "rewrite"), |step| format!("Rewrite {} of {count}", step + 1));
    html! {
        <div class={classes!("step-bar", (!trials.is_empty()).then_some("off-pipeline"))}>
            {move_button(store, Move::PreviousRewrite)}
            {move_button(store, Move::NextRewrite)}
            if !trials.is_empty() {
                <strong>{format!("Off the pipeline: {} by hand", counted(trials.len(), "rewrite"))}</strong>
                <button class="button" onclick={store.on(Action::UndoTrial)}>{"Undo"}</button>
            } else if count > 0 && !store.hides_future() {
                {scrubber(store, count)}
                <Popover store={store.clone()} panel={Panel::Steps} face={html!({counter})} label="Rewrites"
                    class="steps">
                    <StepList ..store.clone() />
                </Popover>
            }
            <p class="sentence" aria-live="polite">
                {question(store).or_else(|| store.stage().map(|stage| sentence(stage, store)))}
            </p>
            if store.question().is_some() {
                <button class="button primary" onclick={store.on(Action::Present(Present::Reveal))}>{"Reveal"}</button>
            } else if !store.hides_future() {
                <Popover store={store.clone()} panel={Panel::WhyNot} face={html!("Why not here?")} label="Why not here?"
                    class="why-not opens-left">
                    <WhyNot ..store.clone() />
                </Popover>
            }
        </div>
    }
}

/// Its first notch is the pass as a whole; each further one is a rewrite.
fn scrubber(store: &Store, count: usize) -> Html {
    let (stage, notch) = (store.position.stage, store.position.step.map_or(0, |step| step + 1));
    let oninput = store.dispatch.reform(move |event: InputEvent| {
        let notch = event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize;
        Action::Go(Position::new(stage, notch.checked_sub(1)))
    });
    let spoken = if notch == 0 { "the whole pass".into() } else { format!("rewrite {notch} of {count}") };
    let class = classes!("scrubber", (count <= MOST_SEGMENTS).then_some("segmented"), (notch == 0).then_some("whole"));
    html! {
        <div {class} style={format!("--count: {count}; --done: {notch}")}>
            // Keyed, so that a new value never meets the old maximum.
            <input key={count} type="range" min="0" max={count.to_string()} value={notch.to_string()}
                aria-label="Scrubber" aria-valuetext={spoken} {oninput} />
        </div>
    }
}

fn sentence(stage: &Stage, store: &Store) -> Html {
    let is_on_a_step = store.position.step.is_some() || !store.position.trials.is_empty();
    let step = store.views.ir.view().and_then(|view| view.step.as_ref()).filter(|_| is_on_a_step);
    let (name, text): (&str, _) = match (step, stage.status, &stage.reason) {
        _ if let Some(kind) = store.text_stage() => (kind.name(), kind.summary().into()),
        (Some(step), ..) => (&step.name, step.sentence.clone()),
        (None, StageStatus::Failed, Some(reason)) => (&stage.name, format!("failed. {reason}")),
        (None, StageStatus::NotReached, None) => (&stage.name, "did not run, because an earlier pass failed.".into()),
        (None, _, reason) => (&stage.name, reason.as_ref().unwrap_or(&stage.summary).clone()),
    };
    let class = classes!((step.is_none() && stage.status == StageStatus::Failed).then_some("bad"));
    html! {
        <span {class} title={text.replace('`', "")}><code class="step-name">{name}</code>{" "}{prose(&text)}</span>
    }
}
