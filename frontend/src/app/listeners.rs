//! The events of the whole window.

use super::{App, Message, double_press};
use crate::browser::{dom, upload};
use crate::keys;
use crate::state::Action;
use gloo::events::EventListener;
use gloo::utils::window;
use yew::prelude::*;

pub fn listen(app: &html::Scope<App>, dispatch: &Callback<Action>) -> Vec<EventListener> {
    let on_hash = app.clone();
    let on_pointer = app.clone();
    let mut listeners = vec![
        keys::listen(dispatch.clone()),
        upload::listen_for_pastes(dispatch),
        EventListener::new(&window(), "hashchange", move |_| on_hash.send_message(Message::AddressChanged)),
        EventListener::new(&window(), "pointerdown", move |event| {
            if dom::closest(event, ".panel-anchor, .notices").is_none() {
                on_pointer.send_message(Message::ClickOutsidePanel);
            }
        }),
    ];
    // A page hears of nothing while it is in the browser's back-forward cache.
    listeners.extend(["storage", "pageshow"].map(|kind| {
        let app = app.clone();
        EventListener::new(&window(), kind, move |_| app.send_message(Message::AnotherTabSaved))
    }));
    listeners.extend(double_press::listen());
    listeners.extend(upload::listen_for_drops(dispatch));
    listeners
}
