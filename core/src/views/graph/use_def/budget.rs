//! Choosing what to draw of a large program: first boxes far from the focus fold, then all but its neighbourhood goes.

use super::outline::Outline;
use crate::sort::SharedSort;
use crate::views::graph::Fold;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// A neighbourhood takes this many nodes along edges, and then nodes nearby in the program up to `NEIGHBOURHOOD`.
const CONNECTED: usize = 60;
const NEIGHBOURHOOD: usize = 120;
/// Of a longer focus, only the start counts.
pub const FOCUS: usize = 40;

/// One node of the drawing.
pub struct Shown {
    pub entry: usize,
    /// An index into [`Choice::nodes`].
    pub parent: usize,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Leaf,
    Open,
    Folded,
    /// Stands for the entries from this one up to, but without, `end`.
    Gap {
        end: usize,
        number: u32,
    },
}

pub struct Choice {
    /// In preorder. The first is the module.
    pub nodes: Vec<Shown>,
    /// For each entry, the node that shows or holds it. `None` in a gap.
    pub node_of: Vec<Option<usize>>,
    pub folded_to_fit: usize,
    pub has_gaps: bool,
}

/// `focus` lists the entries that matter most, first the one that does above all.
pub fn choose(outline: &Outline, folds: &[Fold], focus: &[usize], most_nodes: usize) -> Choice {
    let count = outline.entries.len();
    let chosen: FxHashMap<_, _> = folds.iter().map(|fold| (fold.node, fold.folded)).collect();
    let chosen = |entry: usize| chosen.get(&outline.entries[entry].thing.key()).copied();
    let is_folded = |entry: usize| chosen(entry).unwrap_or(outline.entries[entry].starts_folded);
    let mut open: Vec<bool> =
        (0..count).map(|entry| entry == 0 || (outline.is_box(entry) && !is_folded(entry))).collect();

    // Opening a box is asking to see it.
    let opened = (1..count).filter(|&entry| open[entry] && chosen(entry).is_some()).map(|entry| entry + 1);
    let mut focus: Vec<usize> = focus.iter().copied().take(FOCUS).chain(opened.take(FOCUS)).collect();
    if focus.is_empty() {
        focus.extend((1..count).find(|&entry| !outline.is_box(entry)));
    }

    let mut folded_to_fit = 0;
    if visible(outline, &open, 0).count() > most_nodes {
        folded_to_fit = fold_far_boxes(outline, &mut open, &focus, most_nodes);
    }
    let mut kept = vec![true; count];
    let has_gaps = visible(outline, &open, 0).count() > most_nodes;
    if has_gaps {
        kept = neighbourhood(outline, &open, &focus);
    }
    let (nodes, node_of) = list_nodes(outline, &open, &kept);
    Choice { nodes, node_of, folded_to_fit, has_gaps }
}

/// The entries inside `top` that no folded box hides, in order.
fn visible(outline: &Outline, open: &[bool], top: usize) -> impl Iterator<Item = usize> {
    let next = |&entry: &usize| Some(if open[entry] { entry + 1 } else { outline.entries[entry].end });
    let end = outline.entries[top].end;
    let is_inside = move |&entry: &usize| entry < end;
    std::iter::successors(Some(top + 1).filter(is_inside), move |entry| next(entry).filter(is_inside))
}

/// Returns how many boxes it folded.
fn fold_far_boxes(outline: &Outline, open: &mut [bool], focus: &[usize], most_nodes: usize) -> usize {
    let mut holds_focus = vec![false; open.len()];
    holds_focus[0] = true;
    for entry in focus.iter().flat_map(|&entry| outline.boxes_around(entry)) {
        holds_focus[entry] = true;
    }
    let is_spare = |&entry: &usize| open[entry] && !holds_focus[entry] && holds_focus[outline.entries[entry].parent];
    let mut spare: Vec<usize> = visible(outline, open, 0).filter(is_spare).collect();
    spare.shared_sort_by_key(|entry| entry.abs_diff(focus[0]));

    let mut shown = visible(outline, open, 0).count();
    let mut folded = 0;
    while let Some(farthest) = spare.pop().filter(|_| shown > most_nodes) {
        shown -= visible(outline, open, farthest).count();
        open[farthest] = false;
        folded += 1;
    }
    folded
}

fn neighbourhood(outline: &Outline, open: &[bool], focus: &[usize]) -> Vec<bool> {
    let order: Vec<usize> = visible(outline, open, 0).collect();
    let place_of = |entry: usize| order.partition_point(|&shown| shown <= entry) - 1;
    let mut adjacent = vec![Vec::new(); order.len()];
    for wire in &outline.wires {
        let from = place_of(wire.from);
        let to = place_of(wire.to);
        adjacent[from].push(to);
        adjacent[to].push(from);
    }

    let mut kept = vec![false; open.len()];
    kept[0] = true;
    let mut count = 0;
    let mut keep = |place: usize, limit: usize| {
        let is_new = count < limit && !kept[order[place]];
        if is_new {
            for entry in [order[place]].into_iter().chain(outline.boxes_around(order[place])) {
                count += usize::from(!std::mem::replace(&mut kept[entry], true));
            }
        }
        is_new
    };
    let mut queue: VecDeque<usize> = focus.iter().map(|&entry| place_of(entry)).collect();
    while let Some(place) = queue.pop_front() {
        if keep(place, CONNECTED) {
            queue.extend(&adjacent[place]);
        }
    }
    let centre = place_of(focus[0]);
    for distance in 0..NEIGHBOURHOOD {
        for place in [centre.saturating_sub(distance), (centre + distance).min(order.len() - 1)] {
            keep(place, NEIGHBOURHOOD);
        }
    }
    kept
}

fn list_nodes(outline: &Outline, open: &[bool], kept: &[bool]) -> (Vec<Shown>, Vec<Option<usize>>) {
    let mut nodes: Vec<Shown> = Vec::new();
    let mut node_of = vec![None; open.len()];
    let mut entry = 0;
    let mut gaps = 0;
    while let Some(this) = outline.entries.get(entry) {
        let parent = node_of[this.parent].unwrap_or(0);
        let next = if kept[entry] && open[entry] { entry + 1 } else { this.end };
        if kept[entry] {
            let closed = if outline.is_box(entry) { Form::Folded } else { Form::Leaf };
            node_of[entry..next].fill(Some(nodes.len()));
            nodes.push(Shown { entry, parent, form: if open[entry] { Form::Open } else { closed } });
        } else if let Some(Shown { form: Form::Gap { end, .. }, .. }) =
            nodes.last_mut().filter(|last| last.parent == parent)
        {
            *end = next;
        } else {
            nodes.push(Shown { entry, parent, form: Form::Gap { end: next, number: gaps } });
            gaps += 1;
        }
        entry = next;
    }
    (nodes, node_of)
}
