//! Dominance among the segments of a flow: what the selection dominates, and its frontier.

use super::flow::{Branch, Flow};
use crate::ir::dominator_tree::DominatorTree;
use crate::ir::{Definition, Ir, Op, Value};
use crate::views::graph::annotations::Annotations;
use crate::views::graph::{NodeKey, Subject, Tint};

/// Of a longer list of blocks, the rest are counted.
const MOST_NAMED: usize = 4;

pub struct Dominance<'a> {
    flow: &'a Flow,
    pub tree: DominatorTree<usize>,
}

impl<'a> Dominance<'a> {
    pub fn new(flow: &'a Flow) -> Dominance<'a> {
        let mut successors = vec![Vec::new(); flow.segments.len()];
        flow.branches.iter().for_each(|branch| successors[branch.from].push(branch.to));
        Dominance { flow, tree: DominatorTree::of_graph(0, 0..flow.segments.len(), |segment| &successors[segment]) }
    }

    fn dominates(&self, above: usize, below: usize) -> bool {
        self.tree.subtree(above).zip(self.tree.number(below)).is_some_and(|(subtree, it)| subtree.contains(&it))
    }

    /// In the order of the text.
    pub fn frontier(&self, segment: usize) -> Vec<usize> {
        self.targets(&self.leaving(segment, &|other| self.dominates(segment, other)))
    }

    /// The branches that lead out of what `top` dominates, or back to `top` itself.
    fn leaving(&self, top: usize, is_dominated: &dyn Fn(usize) -> bool) -> Vec<&'a Branch> {
        let leaves = |branch: &&Branch| is_dominated(branch.from) && (branch.to == top || !is_dominated(branch.to));
        self.flow.branches.iter().filter(leaves).collect()
    }

    fn targets(&self, branches: &[&Branch]) -> Vec<usize> {
        let mut is_target = vec![false; self.flow.segments.len()];
        branches.iter().for_each(|branch| is_target[branch.to] = true);
        (0..is_target.len()).filter(|&segment| is_target[segment]).collect()
    }

    /// `^a, ^b and ^c`
    pub fn names(&self, segments: &[usize]) -> String {
        let named = if segments.len() > MOST_NAMED { MOST_NAMED - 1 } else { MOST_NAMED };
        let mut names: Vec<_> = segments.iter().take(named).map(|&it| self.flow.segments[it].name.clone()).collect();
        names.extend((segments.len() > named).then(|| format!("{} more", segments.len() - named)));
        match names.split_last() {
            Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
            _ => names.concat(),
        }
    }
}

/// Nothing if the selection lies elsewhere, or the function runs straight through.
pub fn of_selection(subject: &Subject, flow: &Flow) -> Option<Annotations> {
    let ir = subject.overlay.now;
    let selected = subject.inspection.subject.as_ref();
    let value = selected.and_then(|it| it.value).map(|value| value.value());
    let op = selected.and_then(|it| it.definition.op).or(subject.inspection.block)?.op();
    let top = match value {
        Some(value) => first_segment(ir, flow, value),
        None => flow.holder(op),
    };
    let top = top.filter(|_| !flow.branches.is_empty())?;
    let dominance = Dominance::new(flow);
    let name = &flow.segments[top].name;
    if dominance.tree.number(top).is_none() {
        let note = format!("No path leads to {name}, so it has no place in the dominator tree.");
        return Some(Annotations { note: Some(note), ..Annotations::default() });
    }

    // A value is of no use outside its region, even where control is sure to have passed it.
    let is_in_scope = |op: Op| value.is_none_or(|value| is_in_region_of(ir, value, op));
    let is_dominated =
        |it: usize| it == top || dominance.dominates(top, it) && flow.segments[it].start.is_some_and(is_in_scope);
    let below: Vec<usize> = (0..flow.segments.len()).filter(|&it| it != top && is_dominated(it)).collect();
    let leaving = dominance.leaving(top, &is_dominated);
    let frontier = dominance.targets(&leaving);

    let mut annotations = Annotations::default();
    below.iter().chain([&top]).for_each(|&it| annotations.tint(flow.segments[it].key, Tint::Dominated));
    frontier.iter().for_each(|&it| annotations.tint(flow.segments[it].key, Tint::Frontier));
    leaving.iter().for_each(|branch| annotations.tint(branch.key(), Tint::Frontier));
    let extent = match (selected.filter(|_| value.is_some()), &below[..]) {
        (Some(it), []) => format!("{} dominates only the rest of {name}", it.value_name),
        (Some(it), _) => {
            format!("{} dominates the rest of {name}, and all of {}", it.value_name, dominance.names(&below))
        }
        (None, []) => format!("{name} dominates only itself"),
        (None, _) => format!("Besides itself, {name} dominates {}", dominance.names(&below)),
    };
    let frontier = if frontier.is_empty() { "empty".into() } else { dominance.names(&frontier) };
    annotations.note = Some(format!("{extent}. Its frontier is {frontier}."));
    Some(annotations)
}

/// Where the value comes to be. A loop or a conditional has its results only after its regions.
fn first_segment(ir: &Ir, flow: &Flow, value: Value) -> Option<usize> {
    match ir.definition(value) {
        Definition::Argument(block) => {
            let key = NodeKey::Block(block.as_u32());
            flow.segments.iter().position(|it| it.key == key).or_else(|| flow.holder(ir.first_op(block)?))
        }
        Definition::Result(op) if ir.regions(op).is_empty() => flow.holder(op),
        Definition::Result(op) => flow.holder(ir.next_op(op)?),
        Definition::Forward => None,
    }
}

fn is_in_region_of(ir: &Ir, value: Value, op: Op) -> bool {
    let region = ir.defining_block(value).and_then(|block| ir.region_of(block));
    let mut around = std::iter::once(op).chain(ir.ancestors(op));
    around.any(|op| ir.block_of(op).and_then(|block| ir.region_of(block)) == region)
}
