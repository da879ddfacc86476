use super::Icon;
use crate::browser::focus;
use crate::state::{Overlay, Panel};
use crate::store::Store;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub store: Store,
    pub panel: Panel,
    /// What the button shows.
    pub face: Html,
    /// The accessible name of what opens.
    pub label: &'static str,
    #[prop_or_default]
    pub class: Classes,
    pub children: Html,
}

/// A button, and the [`Panel`] that it opens below itself.
#[component]
pub fn Popover(Props { store, panel, face, label, class, children }: &Props) -> Html {
    let is_open = store.panel.as_ref() == Some(panel);
    let onclick = store.on(Overlay::ShowPanel((!is_open).then(|| panel.clone())));
    let button = use_returning_focus(is_open);
    html! {
        <div class={classes!("panel-anchor", class.clone())}>
            <button ref={button} class="button" aria-haspopup="dialog" aria-expanded={is_open.to_string()} {onclick}>
                {face.clone()}
                if !panel.stays_open() { {Icon::OPEN.draw()} }
            </button>
            if is_open {
                <div class="panel" role="dialog" aria-label={*label}>
                    if panel.stays_open() {
                        <div class="panel-close">
                            {super::icon_button(Icon::CROSS, "Close", Some(store.on(Overlay::ShowPanel(None))))}
                        </div>
                    }
                    {children.clone()}
                </div>
            }
        </div>
    }
}

/// For the button that opens a panel: it gets the focus back when the panel closes.
#[hook]
pub fn use_returning_focus(is_open: bool) -> NodeRef {
    let button = use_node_ref();
    use_effect_with((button.clone(), is_open), |(button, is_open)| {
        let button = is_open.then(|| button.clone());
        move || button.and_then(|button| button.cast()).iter().for_each(focus::return_to)
    });
    button
}
