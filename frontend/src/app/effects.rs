//! Does what the reducer leaves to the browser. What comes of it goes back as an action.

use super::{App, browser};
use crate::browser::{address, clipboard, download};
use crate::state::{Action, BrowserEffect, Notice, Overlay, Panel, Sharing};

impl App {
    pub(super) fn perform(&self, effect: BrowserEffect) {
        match effect {
            BrowserEffect::Share(fragment) | BrowserEffect::SharePart(fragment) => self.share(fragment, false),
            BrowserEffect::ShareDeck(fragment) => self.share(fragment, true),
            BrowserEffect::Copy { what, text } => self.copy(what, text),
            BrowserEffect::Download { name, text } => {
                download::save(&name, download::ANY_TYPE, text.as_bytes(), &self.dispatch)
            }
            BrowserEffect::BackUp => {
                let name = format!("toyground-backup-{}.json", browser::today());
                download::save(&name, "application/json", self.tab.backup().to_json().as_bytes(), &self.dispatch);
            }
        }
    }

    fn share(&self, fragment: String, is_deck: bool) {
        let dispatch = self.dispatch.clone();
        let link = address::link_to(&fragment);
        wasm_bindgen_futures::spawn_local(async move {
            let is_copied = clipboard::copy(&link).await;
            dispatch.emit(Action::Overlay(Overlay::ShowPanel(Some(Panel::Share(Sharing {
                fragment,
                is_deck,
                is_copied,
            })))));
        });
    }

    fn copy(&self, what: &'static str, text: String) {
        let dispatch = self.dispatch.clone();
        wasm_bindgen_futures::spawn_local(async move {
            dispatch.emit(if clipboard::copy(&text).await {
                Action::Overlay(Overlay::Notify(Some(Notice::info(format!("{what} copied.")))))
            } else {
                Action::Overlay(Overlay::ShowPanel(Some(Panel::CopyByHand(text))))
            });
        });
    }
}
