//! What a screen reader is told when something changes away from the focus.

use crate::state::State;
use crate::widgets::counted;
use toyground_core::playground::{Selection, Severity};
use yew::prelude::*;

pub fn announcements(state: &State) -> Html {
    let region = |id: &'static str, text: Option<String>| {
        html! { <p {id} aria-live="polite" aria-atomic="true">{text.map(|text| text.replace('`', ""))}</p> }
    };
    // Until the listing has caught up, the sentence is that of the step before.
    html! {
        <div class="visually-hidden">
            {region("spoken-step", step(state).filter(|_| state.ir_is_of_this_position()))}
            {region("spoken-selection", selection(state))}
            {region("spoken-error", error(state))}
        </div>
    }
}

fn step(state: &State) -> Option<String> {
    let (stage, (name, sentence)) = state.stage().zip(state.sentence())?;
    let place = match state.position.step {
        _ if state.text_stage().is_some() || !state.position.trials.is_empty() || state.hides_future() => String::new(),
        Some(step) => format!("{}, rewrite {} of {}. ", stage.name, step + 1, stage.steps),
        None => format!(
            "Stage {} of {}, {}. ",
            state.position.stage + 1,
            state.stages().len(),
            counted(stage.steps, "rewrite")
        ),
    };
    Some(format!("{place}{name}: {sentence}"))
}

/// The editor and the syntax tree speak for themselves.
fn selection(state: &State) -> Option<String> {
    let inspection = state.inspection().filter(|_| !matches!(state.selection(), Some(Selection::Source(_))))?;
    Some(format!("Selected {}. {}", inspection.title, inspection.subject.as_ref()?.definition.text))
}

fn error(state: &State) -> Option<String> {
    let error = state.problems().iter().find(|it| it.severity == Severity::Error && it.stage.is_none())?;
    Some(format!("Error in line {}: {}", error.line, error.message))
}
