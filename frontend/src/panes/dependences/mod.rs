//! The Dependences view: arrows over the iterations of a nest, and the analysis's list beneath.

mod drawing;

use super::iterations::choice;
use crate::state::{Action, WatchDependences};
use crate::store::Store;
use crate::widgets::{Icon, code, prose};
use toyground_core::playground::DependenceView;
use yew::prelude::*;

pub fn dependences(store: &Store) -> Html {
    let Some(view) = store.views.dependences.view() else { return super::waiting(store) };
    if view.choices.is_empty() {
        return html! { <p class="placeholder">{prose(&view.notes.concat())}</p> };
    }
    html! {
        <div class="dependences">
            <div class="iteration-notes" role="note">
                for note in &view.notes { <p>{prose(note)}</p> }
            </div>
            if !view.space.dots.is_empty() { {drawing::drawing(&view.space)} }
            <div class="dependence-list" tabindex="0" role="group" aria-label="What the analysis finds">
                if view.is_too_large {
                    <p class="muted">{"This nest is too large to analyze, so the passes leave it alone."}</p>
                } else if view.dependences.is_empty() {
                    <p class="muted">{"The analysis finds no dependence: the iterations may run in any order."}</p>
                } else {
                    <table>
                        <thead>
                            <tr>
                                for heading in ["Dependence", "first", "then", "distance", "direction"] {
                                    <th scope="col">{heading}</th>
                                }
                            </tr>
                        </thead>
                        <tbody>{for view.dependences.iter().map(row)}</tbody>
                    </table>
                }
            </div>
        </div>
    }
}

fn row(dependence: &DependenceView) -> Html {
    html! {
        <tr class={classes!(dependence.is_broken.then_some("broken"))}>
            <th scope="row">
                if dependence.is_broken { <span role="img" aria-label="Broken:">{Icon::CROSS.draw()}</span> }
                {&dependence.kind}
            </th>
            for text in [&dependence.source, &dependence.sink] { <td>{code(text)}</td> }
            for text in [&dependence.distance, &dependence.direction] { <td>{text}</td> }
        </tr>
    }
}

/// For the pane's title bar.
pub fn picker(store: &Store) -> Option<Html> {
    let view = store.views.dependences.view().filter(|view| !view.choices.is_empty())?;
    let on_choose = store.dispatch.reform(|index| Action::WatchDependences(WatchDependences::Choose(index)));
    Some(choice("Loop nest", view.choices.iter().cloned().enumerate(), view.choice, on_choose))
}
