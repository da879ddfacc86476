//! Hand in: the attempt as a link, or as a table of one row where a link would be too long.

use crate::browser::address;
use crate::classroom::copyable;
use crate::files;
use crate::state::BrowserEffect;
use crate::store::Store;
use crate::widgets::Field;
use toyground_core::playground::{Answer, Findings, Link};
use yew::prelude::*;

/// Forms, mail programs and spreadsheets cut or break what is much longer.
const LONGEST_LINK: usize = 4_000;

#[component]
pub fn HandIn(store: &Store) -> Html {
    // It closes at an edit, lest a link that was copied before pass for the text on show.
    let opened_for = use_state(|| None);
    let program = store.document.program.clone();
    let is_open = opened_for.as_ref() == Some(&program);
    let name = use_state(String::new);
    let onclick = Callback::from({
        let (opened_for, store) = (opened_for.setter(), store.clone());
        move |_| {
            opened_for.set(Some(store.document.program.clone()));
            if let Some(text) = link(&store).filter(|link| link.len() <= LONGEST_LINK) {
                store.send(BrowserEffect::Copy { what: "Link to your answer", text });
            }
        }
    });
    let is_solved = store.findings().is_some_and(Findings::is_solved);
    html! {
        <>
            <button class={classes!("button", is_solved.then_some("primary"))} aria-expanded={is_open.to_string()} {onclick}>
                {"Hand in"}
            </button>
            if is_open {
                <div class="hand-in" role="group" aria-label="Hand in">
                    if !is_solved { <p class="warning">{"This answer does not meet all the goals yet."}</p> }
                    {means(&name, store)}
                </div>
            }
        </>
    }
}

fn link(store: &Store) -> Option<String> {
    let answer = Link::new((*store.document.program).clone(), store.bookmark.clone(), Default::default());
    Some(address::link_to(&answer.to_usable_fragment()?))
}

fn means(name: &UseStateHandle<String>, store: &Store) -> Html {
    let Some(link) = link(store) else {
        return html! { <p class="bad">{"This program is too large to hand in."}</p> };
    };
    if link.len() <= LONGEST_LINK {
        return html! {
            <>
                <p>{"Send this link to your teacher. It holds your answer as it is now; nothing has been sent."}</p>
                {copyable("Link to your answer", "Link", link, NodeRef::default(), store)}
            </>
        };
    }
    let set_name = name.setter();
    let on_change = Callback::from(move |name| {
        set_name.set(name);
        Ok(())
    });
    let answer = Answer { name: name.trim().into(), link };
    let file = files::name(&store.document.title, &answer.name, "csv");
    let download = store.on(BrowserEffect::Download { name: file, text: answer.to_table() });
    html! {
        <>
            <p>{"This answer is too long for a link. Give your name, and send the file to your teacher."}</p>
            <div class="share-row">
                <Field label="Your name" placeholder="Your name" value={(**name).clone()} {on_change} />
                <button class="button" disabled={answer.name.is_empty()} onclick={download}>{"Download"}</button>
            </div>
        </>
    }
}
