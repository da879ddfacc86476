//! Many new nodes are drawn a batch at a time. All at once, they would keep the page from answering a key.

use toyground_core::playground::NodeKey;

const BATCH: usize = 40;
/// Leaves the browser a frame in which to lay out the last batch.
pub const PAUSE_MILLISECONDS: u32 = 16;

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
        assert_eq!([admit(100..200), admit(100..200), admit(100..200)], [(60, false), (20, false), (0, true)]);
        assert_eq!(admit(50..200), (10, false));
        assert_eq!(admit(60..200), (0, true));
    }
}
