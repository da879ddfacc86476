//! The panel in which a deck is made, and from which it is played and given out.

use super::slide_editor::slide_editor;
use crate::browser::{download, upload};
use crate::files;
use crate::header::trash;
use crate::shared::Shared;
use crate::state::{Action, BrowserEffect, Capture, EditSlides, Notice, Origin, Overlay, Panel, StorageEffect};
use crate::storage::{Item, SavedDeck};
use crate::store::Store;
use crate::widgets::{Icon, Popover, counted, prose};
use toyground_core::playground::{Deck, Slide};
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn slides_button(store: &Store) -> Html {
    html! {
        <Popover store={store.clone()} panel={Panel::Slides} face={html!("Slides")} label="Deck"
            class="deck opens-left">
            if store.panel == Some(Panel::Slides) { {panel(store)} }
        </Popover>
    }
}

fn panel(store: &Store) -> Html {
    let deck = &store.slides.deck;
    let on = |change| store.on(change);
    let rename = store.dispatch.reform(|event: InputEvent| {
        Action::Slides(EditSlides::Rename(event.target_unchecked_into::<HtmlInputElement>().value()))
    });
    let is_empty = deck.slides.is_empty();
    let linked = deck.clone();
    let saved = deck.clone();
    let dispatch = store.dispatch.clone();
    let save = move |_| {
        let text = format!("{:#}\n", saved.to_value());
        download::save(&files::name(&saved.title, "slides", "json"), "application/json", text.as_bytes(), &dispatch);
    };
    html! {
        <>
            <input class="deck-title" type="text" aria-label="Title of the deck" placeholder="Untitled deck"
                value={deck.title.clone()} oninput={rename} />
            if is_empty {
                <p class="muted">
                    {"A slide holds the program, its passes, the step, the selection and your notes. \
                      Go to a step that is worth showing, and add it."}
                </p>
            } else {
                <ol class="deck-slides" aria-label="Slides of the deck">
                    for (index, slide) in deck.slides.iter().enumerate() { {row(index, slide, store)} }
                </ol>
            }
            <div class="deck-buttons">
                <button class="button" onclick={on(EditSlides::Capture(Capture::NewSlide))}>{"Add this view"}</button>
                <span class="spacer" />
                <button class="button" disabled={is_empty} onclick={on(EditSlides::Play(store.slides.current))}>
                    {"Play from here"}
                </button>
                <button class="button primary" disabled={is_empty} onclick={on(EditSlides::Play(0))}>
                    {"Play slides"}
                </button>
            </div>
            {slide_editor(store).unwrap_or_default()}
            <div class="deck-buttons deck-files">
                <button class="button" disabled={is_empty} onclick={store.dispatch.reform(move |_| share(&linked))}>
                    {"Copy link"}
                </button>
                <button class="button" disabled={is_empty} onclick={save}>{"Download"}</button>
                <button class="button" onclick={upload::pick}>{"Open…"}</button>
                <button class="button" disabled={deck.is_blank()}
                    onclick={on(EditSlides::Open(Shared::default(), Origin::Provided))}>{"New deck"}</button>
            </div>
            if !store.slides.saved.is_empty() {
                <div role="group" aria-label="Your decks">
                    <h2>{"Your decks"}</h2>
                    <div>for saved in store.slides.saved.iter() { {saved_deck(saved, store)} }</div>
                </div>
            }
            {trash::list(store, |item| matches!(item, Item::Deck(_) | Item::Slide { .. }))}
        </>
    }
}

fn share(deck: &Deck) -> Action {
    match deck.to_fragment() {
        Some(fragment) => BrowserEffect::ShareDeck(fragment).into(),
        None => Action::Overlay(Overlay::Notify(Some(Notice::warning(
            "These slides are past a link's limit of 4 MB. Download them.",
        )))),
    }
}

fn row(index: usize, slide: &Slide, store: &Store) -> Html {
    html! {
        <li key={store.slides.deck.ids()[index].0}>
            <button class="menu-item" aria-current={(index == store.slides.current).then_some("true")}
                onclick={store.on(EditSlides::Show(index))}>
                <span class="slide-number">{index + 1}</span>{" "}
                if slide.title.is_empty() { <span class="muted">{"Untitled"}</span> } else { {prose(&slide.title)} }
                if slide.asks_first { <span class="tag">{"asks"}</span> }
            </button>
        </li>
    }
}

fn saved_deck(saved: &SavedDeck, store: &Store) -> Html {
    let title = saved.deck.name();
    let is_open = store.slides.origin.version().is_some_and(|open| open.id == saved.version.id);
    let delete = store.on(StorageEffect::DeleteDeck(saved.version.id));
    html! {
        <div key={saved.version.id} class="draft">
            <button class="menu-item" aria-current={is_open.then_some("true")} onclick={store.on(saved.open())}>
                {title}{" "}<span class="muted slide-count">{counted(saved.deck.slides.len(), "slide")}</span>
            </button>
            {Icon::CROSS.button_once(format!("Delete the deck {title}"), delete)}
        </div>
    }
}
