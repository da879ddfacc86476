//! An error of dominance, drawn: the path that misses the definition, and the block arguments that would mend it.

use super::flow::Flow;
use crate::ir::Block;
use crate::ir::verify::Undominated;
use crate::views::graph::annotations::{Annotation, Annotations};
use crate::views::graph::{NodeKey, Subject, Tint};
use rustc_hash::FxHashSet;

pub fn annotate(subject: &Subject, flows: &[&Flow], error: &Undominated) -> Annotations {
    let ir = subject.overlay.now;
    let name = subject.words.name(error.value);
    let mut annotations = Annotations::default();
    let ways = |from: Block, to: Block| {
        let ways = (0..).zip(ir.next_blocks(from)).filter(move |&(_, &next)| next == to);
        ways.filter_map(move |(way, _)| Some(NodeKey::Branch(ir.last_op(from)?.into(), way)))
    };

    let path: FxHashSet<Block> = error.path.iter().copied().collect();
    for segment in flows.iter().flat_map(|flow| &flow.segments).filter(|_| path.len() > 1) {
        if segment.start.and_then(|op| ir.block_of(op)).is_some_and(|block| path.contains(&block)) {
            annotations.tint(segment.key, Tint::Faulty);
        }
    }
    for step in error.path.windows(2) {
        ways(step[0], step[1]).for_each(|way| annotations.tint(way, Tint::Faulty));
    }
    for argument in &error.arguments {
        let text = format!("+ an argument: {}", ir.format_type(ir.ty(error.value)));
        annotations
            .headings
            .insert(NodeKey::Block(argument.block.as_u32()), vec![Annotation::new(Tint::Proposed, text)]);
        for &(source, has_value) in &argument.sources {
            for way in ways(source, argument.block) {
                let passed = if has_value { &name } else { "?" };
                let tint = if annotations.of(way).tint == Tint::Faulty { Tint::Faulty } else { Tint::Proposed };
                annotations.nodes.insert(way, Annotation::new(tint, format!("+ {passed}")));
            }
        }
    }

    if let Some(producer) = ir.producer(error.value) {
        annotations.nodes.insert(NodeKey::Op(producer.into()), Annotation::new(Tint::Proposed, "defines"));
    }
    annotations.nodes.insert(NodeKey::Op(error.user.into()), Annotation::new(Tint::Faulty, "uses"));
    annotations.focus = [error.user].into_iter().chain(ir.producer(error.value)).collect();
    let fault = match error.path.len() {
        0 => format!("{name} is used outside the region that defines it."),
        1 => format!("{name} is used before it is defined."),
        _ => format!("The red path reaches the use of {name} without its definition."),
    };
    let remedy =
        if error.arguments.is_empty() { "" } else { " What is marked + would mend it; ? is a value of your choice." };
    annotations.note = Some(fault + remedy);
    annotations
}
