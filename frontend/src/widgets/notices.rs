use super::{Icon, icon_button, prose};
use crate::state::{Action, Notice, Overlay, Panel};
use crate::store::Store;
use gloo::timers::callback::Timeout;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

/// Messages at the foot of the page.
#[component]
pub fn Notices(store: &Store) -> Html {
    use_effect_with(store.notice.clone(), {
        let dismiss = store.on(Overlay::Notify(None));
        move |notice| {
            let passing = notice.as_ref().filter(|notice| !notice.is_warning);
            let milliseconds = passing.map(|notice| if notice.is_long { 10_000 } else { 3_000 });
            let timer = milliseconds.map(|milliseconds| Timeout::new(milliseconds, move || dismiss.emit(())));
            move || drop(timer)
        }
    });
    html! {
        <div class="notices" aria-live="polite">
            if let Some(Panel::CopyByHand(text)) = &store.panel {
                <CopyByHand text={text.clone()} on_close={store.on(Overlay::ShowPanel(None))} />
            }
            if let Some(shown) = &store.notice { {notice(shown, store)} }
        </div>
    }
}

fn notice(Notice { text, is_warning, offer, .. }: &Notice, store: &Store) -> Html {
    let take_offer = |action: &Action| {
        let dispatch = store.dispatch.clone();
        let action = action.clone();
        Callback::from(move |_| {
            dispatch.emit(Action::Overlay(Overlay::Notify(None)));
            dispatch.emit(action.clone());
        })
    };
    html! {
        <div class={classes!("notice", is_warning.then_some("warning"))}
            role={if *is_warning { "alert" } else { "status" }}>
            <p>{prose(text)}</p>
            if let Some((label, action)) = offer {
                <button class="button" data-once="" onclick={take_offer(action)}>{*label}</button>
            }
            {icon_button(Icon::CROSS, "Dismiss", Some(store.on(Overlay::Notify(None))))}
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct CopyByHandProps {
    text: AttrValue,
    on_close: Callback<MouseEvent>,
}

#[component]
fn CopyByHand(CopyByHandProps { text, on_close }: &CopyByHandProps) -> Html {
    let area = use_node_ref();
    use_effect_with((area.clone(), text.clone()), |(area, _)| {
        if let Some(area) = area.cast::<HtmlTextAreaElement>() {
            let _ = area.focus();
            area.select();
        }
    });
    html! {
        <div class="notice copy-by-hand" role="dialog" aria-label="Copy by hand">
            <p>{"The browser gives this page no clipboard. Copy the text from here."}</p>
            {icon_button(Icon::CROSS, "Close", Some(on_close.clone()))}
            <textarea ref={area} readonly=true rows="4" aria-label="Text to copy" value={text} />
        </div>
    }
}
