//! The facts of `sccp`, `liveness` and `mem2reg` that both graphs show: those of values, ops and whole blocks.

use super::annotations::{Annotation, Annotations};
use super::measure::at_most;
use super::{NodeKey, Subject, Tint};
use crate::analysis::dataflow::{Lattice, Point};
use crate::ir::{Block, Ir, Traits, Value};
use crate::passes::facts::{ConstantFacts, Facts, Known, SlotFacts};
use crate::views::facts::{format_place, place_of};
use rustc_hash::FxHashSet;

/// As many as `overdefined` has.
const TAG_LETTERS: usize = 11;

pub fn annotate(subject: &Subject, facts: &Facts) -> Annotations {
    let mut annotations = Annotations::default();
    match &facts.known {
        Known::Constants(constants) => annotate_constants(subject.overlay.now, constants, &mut annotations),
        Known::Slots(slots) => annotate_slot(subject, slots, &mut annotations),
        Known::Liveness(_) => {}
    }
    for point in &facts.worklist {
        if let &Point::Block(block) = point {
            annotations.nodes.insert(key_of(block), Annotation::new(Tint::None, "waits"));
        }
    }
    match facts.visited.filter(|_| subject.is_at_step) {
        Some(Point::Op(op)) => annotations.tint(NodeKey::Op(op.into()), Tint::Visited),
        Some(Point::Block(block)) => annotations.tint(key_of(block), Tint::Visited),
        None => {}
    }
    // The start visits nothing, so the graph shows what comes first.
    if let Some(&first) = facts.worklist.first().filter(|_| facts.visited.is_none()) {
        annotations.focus.extend(match first {
            Point::Op(op) => Some(op),
            Point::Block(block) => subject.overlay.now.first_op(block),
        });
    }
    annotations
}

pub fn key_of(block: Block) -> NodeKey {
    NodeKey::Block(block.as_u32())
}

pub fn fact_of(ir: &Ir, facts: &ConstantFacts, value: Value) -> Option<Annotation> {
    let place = place_of(ir, facts, value)?;
    let tint = if matches!(place, Lattice::Constant(_)) { Tint::Constant } else { Tint::None };
    Some(Annotation::new(tint, at_most(TAG_LETTERS, &format_place(ir, place))))
}

fn annotate_constants(ir: &Ir, facts: &ConstantFacts, annotations: &mut Annotations) {
    annotations.tag_letters = TAG_LETTERS;
    let running: FxHashSet<Block> = facts.running_blocks.iter().copied().collect();
    for op in ir.payload(ir.module()).skip(1) {
        let key = NodeKey::Op(op.into());
        if let [result] = ir.results(op)[..]
            && !ir.has(op, Traits::CONSTANT)
        {
            annotations.nodes.extend(fact_of(ir, facts, result).map(|fact| (key, fact)));
        }
        if ir.block_of(op).is_some_and(|block| !running.contains(&block)) {
            annotations.tint(key, Tint::Idle);
        }
        for block in ir.blocks_in(op) {
            if !running.contains(&block) {
                annotations.tint(key_of(block), Tint::Idle);
            }
            for argument in ir.arguments(block) {
                annotations
                    .nodes
                    .extend(fact_of(ir, facts, argument).map(|fact| (NodeKey::Argument(argument.into()), fact)));
            }
        }
    }
    annotations.note = Some("Grey is not known to run, and ? is not yet known.".into());
}

fn annotate_slot(subject: &Subject, facts: &SlotFacts, annotations: &mut Annotations) {
    let Some((slot, _)) = facts.in_hand else { return };
    for &block in &slot.storing {
        annotations.nodes.insert(key_of(block), Annotation::new(Tint::Storing, "stores"));
    }
    let joins = slot
        .joins
        .iter()
        .map(|join| (join.block, if facts.placed.contains(&join.block) { "argument" } else { "join" }));
    for (block, role) in joins.chain(slot.pruned.iter().map(|&block| (block, "not read"))) {
        let stores = if slot.storing.contains(&block) { "stores, " } else { "" };
        annotations.nodes.insert(key_of(block), Annotation::new(Tint::Frontier, format!("{stores}{role}")));
    }
    let name = subject.words.name(slot.address);
    annotations.note = Some(format!("The blocks that store to {name} are tinted. Their iterated frontier is dashed."));
}
