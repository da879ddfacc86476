use yew::prelude::*;

/// A stroke on a 16 × 16 grid. Icons are drawn, since not every font has the characters.
#[derive(Clone, Copy, PartialEq)]
pub struct Icon(&'static str);

impl Icon {
    pub const LEFT: Icon = Icon("M13 8H3M7 4 3 8l4 4");
    pub const RIGHT: Icon = Icon("M3 8h10M9 4l4 4-4 4");
    pub const UP: Icon = Icon("M8 13V3M4 7l4-4 4 4");
    pub const DOWN: Icon = Icon("M8 3v10M4 9l4 4 4-4");
    pub const FAR_LEFT: Icon = Icon("M14 8H5.5M9 4.5 5.5 8 9 11.5M2.5 3.5v9");
    pub const FAR_RIGHT: Icon = Icon("M2 8h8.5M7 4.5 10.5 8 7 11.5M13.5 3.5v9");
    pub const OPEN: Icon = Icon("m4.5 6.5 3.5 3.5 3.5-3.5");
    pub const CLOSED: Icon = Icon("m6.5 4.5 3.5 3.5-3.5 3.5");
    pub const CHECK: Icon = Icon("m3 8.5 3.2 3.2L13 4.5");
    pub const CROSS: Icon = Icon("m4 4 8 8M12 4l-8 8");
    pub const ALERT: Icon = Icon("M8 3v6.5M8 12.5v.5");
    pub const PLUS: Icon = Icon("M3.5 8h9M8 3.5v9");
    pub const MINUS: Icon = Icon("M3.5 8h9");
    pub const MAXIMIZE: Icon = Icon("M9.5 3H13v3.5M6.5 13H3V9.5M13 3 9.5 6.5M3 13l3.5-3.5");
    pub const RESTORE: Icon = Icon("M13 6.5H9.5V3M3 9.5h3.5V13M9.5 6.5l4-4M6.5 9.5l-4 4");
    pub const SEARCH: Icon = Icon("M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9ZM10.3 10.3l3.2 3.2");
    pub const PATTERN: Icon = Icon("M5 4.5 1.5 8 5 11.5M11 4.5 14.5 8 11 11.5M9 3.5l-2 9");
    pub const PLAY: Icon = Icon("M5 3.5v9L12.5 8Z");
    pub const PAUSE: Icon = Icon("M4.5 3.5h1.5v9H4.5ZM10 3.5h1.5v9H10Z");
    pub const STOP: Icon = Icon("M4.5 4.5h7v7h-7Z");
    pub const SWAP: Icon = Icon("M3 5.5h10M10.5 3 13 5.5 10.5 8M13 10.5H3M5.5 8 3 10.5 5.5 13");
    pub const BIN: Icon = Icon("M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9");
    pub const SCREEN: Icon = Icon("M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10");
    pub const SMALLER_TYPE: Icon = Icon("M2 13l3-7 3 7M3 11h4M10.5 5.5h4");
    pub const LARGER_TYPE: Icon = Icon("M1 13.5 5 3l4 10.5M2.5 10h5M10.5 5h4M12.5 3v4");
    pub const KEYBOARD: Icon = Icon("M1.5 4h13v8.5h-13ZM4.5 7h0M8 7h0M11.5 7h0M5.5 10h5");
    pub const THEME: Icon = Icon("M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7Z");

    pub fn draw(self) -> Html {
        html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={self.0} /></svg> }
    }

    /// A button that removes its own row. A double click presses it once, and not the one that takes its place.
    pub fn button_once(self, label: impl Into<AttrValue>, onclick: Callback<MouseEvent>) -> Html {
        let label = label.into();
        html! { <button class="icon-button" data-once="" aria-label={&label} title={label} {onclick}>{self.draw()}</button> }
    }
}

/// With no `onclick`, the button is disabled.
pub fn icon_button(icon: Icon, label: impl Into<AttrValue>, onclick: Option<Callback<MouseEvent>>) -> Html {
    let label = label.into();
    html! {
        <button class="icon-button" aria-label={&label} title={label} disabled={onclick.is_none()} {onclick}>
            {icon.draw()}
        </button>
    }
}
