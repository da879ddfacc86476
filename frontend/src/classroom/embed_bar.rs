//! The bar that takes the header's place in an iframe.

use super::own_pane_switches;
use crate::browser::address;
use crate::state::{Action, Edit, Notice, Origin, Overlay};
use crate::store::Store;
use yew::prelude::*;

#[component]
pub fn EmbedBar(store: &Store) -> Html {
    let view = (store.document.clone(), store.bookmark.clone(), store.layout.clone());
    let fragment = use_memo(view, |_| store.link().to_fragment());
    let is_edited = matches!(store.document.origin, Origin::Own(_));
    let fragment = if store.slides.is_playing && !is_edited { address::fragment() } else { (*fragment).clone() };
    let reset = Callback::from({
        let store = store.clone();
        move |_| {
            let undo = Action::Edit(Edit::Open(store.document.clone(), store.bookmark.clone()));
            store.send(Edit::OpenFragment(address::fragment()));
            store.send(Overlay::Notify(Some(Notice::info("Back at the start.").offering("Undo", undo))));
        }
    });
    html! {
        <header class="header embed-bar">
            <h1 class="visually-hidden">{"Toyground"}</h1>
            {own_pane_switches(store)}
            <span class="spacer" />
            if is_edited && !address::fragment().is_empty() {
                <button class="toggle" title="Back to the given program" onclick={reset}>{"Start over"}</button>
            }
            <a class="link" href={format!("{}{fragment}", address::page())} target="_blank" rel="noopener">
                {"Open in Toyground"}
            </a>
        </header>
    }
}
