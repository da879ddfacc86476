//! Where an analysis stands: its worklist or its slots, and what it knows so far.

use crate::state::Navigate;
use crate::store::Store;
use crate::widgets::prose;
use toyground_core::playground::Selection;
use yew::prelude::*;

pub fn facts_bar(store: &Store) -> Option<Html> {
    let facts = store.views.ir.view()?.facts.as_ref().filter(|_| store.text_stage().is_none())?;
    Some(html! {
        <div class="tile-bar facts-bar">
            <div role="group" aria-label={facts.list_title.clone()}>
                <b>{&facts.list_title}</b>
                for (index, item) in facts.list.iter().enumerate() {
                    <button class={classes!("listed", (facts.current == Some(index)).then_some("current"))}
                        title="Select it" onclick={store.on(Navigate::Select(item.op.map(Selection::Op)))}>
                        {&item.text}
                    </button>
                }
                if facts.list.is_empty() {
                    <span class="muted">{"none"}</span>
                }
            </div>
            if facts.unlisted > 0 {
                <span class="unlisted">{format!("and {} more", facts.unlisted)}</span>
            }
            // It may tell what the next step will do.
            if store.question().is_none() {
                <p title={facts.summary.replace('`', "")}>{prose(&facts.summary)}</p>
            }
        </div>
    })
}
