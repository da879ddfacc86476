//! The current slide's words, panes and place in the deck.

use super::pane_switches;
use crate::state::{Action, Capture, EditSlides, Layout};
use crate::store::Store;
use crate::widgets::{Icon, icon_button};
use toyground_core::playground::Slide;
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn slide_editor(store: &Store) -> Option<Html> {
    let (slide, index) = (store.slides.slide()?, store.slides.current);
    let on = |change| store.on(Action::Slides(change));
    let title = edit(store, |slide, event: InputEvent| slide.title = field(&event).value());
    let notes = edit(store, |slide, event: InputEvent| slide.notes = field(&event).value());
    let asks = edit(store, |slide, event: Event| slide.asks_first = field(&event).checked());
    let panes = edit(store, |slide, pane| {
        let mut layout = Layout::from_json(slide.view.layout.take());
        layout.switch_pane(pane);
        slide.view.layout = layout.to_json();
    });
    let has_next = index + 1 < store.slides.deck.slides.len();
    Some(html! {
        <div class="slide-editor" role="group" aria-label={format!("Slide {}", index + 1)}>
            <div class="deck-buttons">
                <input type="text" aria-label="Title of the slide" placeholder="Title" value={slide.title.clone()}
                    oninput={title} />
                {icon_button(Icon::UP, "Move the slide up", index.checked_sub(1).map(|it| on(EditSlides::Swap(it))))}
                {icon_button(Icon::DOWN, "Move the slide down", has_next.then(|| on(EditSlides::Swap(index))))}
                {icon_button(Icon::BIN, "Delete the slide", Some(on(EditSlides::Delete(index))))}
            </div>
            <textarea rows="4" aria-label="Notes" placeholder="Notes for the audience, in Markdown"
                value={slide.notes.clone()} oninput={notes} />
            <div class="deck-buttons">
                <span class="muted">{"Panes"}</span>
                {pane_switches("Panes of the slide", &Layout::from_json(slide.view.layout.clone()), panes)}
            </div>
            <div class="deck-buttons">
                <label title="The slide opens just before its step, until you reveal it">
                    <input type="checkbox" checked={slide.asks_first} onchange={asks} />{" Ask first"}
                </label>
                <span class="spacer" />
                <button class="button" onclick={on(EditSlides::Capture(Capture::Replace(index)))}>
                    {"Replace with this view"}
                </button>
            </div>
        </div>
    })
}

/// A handler that changes the current slide.
fn edit<E: 'static>(store: &Store, change: impl Fn(&mut Slide, E) + 'static) -> Callback<E> {
    let (deck, index) = (store.slides.deck.clone(), store.slides.current);
    store.dispatch.reform(move |event| {
        let mut slide = Box::new(deck.slides[index].clone());
        change(&mut slide, event);
        Action::Slides(EditSlides::Put(index, slide))
    })
}

/// A text area has the same `value` property.
fn field(event: &Event) -> HtmlInputElement {
    event.target_unchecked_into()
}
