//! The list of keys.

use crate::state::Panel;
use crate::store::Store;
use crate::widgets::{Icon, Popover};
use yew::prelude::*;

/// Each group is a heading, and a line for each shortcut: its keys, a bar, and what they do.
const SHORTCUTS: &str = "\
Anywhere
F6 Shift+F6|Next or previous pane
Esc|Close a panel, restore a pane, or clear the selection

Outside text
← →|Previous or next rewrite
Shift+← Shift+→|Previous or next pass
N P|Next or previous change in the IR
?|This list

In a listing, the tree or the graph
↑ ↓ Home End|Select an op or a node
1…9|Listing: select that value of the line
Enter|Fold or unfold
+ - 0|Graph: zoom in, zoom out, fit

In a run, Iterations and Lanes
← →|Step back or on
← ↑ → ↓|On a buffer: pick a cell

In the editor
← ↑ → ↓|Select what is at the caret
Ctrl+Space|List names
Ctrl+I|Explain the name at the caret
Alt+↑ Alt+↓|Nudge the script's size at the caret
Ctrl+Z Ctrl+/|Undo, comment
Tab|Indent. After Esc, leave the editor

While presenting
PageDown Space|Next step or slide
PageUp|The one before";

pub fn shortcuts_button(store: &Store) -> Html {
    let face = html! { <span role="img" aria-label="Keyboard shortcuts" title="Keyboard shortcuts (?)">{Icon::KEYBOARD.draw()}</span> };
    html! {
        <Popover store={store.clone()} panel={Panel::Keys} {face} label="Keyboard shortcuts" class="shortcuts opens-left">
            if store.panel == Some(Panel::Keys) {
                <div tabindex="0" role="group" aria-label="Keys">{for SHORTCUTS.split("\n\n").map(group)}</div>
            }
        </Popover>
    }
}

fn group(text: &'static str) -> Html {
    let (heading, lines) = text.split_once('\n').unwrap_or_default();
    let shortcut = |line: &'static str| {
        let (keys, effect) = line.split_once('|').unwrap_or_default();
        html! { <><dt>{for keys.split(' ').map(|key| html! { <kbd>{key}</kbd> })}</dt><dd>{effect}</dd></> }
    };
    html! { <div><h2>{heading}</h2><dl>{for lines.split('\n').map(shortcut)}</dl></div> }
}
