//! The memrefs that a block takes over from others of its region, without their being its arguments.

use super::origins::Origins;
use crate::ir::{Block, Ir, Value};
use rustc_hash::FxHashMap;

/// For each block, those that may own a buffer, in the order of their definitions.
pub(super) fn live_ins(ir: &Ir, origins: &Origins) -> FxHashMap<Block, Vec<Value>> {
    let mut predecessors = FxHashMap::<Block, Vec<Block>>::default();
    for block in origins.order.blocks() {
        ir.next_blocks(block).iter().for_each(|&next| predecessors.entry(next).or_default().push(block));
    }
    let mut live_ins = FxHashMap::<Block, Vec<Value>>::default();
    for home in origins.order.blocks().filter(|&block| !ir.next_blocks(block).is_empty()) {
        let Some(parent) = ir.block_owner(home) else { continue };
        let defined = ir.arguments(home).into_iter().chain(ir.block_ops(home).flat_map(|op| ir.results(op)));
        for memref in defined.filter(|&value| origins.may_come_from(parent, value)) {
            let in_region = |user| {
                ir.block_of(std::iter::once(user).chain(ir.ancestors(user)).find(|&op| ir.parent(op) == Some(parent))?)
            };
            let mut pending: Vec<_> = ir.users(memref).filter_map(in_region).collect();
            while let Some(block) = pending.pop() {
                let live = live_ins.entry(block).or_default();
                if block != home && live.last() != Some(&memref) {
                    live.push(memref);
                    pending.extend(predecessors.get(&block).into_iter().flatten());
                }
            }
        }
    }
    live_ins
}
