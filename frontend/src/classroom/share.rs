//! Share: the link, its QR code, and the snippet that embeds it.

use super::qr;
use crate::browser::address;
use crate::state::{BrowserEffect, Export, ExportRequest, Overlay, Panel, Sharing};
use crate::store::Store;
use crate::widgets::{Field, Icon, icon_button, prose, toggle, use_returning_focus};
use toyground_core::playground::ExportFormat;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

#[component]
pub fn ShareButton(store: &Store) -> Html {
    let is_open = matches!(store.panel, Some(Panel::Share(_) | Panel::TooLarge));
    let button = use_returning_focus(is_open);
    html! {
        <div class="panel-anchor share opens-left">
            <button ref={button} class="button primary" title="Copy a link to this program, step and selection"
                aria-haspopup="dialog" aria-expanded={is_open.to_string()}
                onclick={store.on(Export::Start(ExportRequest::Share))}>{"Share"}</button>
            if store.panel == Some(Panel::TooLarge) {
                {parts(store)}
            } else if is_open {
                <SharePanel ..store.clone() />
            }
        </div>
    }
}

/// What can be shared where the whole cannot.
fn parts(store: &Store) -> Html {
    let part = |label: &'static str, summary: &'static str, format| {
        html! {
            <button class="menu-item" onclick={store.on(Export::Start(ExportRequest::SharePart(format)))}>
                <span>{label}</span><small>{summary}</small>
            </button>
        }
    };
    html! {
        <div class="panel" role="dialog" aria-label="Share a part">
            <div class="share-row">
                <p role="status"><b>{"All of this is too large for a link."}</b></p>
                {icon_button(Icon::CROSS, "Dismiss", Some(store.on(Overlay::ShowPanel(None))))}
            </div>
            {part("Share this stage", "Its IR, as a program with no passes", ExportFormat::Editable)}
            {part("Share the function in view", "The one that is selected, or else changed, with what it calls",
                  ExportFormat::Function(store.op_in_view()))}
        </div>
    }
}

#[component]
fn SharePanel(store: &Store) -> Html {
    let site = use_state(address::for_others);
    let is_large = use_state(|| store.presentation.is_on);
    let Some(Panel::Share(Sharing { fragment, is_deck, is_copied })) = &store.panel else { return Html::default() };
    let link = format!("{}{fragment}", site.as_ref().map_or_else(address::page, String::clone));
    let code = use_memo(link.clone(), |link| qr::draw(link));
    let link_field = use_node_ref();
    use_effect_with((link_field.clone(), *is_copied), |(field, is_copied)| {
        let _ = field.cast::<HtmlElement>().filter(|_| !is_copied).map(|field| field.focus());
    });

    let what = if *is_deck { "Link to the slides" } else { "Link" };
    let status = match is_copied {
        true => format!("{what} copied."),
        false => "The browser gives this page no clipboard. Copy the link from here.".into(),
    };
    let has_code = site.is_some() && code.is_some();
    let enlarge = Callback::from({
        let is_large = is_large.clone();
        move |_| is_large.set(!*is_large)
    });
    let on_site = Callback::from({
        let site = site.setter();
        move |text: String| {
            let hosted = address::hosted(&text);
            let is_wrong = hosted.is_none() && !text.trim().is_empty();
            address::remember_hosted(hosted.as_deref().unwrap_or_default());
            site.set(hosted);
            if is_wrong { Err("An address starts with `https://` or `http://`.".into()) } else { Ok(()) }
        }
    });
    html! {
        <div class={classes!("panel", (*is_large && has_code).then_some("large"))} role="dialog"
            aria-label="Link and QR code">
            <div class="share-row">
                <p role="status"><b>{status}</b></p>
                if has_code { {toggle("Enlarge", "Fill the screen, for a hall to scan", *is_large, enlarge)} }
                {icon_button(Icon::CROSS, "Dismiss", Some(store.on(Overlay::ShowPanel(None))))}
            </div>
            if address::is_a_file() {
                <div class="share-extra">
                    <p class="muted">
                        {"This Toyground runs from a file, so its own links open only on this computer. \
                          For a link and a QR code that others can use, give the address of a hosted one."}
                    </p>
                    <Field label="Address of a hosted Toyground" placeholder="https://…" on_change={on_site}
                        value={(*site).clone().unwrap_or_default()} />
                </div>
            }
            if site.is_some() {
                {(*code).clone().unwrap_or_else(|| too_long(&link))}
            }
            {copyable(if *is_copied { "Link" } else { "Text to copy" }, "Link", link, link_field, store)}
            if let Some(site) = &*site {
                <div class="share-extra">
                    <h2>{"Embed in a web page"}</h2>
                    {copyable("HTML to embed", "Snippet", snippet(site, fragment), NodeRef::default(), store)}
                </div>
            }
        </div>
    }
}

fn too_long(link: &str) -> Html {
    let length = link.len();
    let most = qr::MOST_CHARACTERS;
    let text = format!("This link is too long for a QR code: it has {length} characters, and the limit is {most}.");
    html! { <p class="no-qr" role="note">{prose(&text)}</p> }
}

pub fn copyable(label: &'static str, what: &'static str, text: String, field: NodeRef, store: &Store) -> Html {
    let select = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <div class="share-row">
            <input ref={field} type="text" readonly=true aria-label={label} value={text.clone()} onfocus={select} />
            <button class="button" aria-label={format!("Copy the {}", what.to_ascii_lowercase())}
                onclick={store.on(BrowserEffect::Copy { what, text })}>{"Copy"}</button>
        </div>
    }
}

fn snippet(site: &str, fragment: &str) -> String {
    let address = format!("{site}?embed{fragment}").replace('&', "&amp;").replace('"', "&quot;");
    format!(
        "<iframe src=\"{address}\" title=\"Toyground\" width=\"100%\" height=\"520\" style=\"border: 0\" \
         loading=\"lazy\"></iframe>"
    )
}
