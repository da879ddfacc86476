use crate::browser::editor::Names;
use crate::shared::Shared;
use crate::state::{Action, State};
use std::ops::Deref;
use yew::prelude::*;

/// What a part of the page is given: the state to draw, and the way to change it.
#[derive(Clone, PartialEq, Properties)]
pub struct Store {
    pub state: Shared<State>,
    pub dispatch: Callback<Action>,
}

impl Store {
    /// A handler that sends `action`, whatever the event.
    pub fn on<E: 'static>(&self, action: impl Into<Action>) -> Callback<E> {
        let action = action.into();
        self.dispatch.reform(move |_| action.clone())
    }

    pub fn send(&self, action: impl Into<Action>) {
        self.dispatch.emit(action.into());
    }
}

impl Deref for Store {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

/// A handler that calls `callback` only for the events that `read` makes something of.
pub fn filtered<E, T: 'static>(callback: &Callback<T>, read: impl Fn(E) -> Option<T> + 'static) -> Callback<E> {
    let callback = callback.clone();
    Callback::from(move |event| read(event).into_iter().for_each(|value| callback.emit(value)))
}

impl Store {
    /// What editors and tooltips know of ops and of TableGen.
    pub fn names(&self) -> Names {
        let catalog = self.views.catalog.view().cloned().unwrap_or_default();
        Names { catalog, definitions: self.definitions.view.clone(), glossary: self.tutorial.library.glossary.clone() }
    }
}
