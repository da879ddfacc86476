//! A large graph is drawn in several tasks. In one, it would keep the page from answering a key.

use super::drawing::is_partial;
use crate::shared::Shared;
use gloo::timers::callback::Timeout;
use toyground_core::playground::{GraphView, NodeKey};
use yew::prelude::*;

const BATCH: usize = 30;
/// Leaves the browser a frame in which to lay out the last batch.
pub const PAUSE_MILLISECONDS: u32 = 16;

/// The graph to draw now. That of a large program comes a frame after the other panes.
#[hook]
pub fn use_graph_in_turn(latest: Option<Shared<GraphView>>) -> Option<Shared<GraphView>> {
    let shown = use_mut_ref(|| None);
    let redraw = use_force_update();
    if !latest.as_deref().is_some_and(is_partial) {
        shown.replace(latest.clone());
    }
    use_effect_with(latest, {
        let shown = shown.clone();
        move |latest| {
            let is_behind = *shown.borrow() != *latest;
            let latest = latest.clone();
            let catch_up = move || {
                shown.replace(latest);
                redraw.force_update();
            };
            let timer = is_behind.then(|| Timeout::new(PAUSE_MILLISECONDS, catch_up));
            move || drop(timer)
        }
    });
    shown.borrow().clone()
}

/// Which nodes are drawn so far. New ones come a batch at a time.
#[derive(Default)]
pub struct Arrival {
    drawn: Vec<NodeKey>,
    /// For each node of the graph, whether it has yet to be drawn.
    pub waiting: Vec<bool>,
}

impl Arrival {
    /// Keeps those of the graph's nodes that are drawn already, and adds the next batch.
    pub fn admit(&mut self, nodes: impl Iterator<Item = NodeKey>) {
        let before = std::mem::take(self).drawn;
        let mut new = 0;
        for node in nodes {
            let is_new = !before.contains(&node);
            new += usize::from(is_new);
            let waits = is_new && new > BATCH;
            self.waiting.push(waits);
            if !waits {
                self.drawn.push(node);
            }
        }
    }

    pub fn is_complete(&self) -> bool {
        self.drawn.len() == self.waiting.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use toyground_core::playground::OpId;

    #[test]
    fn new_nodes_come_in_batches_and_old_ones_stay() {
        let mut arrival = Arrival::default();
        let mut admit = |ops: std::ops::Range<u32>| {
            arrival.admit(ops.map(|op| NodeKey::Op(OpId(op))));
            (arrival.waiting.iter().filter(|waits| **waits).count(), arrival.is_complete())
        };
        assert_eq!([admit(100..180), admit(100..180), admit(100..180)], [(50, false), (20, false), (0, true)]);
        assert_eq!(admit(60..180), (10, false));
        assert_eq!(admit(70..180), (0, true));
    }
}
