//! The current slide's words, panes and place in the deck.

use super::pane_switches;
use crate::state::{Action, Capture, EditSlides, Layout, SlideChange, SlideId};
use crate::store::Store;
use crate::widgets::{Icon, icon_button};
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn slide_editor(store: &Store) -> Option<Html> {
    let slide = store.slides.slide()?;
    let id = store.slides.current_id()?;
    let index = store.slides.current;
    let on = |change| store.on(EditSlides::Change(id, change));
    let title = edit(store, id, |event: InputEvent| SlideChange::Title(field(&event).value()));
    let notes = edit(store, id, |event: InputEvent| SlideChange::Notes(field(&event).value()));
    let asks = edit(store, id, |event: Event| SlideChange::AskFirst(field(&event).checked()));
    let panes = edit(store, id, SlideChange::SwitchPane);
    let replace = store.on(EditSlides::Capture(Capture::Replace(id)));
    let has_next = index + 1 < store.slides.deck.slides.len();
    Some(html! {
        // With the key, typing cannot carry on in the slide that takes a deleted one's place.
        <div key={id.0} class="slide-editor" role="group" aria-label={format!("Slide {}", index + 1)}>
            <div class="deck-buttons">
                <input type="text" aria-label="Title of the slide" placeholder="Title" value={slide.title.clone()}
                    oninput={title} />
                {icon_button(Icon::UP, "Move the slide up", (index > 0).then(|| on(SlideChange::MoveUp)))}
                {icon_button(Icon::DOWN, "Move the slide down", has_next.then(|| on(SlideChange::MoveDown)))}
                {Icon::BIN.button_once("Delete the slide", on(SlideChange::Delete))}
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
                <button class="button" data-once="" onclick={replace}>{"Replace with this view"}</button>
            </div>
        </div>
    })
}

fn edit<E: 'static>(store: &Store, id: SlideId, change: fn(E) -> SlideChange) -> Callback<E> {
    store.dispatch.reform(move |event| Action::Slides(EditSlides::Change(id, change(event))))
}

/// A text area has the same `value` property.
fn field(event: &Event) -> HtmlInputElement {
    event.target_unchecked_into()
}
