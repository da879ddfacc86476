//! The facts that only the control-flow graph has room for: the edges known to run, arguments, and live sets.

use super::flow::{Branch, Flow, Segment};
use crate::analysis::dataflow::{Lattice, Liveness, ValueSet};
use crate::ir::{Block, Ir, Scalar, Successor, Traits};
use crate::passes::facts::{ConstantFacts, Known};
use crate::views::graph::annotations::{Annotation, Annotations};
use crate::views::graph::facts::fact_of;
use crate::views::graph::{NodeKey, Subject, Tint};
use rustc_hash::FxHashSet;

const MOST_ARGUMENTS: usize = 5;
const MOST_LIVE: usize = 24;
/// Of a live set, on one line.
const LIVE_PER_LINE: usize = 4;

pub fn annotate(subject: &Subject, flows: &[&Flow], known: &Known, annotations: &mut Annotations) {
    match known {
        Known::Constants(facts) => {
            let runs = Runs::new(subject.overlay.now, facts);
            flows.iter().for_each(|flow| constants(subject, flow, &runs, annotations));
        }
        Known::Liveness(liveness) => {
            flows.iter().flat_map(|flow| &flow.segments).for_each(|it| live_sets(subject, it, liveness, annotations));
            annotations.note = Some("What is known to be live into each block, and out.".into());
        }
        Known::Slots(_) => {}
    }
}

fn constants(subject: &Subject, flow: &Flow, runs: &Runs, annotations: &mut Annotations) {
    let ir = subject.overlay.now;
    for segment in &flow.segments {
        if !runs.segment(segment) {
            annotations.tint(segment.key, Tint::Idle);
        }
        let arguments = begun_block(segment).map(|block| ir.arguments(block)).unwrap_or_default();
        let line = |argument| {
            let Annotation { tint, text } = fact_of(ir, runs.facts, argument)?;
            let text = format!("{} {text:letters$}", subject.words.name(argument), letters = annotations.tag_letters);
            Some(Annotation::new(tint, text))
        };
        let lines = arguments.into_iter().take(MOST_ARGUMENTS).filter_map(line).collect();
        annotations.headings.insert(segment.key, lines);
    }
    for branch in flow.branches.iter().filter(|branch| !runs.branch(flow, branch)) {
        annotations.tint(branch.key(), Tint::Idle);
    }
}

struct Runs<'a> {
    ir: &'a Ir,
    facts: &'a ConstantFacts,
    blocks: FxHashSet<Block>,
    edges: FxHashSet<(Block, Block)>,
}

impl<'a> Runs<'a> {
    fn new(ir: &'a Ir, facts: &'a ConstantFacts) -> Runs<'a> {
        let blocks = facts.running_blocks.iter().copied().collect();
        Runs { ir, facts, blocks, edges: facts.running_edges.iter().copied().collect() }
    }

    fn segment(&self, segment: &Segment) -> bool {
        segment.start.and_then(|op| self.ir.block_of(op)).is_some_and(|block| self.blocks.contains(&block))
    }

    fn branch(&self, flow: &Flow, branch: &Branch) -> bool {
        let ir = self.ir;
        let [from, to] = [branch.from, branch.to].map(|segment| &flow.segments[segment]);
        if let Some(edge) = ir.block_of(branch.op).zip(ir.successors(branch.op).get(branch.way as usize).copied()) {
            return self.edges.contains(&edge);
        }
        // The solver has no edges for an op with regions, so its choice is asked for again.
        let choice = ir.interfaces(branch.op).only_successor.zip(ir.operands(branch.op).first());
        let only = match choice.map(|(decide, &operand)| (decide, self.facts.values[operand])) {
            Some((_, Lattice::Unknown))
                if !ir.producer(ir.operand(branch.op, 0)).is_some_and(|op| ir.has(op, Traits::CONSTANT)) =>
            {
                return false;
            }
            Some((decide, Lattice::Constant(constant))) => match constant.attr.and_then(|attr| ir.as_splat(attr)) {
                Some(Scalar::Int(number)) => decide(ir, branch.op, Some(number)),
                _ => None,
            },
            _ => None,
        };
        let owner = if ir.regions(branch.op).is_empty() { ir.parent(branch.op) } else { Some(branch.op) };
        let is_inside = to.start.is_some_and(|op| ir.ancestors(op).any(|outer| Some(outer) == owner));
        let is_taken = match only {
            Some(Successor::Block(block)) if is_inside => to.start.and_then(|op| ir.block_of(op)) == Some(block),
            Some(Successor::Block(_)) => false,
            Some(Successor::Results) => !is_inside,
            None => true,
        };
        is_taken && self.segment(from) && self.segment(to)
    }
}

fn begun_block(segment: &Segment) -> Option<Block> {
    match segment.key {
        NodeKey::Block(block) if segment.start.is_some() => Some(Block::from_u32(block)),
        _ => None,
    }
}

fn live_sets(subject: &Subject, segment: &Segment, liveness: &Liveness, annotations: &mut Annotations) {
    let ir = subject.overlay.now;
    let lines = |title: &str, values: &ValueSet| {
        let mut names: Vec<_> = values.iter().take(MOST_LIVE).map(|value| subject.words.name(value)).collect();
        names.extend((values.len() > MOST_LIVE).then(|| format!("and {} more", values.len() - MOST_LIVE)));
        names.extend(values.is_empty().then(|| "none".into()));
        let titles = std::iter::once(title).chain(std::iter::repeat("…"));
        let line = |(names, title): (&[String], _)| Annotation::new(Tint::None, format!("{title} {}", names.join(" ")));
        names.chunks(LIVE_PER_LINE).zip(titles).map(line).collect()
    };
    if let Some(block) = begun_block(segment) {
        annotations.headings.insert(segment.key, lines("live in:", &liveness.live_in[block]));
    }
    // A terminator that is left out still ends the segment.
    let last = segment.ops.last().copied().or(segment.start).filter(|&op| ir.is_live(op) && ir.regions(op).is_empty());
    let ends = |&op: &_| ir.next_op(op).is_none_or(|next| subject.overlay.is_implied(next));
    if let Some(block) = last.filter(ends).and_then(|op| ir.block_of(op)) {
        annotations.footings.insert(segment.key, lines("live out:", &liveness.live_out[block]));
    }
}
