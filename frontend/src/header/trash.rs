//! The list of what was deleted or replaced, below the lists of programs, of slides and of lessons.

use crate::state::StorageEffect;
use crate::storage::{Item, SlidePart, TRASH_DAYS, Trashed};
use crate::store::Store;
use crate::widgets::counted;
use wasm_bindgen::JsValue;
use yew::prelude::*;

/// Enough of a text to tell it from the others.
const PREVIEW_CHARACTERS: usize = 400;

/// It is one node even when empty. Otherwise Yew would rebuild its siblings as it appears, and they would lose the focus.
pub fn list(store: &Store, belongs: fn(&Item) -> bool) -> Html {
    let items: Vec<_> = store.trash.iter().filter(|trashed| belongs(&trashed.item)).collect();
    let purge = store.on(StorageEffect::Purge(items.iter().map(|trashed| trashed.id).collect()));
    html! {
        if !items.is_empty() {
            <div class="trash" role="group" aria-label="Deleted and replaced">
                <div class="trash-head">
                    <h2 title={format!("Kept for {TRASH_DAYS} days. A draft's earlier text stays longer")}>
                        {"Deleted and replaced"}
                    </h2>
                    <EmptyButton {purge} />
                </div>
                <ul>for trashed in items { {row(trashed, store)} }</ul>
            </div>
        }
    }
}

#[derive(PartialEq, Properties)]
struct EmptyProps {
    purge: Callback<MouseEvent>,
}

/// It takes a second press, since nothing undoes it.
#[component]
fn EmptyButton(EmptyProps { purge }: &EmptyProps) -> Html {
    let is_armed = use_state(|| false);
    let arm = is_armed.setter();
    let onclick = if *is_armed { purge.clone() } else { Callback::from(move |_| arm.set(true)) };
    let disarm = is_armed.setter();
    html! {
        <button class="toggle" data-once="" {onclick} onblur={move |_| disarm.set(false)}>
            {if *is_armed { "Delete for good" } else { "Empty…" }}
        </button>
    }
}

fn row(trashed: &Trashed, store: &Store) -> Html {
    let (title, what, text) = describe(&trashed.item);
    let preview: String = text.chars().take(PREVIEW_CHARACTERS).collect();
    html! {
        <li key={trashed.id}>
            <div title={preview}>
                <span>{title}</span>
                <small>{format!("{what}, {}", local_time(trashed.saved_at))}</small>
            </div>
            <button class="button" data-once="" aria-label={format!("Restore {title}: {what}")}
                onclick={store.on(StorageEffect::Restore(trashed.id))}>{"Restore"}</button>
        </li>
    }
}

/// Its title, what it is, and its text.
fn describe(item: &Item) -> (&str, String, &str) {
    let lines = |text: &str| counted(text.lines().count(), "line");
    match item {
        Item::Draft(draft) => {
            (&draft.title, format!("Draft of {}", lines(&draft.program.whole_text())), &draft.program.source)
        }
        Item::EarlierText(draft) => {
            (&draft.title, format!("Earlier text of {}", lines(&draft.program.whole_text())), &draft.program.source)
        }
        Item::Deck(saved) => (saved.deck.name(), format!("Deck of {}", counted(saved.deck.slides.len(), "slide")), ""),
        Item::Lesson(saved) => (saved.title(), format!("Lesson of {}", lines(&saved.text)), &saved.text),
        Item::Slide { part, from } => {
            let Some(slide) = from.deck.slides.first() else { return (from.deck.name(), "Slide".into(), "") };
            let (what, text) = match part {
                SlidePart::Whole { .. } => ("Slide", &slide.notes),
                SlidePart::View => ("Earlier view", &slide.view.program.source),
                SlidePart::Notes => ("Other notes", &slide.notes),
            };
            let title = if slide.title.is_empty() { "Untitled" } else { &slide.title };
            (title, format!("{what} in {}", from.deck.name()), text)
        }
    }
}

pub fn local_time(milliseconds: u64) -> String {
    let time = js_sys::Date::new(&JsValue::from(milliseconds as f64));
    let day = String::from(time.to_locale_date_string("default", &JsValue::UNDEFINED));
    format!("{day} at {:02}:{:02}", time.get_hours(), time.get_minutes())
}
