//! Finding the loops of a flow, and an order in which only a branch that closes one leads back.
//!
//! A loop is a strongly connected component. Without its header, the components that are left are its inner loops.

use super::flow::Flow;
use crate::ir::components::strongly_connected;
use crate::sort::SharedSort;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// Loops deeper than this get no box, which bounds the cost and the width.
const DEEPEST: usize = 12;

pub enum Part {
    Segment(usize),
    /// Its header, and its parts, of which the header is the first.
    Loop(usize, Vec<Part>),
}

pub fn nest(flow: &Flow) -> Vec<Part> {
    let mut graph = Graph {
        successors: vec![Vec::new(); flow.segments.len()],
        predecessors: vec![Vec::new(); flow.segments.len()],
    };
    for branch in &flow.branches {
        graph.successors[branch.from].push(branch.to);
        graph.predecessors[branch.to].push(branch.from);
    }
    graph.parts(&(0..flow.segments.len()).collect::<Vec<_>>(), 0)
}

/// Without the other segments, and without the loops that this leaves empty.
pub fn only(parts: Vec<Part>, segments: &Range<usize>) -> Vec<Part> {
    let kept = |part| match part {
        Part::Segment(segment) => segments.contains(&segment).then_some(part),
        Part::Loop(header, inner) => {
            Some(only(inner, segments)).filter(|it| !it.is_empty()).map(|it| Part::Loop(header, it))
        }
    };
    parts.into_iter().filter_map(kept).collect()
}

struct Graph {
    successors: Vec<Vec<usize>>,
    predecessors: Vec<Vec<usize>>,
}

impl Graph {
    fn parts(&self, segments: &[usize], depth: usize) -> Vec<Part> {
        let mut parts = Vec::new();
        for mut component in self.components(segments) {
            let is_loop = component.len() > 1 || self.successors[component[0]].contains(&component[0]);
            if !is_loop || depth == DEEPEST {
                parts.extend(component.into_iter().map(Part::Segment));
                continue;
            }
            let is_entered =
                |segment: &usize| self.predecessors[*segment].iter().any(|it| component.binary_search(it).is_err());
            let header = component.remove(component.iter().position(is_entered).unwrap_or(0));
            parts.push(Part::Loop(
                header,
                [Part::Segment(header)].into_iter().chain(self.parts(&component, depth + 1)).collect(),
            ));
        }
        parts
    }

    /// Each comes after those that lead to it, and otherwise in the order of the text.
    fn components(&self, segments: &[usize]) -> Vec<Vec<usize>> {
        let members: FxHashSet<usize> = segments.iter().copied().collect();
        let inner = |segment: usize| self.successors[segment].iter().copied().filter(|to| members.contains(to));
        let mut components = strongly_connected(segments, |segment| inner(segment).collect());
        components.iter_mut().for_each(|component| component.shared_sort());
        components.shared_sort();
        let places: FxHashMap<usize, usize> = components
            .iter()
            .enumerate()
            .flat_map(|(place, it)| it.iter().map(move |&segment| (segment, place)))
            .collect();
        let later = |place: usize| {
            components[place]
                .iter()
                .flat_map(|&segment| inner(segment))
                .map(|to| places[&to])
                .filter(move |&to| to != place)
        };

        let mut waits_for = vec![0; components.len()];
        (0..components.len()).flat_map(later).for_each(|to| waits_for[to] += 1);
        let mut ready: BinaryHeap<_> =
            (0..components.len()).filter(|&place| waits_for[place] == 0).map(Reverse).collect();
        let mut ordered = Vec::new();
        while let Some(Reverse(place)) = ready.pop() {
            ordered.push(components[place].clone());
            for to in later(place) {
                waits_for[to] -= 1;
                ready.extend((waits_for[to] == 0).then_some(Reverse(to)));
            }
        }
        ordered
    }
}
