//! The menu of programs: a new one, a file, the examples, and the visitor's drafts with their backup.

use super::trash;
use crate::browser::upload;
use crate::examples::{EXAMPLES, Example};
use crate::state::{Action, BrowserEffect, Edit, Origin, Overlay, Panel, StorageEffect};
use crate::storage::{Draft, Item};
use crate::store::{Store, filtered};
use crate::widgets::{Field, Icon, Popover, counted};
use toyground_core::playground::{Bookmark, Language};
use yew::prelude::*;

pub fn programs_button(store: &Store) -> Html {
    let title = html! {
        <>
            <span class="visually-hidden">{"Examples and drafts: "}</span>
            <span class="program-title">{&store.document.title}</span>
            if matches!(store.document.origin, Origin::Own(_)) { <span class="muted">{"edited"}</span> }
        </>
    };
    html! {
        <Popover store={store.clone()} panel={Panel::Programs} face={title} label="Examples and drafts"
            class="programs">
            if store.panel == Some(Panel::Programs) { {starting_points(store)}{own_work(store)} }
        </Popover>
    }
}

fn starting_points(store: &Store) -> Html {
    let example = |example: &'static Example| {
        let onclick = store.dispatch.reform(|_| example.action());
        html! {
            <button class="menu-item" {onclick}>
                <span>{example.title}{language_tag(example.language())}</span>
                <small>{example.summary}</small>
            </button>
        }
    };
    html! {
        <div>
            <button class="menu-item" onclick={store.on(Edit::NewProgram)}>
                <span>{"New program"}</span>
                <small>{"Start afresh. Your drafts stay as they are"}</small>
            </button>
            <button class="menu-item" onclick={pick_file(store, upload::pick)}>
                <span>{"Open a file…"}</span>
                <small>{"Toy, any MLIR, a log of passes, TableGen, slides or a lesson. It stays in your browser"}</small>
            </button>
            <hr />
            <div role="group" aria-label="Examples">
                <h2>{"Examples"}</h2>
                {for EXAMPLES.iter().map(example)}
            </div>
        </div>
    }
}

fn pick_file(store: &Store, pick: fn(MouseEvent)) -> Callback<MouseEvent> {
    store.dispatch.reform(move |event| {
        pick(event);
        Action::Overlay(Overlay::ShowPanel(None))
    })
}

fn own_work(store: &Store) -> Html {
    let dispatch = store.dispatch.clone();
    let rename = Callback::from(move |name| {
        dispatch.emit(Action::Edit(Edit::Rename(name)));
        Ok(())
    });
    let close_on_enter = filtered(&store.dispatch, |event: KeyboardEvent| {
        (event.key() == "Enter" && !event.is_composing()).then(|| {
            // The key would go on to press the button that gets the focus back.
            event.prevent_default();
            Action::Overlay(Overlay::ShowPanel(None))
        })
    });
    html! {
        <div class="own-work">
            <label class="program-name" onkeydown={close_on_enter}>
                <span class="muted">{"Name"}</span>
                <Field label="Name of this program" value={store.document.title.clone()} on_change={rename} />
            </label>
            if !store.drafts.is_empty() {
                <div role="group" aria-label="Your drafts">
                    <h2>{"Your drafts"}</h2>
                    <div>for it in store.drafts.iter() { {draft(it, store)} }</div>
                </div>
            }
            <div class="backup" role="group" aria-label="Backup">
                <p class="muted">{"Drafts, decks, lessons and progress are only in this browser, which may clear them."}</p>
                <button class="button" onclick={store.on(BrowserEffect::BackUp)}>{"Back up to a file"}</button>
                <button class="button" onclick={pick_file(store, upload::pick_backup)}>{"Restore a backup…"}</button>
            </div>
            {trash::list(store, |item| matches!(item, Item::Draft(_) | Item::EarlierText(_)))}
        </div>
    }
}

fn draft(draft: &Draft, store: &Store) -> Html {
    let lines = counted(draft.program.whole_text().lines().count(), "line");
    let is_open = store.document.origin.version().is_some_and(|open| open.id == draft.id);
    let delete = store.on(StorageEffect::DeleteDraft(draft.id));
    html! {
        <div key={draft.id} class="draft">
            <button class="menu-item" aria-current={is_open.then_some("true")}
                onclick={store.on(Edit::Open(draft.open(), Bookmark::default()))}>
                <span>{&draft.title}{language_tag(draft.program.language)}</span>
                <small>{format!("{lines}, saved {}", trash::local_time(draft.saved_at))}</small>
            </button>
            {Icon::CROSS.button_once(format!("Delete the draft {}", draft.title), delete)}
        </div>
    }
}

fn language_tag(language: Language) -> Html {
    html! { if language == Language::Mlir { <span class="tag">{"MLIR"}</span> } }
}
