//! Cutting each link into one hop for each frame that it runs in.

use super::{Item, Link};
use rustc_hash::FxHashMap;

/// A bundle of links, which is drawn as one line that forks.
pub type Net = usize;

/// Always leads down: a link to an earlier item is laid out in reverse.
#[derive(Clone, Copy)]
pub struct Hop {
    pub link: usize,
    /// Its place among the hops of its link.
    pub order: usize,
    pub net: Net,
    pub upper: End,
    pub lower: End,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum End {
    /// The link itself ends at this child.
    At(usize),
    /// It goes on inside this child.
    Inside(usize),
    /// It goes on outside the frame.
    Outside,
}

impl End {
    pub fn child(self) -> Option<usize> {
        match self {
            End::At(child) | End::Inside(child) => Some(child),
            End::Outside => None,
        }
    }
}

/// The hops within each item. A link from an item to itself, or to what it contains, has none.
pub fn split(items: &[Item], links: &[Link]) -> Vec<Vec<Hop>> {
    let mut hops = vec![Vec::new(); items.len()];
    let mut nets = FxHashMap::default();
    for (index, link) in links.iter().enumerate() {
        let first = link.from.min(link.to);
        let last = link.from.max(link.to);
        let net = if link.from < link.to { *nets.entry((link.from, link.bundle)).or_insert(index) } else { index };
        let mut order = 0;
        let mut add = |frame: usize, upper, lower| {
            hops[frame].push(Hop { link: index, order, net, upper, lower });
            order += 1;
        };

        // In preorder, the frames around `last` that start after `first` are those that do not hold `first`.
        let entered: Vec<usize> = ancestry(items, last).take_while(|&item| item > first).collect();
        let Some(&lower_sibling) = entered.last() else { continue };
        let common = items[lower_sibling].parent;
        let left: Vec<usize> = ancestry(items, first).take_while(|&item| item != common).collect();
        let Some(&upper_sibling) = left.last() else { continue };

        let end = |item: usize| if item == first || item == last { End::At(item) } else { End::Inside(item) };
        for &item in &left[..left.len() - 1] {
            add(items[item].parent, end(item), End::Outside);
        }
        add(common, end(upper_sibling), end(lower_sibling));
        for &item in entered[..entered.len() - 1].iter().rev() {
            add(items[item].parent, End::Outside, end(item));
        }
    }
    hops
}

/// The item, its frame, that one's frame, and so on.
fn ancestry(items: &[Item], item: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(item), |&item| (item != 0).then(|| items[item].parent))
}
