//! Which ops of one IR stand for which ops of another.

use crate::ir::{Ir, List, Op};
use crate::rewrite::LinkKind;
use crate::session::lineage::Lineage;
use rustc_hash::FxHashMap;

/// The end of a longer chain of rewrites goes unaligned, which keeps the cost linear.
pub(super) const FARTHEST_SEARCH: usize = 48;

pub struct Kinship(FxHashMap<Op, List<Op>>);

impl Kinship {
    /// Either IR may be the later one.
    pub fn new(lineage: &Lineage, old: &Ir, new: &Ir) -> Kinship {
        let mut sources = FxHashMap::<Op, List<Op>>::default();
        for op in new.all_ops().into_iter().filter(|&op| !old.is_live(op)) {
            sources.insert(op, ancestors_in(old, lineage, op));
        }
        for op in old.all_ops().into_iter().filter(|op| op.as_u32() as usize >= new.op_slots()) {
            for ancestor in ancestors_in(new, lineage, op) {
                sources.entry(ancestor).or_default().push(op);
            }
        }
        Kinship(sources)
    }

    /// The old ops that a new one stands for.
    pub fn sources(&self, op: Op) -> &[Op] {
        self.0.get(&op).map_or(&[], |sources| sources)
    }
}

fn ancestors_in(ir: &Ir, lineage: &Lineage, op: Op) -> List<Op> {
    let mut seen = List::from_slice(&[op]);
    let mut next = 0;
    while let Some(&op) = seen.get(next) {
        next += 1;
        let edges = if ir.is_live(op) { &[][..] } else { &lineage.life(op).sources };
        for edge in edges.iter().take(FARTHEST_SEARCH).filter(|edge| edge.kind != LinkKind::Merge) {
            if seen.len() < FARTHEST_SEARCH && !seen.contains(&edge.op) {
                seen.push(edge.op);
            }
        }
    }
    seen.retain(|op| ir.is_live(*op));
    seen
}
