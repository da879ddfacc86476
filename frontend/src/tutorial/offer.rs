use crate::state::Learn;
use crate::store::Store;
use crate::widgets::{Icon, icon_button};
use yew::prelude::*;

/// Opens the tutorial where it was left. On a first visit it is an offer, which covers nothing.
#[component]
pub fn TutorialButton(store: &Store) -> Html {
    let tutorial = &store.tutorial;
    let learn = |action| store.on(action);
    let Some(progress) = &tutorial.progress else {
        return html! {
            <div class="tutorial-offer">
                <span>{"New to MLIR?"}</span>
                <button class="link" onclick={learn(Learn::Show(Some(tutorial.library.first_page())))}>{"Take the tutorial"}</button>
                {icon_button(Icon::CROSS, "Not now", Some(learn(Learn::DeclineOffer)))}
            </div>
        };
    };
    let page = tutorial.page.is_none().then(|| tutorial.library.page_of_key(&progress.last));
    html! {
        <button id="tutorial-button" class="button" aria-expanded={page.is_none().to_string()}
            onclick={learn(Learn::Show(page))}>{"Tutorial"}</button>
    }
}
