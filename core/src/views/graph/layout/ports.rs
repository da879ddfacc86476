//! Spreading the lines that meet one side of an item, in the order that keeps them from crossing there.

use super::hops::{End, Hop};
use super::lanes::Span;
use crate::sort::SharedSort;
use rustc_hash::FxHashMap;

const PITCH: i32 = 18;
const CORNER: i32 = 10;

/// One hop's wish for a place on an item's top or bottom.
pub struct Claim {
    pub hop: usize,
    pub item: usize,
    /// Claims with the same line get the same place.
    pub line: usize,
    /// The x that the line comes from or goes to.
    pub toward: i32,
}

/// The offset of each hop from the middle of its item, whose usable width is `width(item)`.
pub fn spread(claims: impl Iterator<Item = Claim>, hop_count: usize, width: impl Fn(usize) -> i32) -> Vec<i32> {
    let mut claims: Vec<Claim> = claims.collect();
    claims.shared_sort_by_key(|claim| claim.line);
    claims.shared_sort_by_key(|claim| claim.item);
    let mut offsets = vec![0; hop_count];
    for of_item in claims.chunk_by(|a, b| a.item == b.item) {
        let mut lines: Vec<&[Claim]> = of_item.chunk_by(|a, b| a.line == b.line).collect();
        lines.shared_sort_by_key(|claims| claims.iter().map(|claim| claim.toward).sum::<i32>() / claims.len() as i32);
        let gaps = lines.len() as i32 - 1;
        let extent = (gaps * PITCH).min(width(of_item[0].item) - 2 * CORNER);
        for (place, claims) in (0..).zip(lines) {
            for claim in claims {
                offsets[claim.hop] = extent * place / gaps.max(1) - extent / 2;
            }
        }
    }
    offsets
}

/// Takes the kink out of a line between two rows, if one of its ends has that side of its item to itself.
pub fn straighten(hops: &[Hop], spans: &mut [Span]) {
    let mut counts: FxHashMap<(End, bool), usize> = FxHashMap::default();
    for side in hops.iter().flat_map(|hop| [(hop.upper, false), (hop.lower, true)]) {
        *counts.entry(side).or_default() += 1;
    }
    let is_free = |end: End, is_top: bool| matches!(end, End::At(_)) && counts[&(end, is_top)] == 1;
    for (hop, span) in hops.iter().zip(spans).filter(|(_, span)| span.passed_rows().is_none()) {
        if span.top_x.zip(span.bottom_x).is_none_or(|(top, bottom)| (top - bottom).abs() > PITCH) {
            continue;
        }
        if is_free(hop.lower, true) {
            span.bottom_x = span.top_x;
        } else if is_free(hop.upper, false) {
            span.top_x = span.bottom_x;
        }
    }
}
