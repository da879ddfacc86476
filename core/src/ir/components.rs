//! Strongly connected components, by Tarjan's algorithm.

use rustc_hash::FxHashMap;
use std::hash::Hash;

/// All nodes that the roots lead to, grouped so that those which lead to one another are together. Each group comes
/// after the groups that it leads to.
pub(crate) fn strongly_connected<Node: Copy + Eq + Hash>(
    roots: &[Node],
    mut successors: impl FnMut(Node) -> Vec<Node>,
) -> Vec<Vec<Node>> {
    const GROUPED: usize = usize::MAX;
    // For each node seen, the lowest place in `open` that it is known to lead to.
    let mut lowest = FxHashMap::<Node, usize>::default();
    let mut open = Vec::new();
    let mut groups = Vec::new();
    for &root in roots {
        // Each node on the way from the root, with its place in `open` and the successors still to look at.
        let mut path = Vec::<(Node, usize, Vec<Node>)>::new();
        let mut next = Some(root);
        loop {
            if let Some(node) = next.filter(|node| !lowest.contains_key(node)) {
                lowest.insert(node, open.len());
                path.push((node, open.len(), successors(node).into_iter().rev().collect()));
                open.push(node);
            } else if let Some((node, place, waiting)) = path.last_mut() {
                if let Some(successor) = waiting.pop() {
                    lowest.insert(*node, lowest[&*node].min(lowest[&successor]));
                } else {
                    if lowest[&*node] == *place {
                        lowest.extend(open[*place..].iter().map(|&member| (member, GROUPED)));
                        groups.push(open.split_off(*place));
                    }
                    path.pop();
                }
            } else {
                break;
            }
            next = path.last().and_then(|(.., waiting)| waiting.last().copied());
        }
    }
    groups
}
