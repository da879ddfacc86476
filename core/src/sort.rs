//! A stable sort whose code is there only once.
//!
//! The standard library's sorts are compiled anew for each type and each closure, and every visitor downloads each copy.
//! This one sorts positions, through a `dyn` comparison.

use smallvec::SmallVec;
use std::cmp::Ordering;

pub trait SharedSort<T> {
    fn shared_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn shared_sort_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.shared_sort_by(|a, b| key(a).cmp(&key(b)));
    }

    fn shared_sort(&mut self)
    where
        T: Ord,
    {
        self.shared_sort_by(T::cmp);
    }
}

impl<T> SharedSort<T> for [T] {
    fn shared_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let partners = swaps(self.len(), &|a, b| compare(&self[a], &self[b]));
        for (at, &partner) in partners.iter().enumerate() {
            self.swap(at, partner);
        }
    }
}

/// For each position from the first, the one to swap it with.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> SmallVec<[usize; 16]> {
    let mut sources: SmallVec<[usize; 16]> = (0..count).collect();
    let mut targets = sources.clone();
    sources.sort_by(|&a, &b| compare(a, b));
    for (target, &source) in sources.iter().enumerate() {
        targets[source] = target;
    }
    for at in 0..count {
        // The swap moves the element that is here to where the wanted one was.
        let source = sources[at];
        let displaced = targets[at];
        if source != at {
            sources[displaced] = source;
            targets[source] = displaced;
        }
    }
    sources
}
