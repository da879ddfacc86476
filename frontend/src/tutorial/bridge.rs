//! Brings storage and the browser's history into line with the tutorial.

use crate::browser::address;
use crate::shared::Shared;
use crate::state::{Page, State};
use crate::storage::{Shelf, Storage};
use gloo::utils::window;
use wasm_bindgen::JsValue;

pub fn keep_in_step(state: &mut Shared<State>, before: &State, storage: &mut Storage<impl Shelf>) {
    let page = state.tutorial.page;
    if state.tutorial.progress != before.tutorial.progress {
        state.make_mut().tutorial.progress.iter_mut().for_each(|progress| storage.keep_progress(progress));
    }
    // The attempt at an exercise is among them.
    if page.is_some() && (page, state.opening) != (before.tutorial.page, before.opening) {
        state.make_mut().drafts = Shared::new(storage.drafts());
    }
    // When it was the address that changed the page, history has its entry already.
    let (shown, left) = (address::fragment(), before.tutorial.page.map(Page::fragment));
    let is_behind = match page {
        Some(_) => {
            shown != state.tutorial.fragment() && (left.as_ref() == Some(&shown) || !shown.starts_with("#lesson"))
        }
        None => left == Some(shown),
    };
    if page != before.tutorial.page && is_behind {
        // A sandboxed frame may refuse.
        let _ = window().history().and_then(|history| history.push_state(&JsValue::NULL, ""));
        address::set_fragment(&state.tutorial.fragment());
    }
}
