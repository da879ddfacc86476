//! What the audience reads: the slide's words, and the question.

use crate::markdown::Markdown;
use crate::state::Present;
use crate::store::Store;
use crate::widgets::{Icon, prose};
use toyground_core::playground::StageStatus;
use yew::prelude::*;

/// Notes come from anyone, and more than this would not be read but only slow the page.
const MOST_NOTE_BYTES: usize = 20_000;

pub fn slide(store: &Store) -> Option<Html> {
    let slides = Some(&store.slides).filter(|slides| slides.is_playing)?;
    let slide = slides.slide()?;
    let number = slides.current + 1;
    let count = slides.deck.slides.len();
    let notes = &slide.notes[..slide.notes.floor_char_boundary(MOST_NOTE_BYTES)];
    // A disabled button would drop the focus.
    let go = |icon: Icon, label: &'static str, step, is_possible: bool| {
        html! {
            <button class="button move" aria-label={label} title={label} aria-disabled={(!is_possible).to_string()}
                onclick={store.on(step)}>{icon.draw()}</button>
        }
    };
    Some(html! {
        <section class="slide" aria-label="Slide">
            <div class="slide-words" tabindex="0" aria-live="polite">
                if !slide.title.is_empty() { <h2>{prose(&slide.title)}</h2> }
                <Markdown text={notes.to_owned()} />
                if notes.len() < slide.notes.len() {
                    <p class="muted">{format!("Cut off at the limit of {MOST_NOTE_BYTES} bytes.")}</p>
                }
            </div>
            <div class="slide-stepper">
                {go(Icon::LEFT, "Previous slide", Present::Back, number > 1)}
                <span>{format!("{number} of {count}")}</span>
                {go(Icon::RIGHT, "Next slide", Present::Forward, number < count || store.question().is_some())}
            </div>
        </section>
    })
}

/// For the step bar, in place of its sentence.
pub fn question(store: &Store) -> Option<Html> {
    let answer = store.question()?;
    let stage = store.stages().get(answer.stage)?;
    let text = match answer.step {
        _ if stage.status == StageStatus::Input => "Which ops does this program become?".into(),
        Some(0) => format!("What does `{}` rewrite first?", stage.name),
        Some(_) => format!("What does `{}` rewrite next?", stage.name),
        None => format!("What does `{}` do to this program?", stage.name),
    };
    Some(html! { <strong class="question">{prose(&text)}</strong> })
}
