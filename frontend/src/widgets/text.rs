//! Text as nodes. Nothing here, or anywhere on the page, is read as HTML.

use super::segments::{Marks, segments};
use toyground_core::playground::{Language, Token, highlight, highlight_tablegen};
use yew::prelude::*;

/// A sentence in which `backticks` mark code.
pub fn prose(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => html! { {part} },
        _ => html! { <code>{part}</code> },
    };
    text.split('`').enumerate().map(part).collect()
}

/// MLIR, in colour.
pub fn code(text: &str) -> Html {
    code_in(text, Language::Mlir)
}

pub fn code_in(text: &str, language: Language) -> Html {
    coloured(text, &highlight(text, language))
}

pub fn tablegen_code(text: &str) -> Html {
    coloured(text, &highlight_tablegen(text))
}

fn coloured(text: &str, tokens: &[Token]) -> Html {
    let segments = segments(text, tokens, &Marks::default()).into_iter();
    segments
        .map(|it| html! { <span class={it.token.map(|kind| format!("tok-{}", kind.class()))}>{it.text}</span> })
        .collect()
}

/// `1 rewrite`, `2 rewrites`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `32,768`
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A choice in a pane's title bar.
pub fn toggle(label: impl Into<AttrValue>, hint: &'static str, is_on: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="toggle" title={hint} aria-pressed={is_on.to_string()} {onclick}>{label.into()}</button> }
}
