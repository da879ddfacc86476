use crate::state::{Arrange, PaneId};
use crate::store::Store;
use crate::widgets::{Icon, icon_button};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub store: Store,
    pub id: PaneId,
    /// Beside the title.
    #[prop_or_default]
    pub tabs: Html,
    /// At the far end of the title bar.
    #[prop_or_default]
    pub tools: Html,

    #[prop_or_default]
    pub children: Html,
}

/// A pane's frame: the region, its title bar, and the mark on views of an earlier program.
#[component]
pub fn Pane(Props { store, id, tabs, tools, children }: &Props) -> Html {
    let name = id.name();
    let is_maximized = store.layout.maximized == Some(*id);
    let is_stale = store.is_stale() && *id != PaneId::Source;
    let has_nothing = store.views.compilation.is_none() && !matches!(id, PaneId::Source | PaneId::Output);
    let (icon, verb) = if is_maximized { (Icon::RESTORE, "Restore") } else { (Icon::MAXIMIZE, "Maximize") };
    let resize = store.on(Arrange::Maximize((!is_maximized).then_some(*id)));
    let in_front = (store.front_pane() == *id).then_some("in-front");
    let empty = store.is_empty(*id).then_some("empty");
    let why_stale = match is_stale {
        true => Some("The last program that compiled"),
        false => store.lags(*id).then_some("The compiler has not yet got to your last edit"),
    };
    html! {
        <section class={classes!("pane", is_maximized.then_some("maximized"), is_stale.then_some("stale"), in_front, empty)}
            aria-label={name}>
            <header class="pane-bar">
                <h2>{id.short_name()}</h2>
                {tabs.clone()}
                <span class="spacer">
                    if let Some(title) = why_stale { <span class="stale-mark" {title}>{"Stale"}</span> }
                </span>
                if !store.hides_pane(*id) { {tools.clone()} }
                {icon_button(icon, format!("{verb} {name}"), Some(resize))}
            </header>
            <div class="pane-body">
                if store.hides_pane(*id) {
                    <p class="placeholder">{"Hidden for now, since it would show what is to come."}</p>
                } else if !has_nothing {
                    {children.clone()}
                } else if store.views.check.is_some() {
                    <p class="placeholder">{"This fills in once the program compiles."}</p>
                }
            </div>
        </section>
    }
}
