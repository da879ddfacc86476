//! The syntax tree, which folds and takes part in the selection.

use crate::browser::dom::{closest, closest_attribute};
use crate::state::{Action, Navigate};
use crate::store::{Store, filtered};
use crate::widgets::{Icon, Rows, Wrapping, columns_in, use_size, use_visible_rows};
use std::collections::BTreeSet;
use toyground_core::playground::{AstNode, Selection, TextRange};
use yew::prelude::*;

/// In pixels: a level of the tree, and the triangle with the margins.
const INDENT: i32 = 18;
const MARGINS: i32 = 36;

#[component]
pub fn AstTree(store: &Store) -> Html {
    let timeline = store.views.compilation.as_ref().map(|it| it.timeline.clone()).unwrap_or_default();
    let nodes = &timeline.ast;
    let folded = use_state_eq(BTreeSet::new);
    // An edit renumbers the nodes.
    let program = store.views.compilation.as_ref().map(|it| it.program.clone());
    use_effect_with((program, folded.setter()), |(_, folded)| folded.set(BTreeSet::new()));

    let shown = unfolded(nodes, &folded);
    let scroller = use_node_ref();
    let width = use_size(&scroller).map_or(560, |[width, _]| width);
    let indent = |node: &AstNode| (node.depth as i32 * INDENT).min(width / 2);
    let wrapping = |node: &AstNode| {
        let columns = columns_in(width - indent(node) - MARGINS).saturating_sub(node.kind.len() + 1);
        Wrapping::of(&node.detail, columns.max(columns_in(0)))
    };
    let heights = use_memo((timeline.clone(), (*folded).clone(), width), |_| {
        Rows::new(shown.iter().map(|&index| wrapping(&nodes[index]).rows()))
    });
    let rows = use_visible_rows(&heights);
    // A node inside a fold lights up the fold.
    let selected = store.inspection().and_then(|it| it.ast_node);
    let selected_row = selected.and_then(|node| shown.iter().rposition(|&index| index <= node));
    use_effect_with((scroller.clone(), selected), move |(scroller, _)| {
        selected_row.into_iter().for_each(|row| heights.reveal(scroller, row..row + 1));
    });

    let onclick = filtered(&store.dispatch, {
        let timeline = timeline.clone();
        let folded = folded.clone();
        move |event: MouseEvent| {
            let index: usize = closest_attribute(&event, "data-node")?;
            if closest(&event, ".fold").is_some() {
                folded.set(&*folded ^ &BTreeSet::from([index]));
                return None;
            }
            Some(Action::Navigate(Navigate::Select(Some(Selection::Source(timeline.ast.get(index)?.range)))))
        }
    });
    let onkeydown = filtered(&store.dispatch, {
        let timeline = timeline.clone();
        let folded = folded.clone();
        let shown = shown.clone();
        move |event: KeyboardEvent| {
            let range_at = |row: usize| timeline.ast[shown[row]].range;
            // Nodes are selected by their span, so one with the selected node's span would lead nowhere.
            let is_elsewhere = |range: &TextRange| Some(*range) != selected_row.map(range_at);
            let range = match event.key().as_str() {
                "ArrowDown" => (selected_row.unwrap_or(0)..shown.len()).map(range_at).find(is_elsewhere),
                "ArrowUp" => (0..selected_row?).map(range_at).rfind(is_elsewhere),
                "Home" => (0..shown.len()).next().map(range_at),
                "End" => (0..shown.len()).next_back().map(range_at),
                "Enter" => {
                    folded.set(&*folded ^ &BTreeSet::from([shown[selected_row?]]));
                    None
                }
                _ => return None,
            };
            event.prevent_default();
            Some(Action::Navigate(Navigate::Select(Some(Selection::Source(range?)))))
        }
    });
    let draw = |row: usize| {
        let index = shown[row];
        let is_selected = selected_row == Some(row);
        let node = &nodes[index];
        let is_open = nodes.get(index + 1).filter(|next| next.depth > node.depth).map(|_| !folded.contains(&index));
        html! {
            <div class={classes!("line", is_selected.then_some("selected"))} role="treeitem"
                id={node_id(row)} data-node={index.to_string()}
                aria-level={(node.depth + 1).to_string()} aria-expanded={is_open.map(|it| it.to_string())}
                aria-selected={is_selected.to_string()} style={format!("--indent: {}px", indent(node))}>
                <span class="indent" />
                <span class={if is_open.is_some() { "fold" } else { "leaf" }}>
                    {is_open.map(|is_open| if is_open { Icon::OPEN } else { Icon::CLOSED }.draw())}
                </span>
                <span class="tok-op">{&node.kind}</span><span>{" "}</span><span>{wrapping(node).draw(&node.detail)}</span>
            </div>
        }
    };
    html! {
        <div class="listing ast" ref={scroller} role="tree" aria-label="Syntax tree" tabindex="0"
            aria-activedescendant={selected_row.filter(|row| rows.range.contains(row)).map(node_id)}
            onscroll={rows.onscroll} {onclick} {onkeydown}>
            <div class="rows" style={rows.style}>{for rows.range.map(draw)}</div>
        </div>
    }
}

fn node_id(row: usize) -> String {
    format!("ast-node-{row}")
}

/// The indices of the nodes that no fold hides.
fn unfolded(nodes: &[AstNode], folded: &BTreeSet<usize>) -> Vec<usize> {
    let mut hidden_below = u32::MAX;
    let mut shown = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        if node.depth <= hidden_below {
            shown.push(index);
            hidden_below = if folded.contains(&index) { node.depth } else { u32::MAX };
        }
    }
    shown
}
