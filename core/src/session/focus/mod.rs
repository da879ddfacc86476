//! A selection, followed to a position: which ops are its relatives there, and which stand for it.

mod variable;

use super::lineage::{Edge, Moment};
use super::scene::Scene;
use super::script::Held;
use super::{Selection, Session};
use crate::ir::{Definition, Ir, Label, Op, Traits, Value};
use crate::rewrite::LinkKind;
use crate::sort::SharedSort;
use crate::source::Span;
use crate::toy::Meaning;
use rustc_hash::FxHashSet;
use variable::Variable;

pub(crate) struct Focus {
    /// What was picked. It may be erased by now, or still to come.
    pub op: Op,
    /// Which of the op's values was picked, if one was.
    pub picked_value: Option<Value>,
    /// The source that was picked, if it was source.
    pub picked_span: Option<Span>,
    /// It was not the op that was picked, but the block that it starts.
    pub is_block: bool,
    /// Its ancestors and descendants, live or not.
    pub relatives: Vec<Op>,
    /// The live ops that stand for it: itself, its copies and its heirs, or what it is yet to be made from.
    pub stand_ins: Vec<Op>,
}

impl Focus {
    /// `None` if the selection points at nothing.
    pub fn new(session: &Session, scene: &Scene, selection: Selection) -> Option<Focus> {
        let (picked_span, meaning) = match selection {
            Selection::Op(id) | Selection::Block(id) => (None, Meaning::Op(id.op())),
            Selection::Value(id) => (None, Meaning::Value(id.value())),
            Selection::Dumped { .. } => return None,
            Selection::Source(range) => {
                meaning_at(session, range.span(&session.utf16)).map(|(span, meaning)| (Some(span), meaning))?
            }
        };
        let (op, picked_value) = match meaning {
            Meaning::Op(op) => (scene.record_of(session, op).map(|_| op)?, None),
            Meaning::Value(value) => {
                // A function's arguments outlast it when it is converted, so the owner in this scene comes first.
                let knowing = [&*scene.now.ir, session.last()]
                    .into_iter()
                    .filter(|ir| (value.as_u32() as usize) < ir.value_slots().len());
                (knowing.filter_map(|ir| ir.owner(value)).next()?, Some(value))
            }
        };
        let lineage = scene.lineage(session);
        let now = scene.moment();
        let ir = &scene.now.ir;
        let birth = lineage.life(op).origin().map_or((0, 0), |origin| origin.moment);
        let mut relatives = [lineage.ancestors(op, now.max(birth)), lineage.descendants(op, now)].concat();
        if ir.is_live(op) && ir.is_loop(op) && picked_value.is_none() {
            relatives.extend(ir.walk(op));
        }
        let handle = picked_value.or_else(|| scene.record_of(session, op)?.results(op).first().copied());
        for held in
            handle.and_then(|handle| Held::of(session, scene, handle)).iter().flat_map(|held| held.ops(session, scene))
        {
            // What is gone, or still to come, shows in its relatives.
            relatives.extend(match ir.is_live(held) {
                true => vec![held],
                false => [lineage.descendants(held, now), lineage.origins(held).collect()].concat(),
            });
        }
        let has_been_born = |&op: &Op| lineage.life(op).origin().is_none_or(|origin| origin.moment <= now);
        let stand_ins = match lineage.origins(op).find(has_been_born)? {
            earlier if earlier != op => vec![earlier],
            _ => main_line(session, scene, op, now),
        };
        let mut stand_ins: Vec<_> = stand_ins.into_iter().filter(|&op| ir.is_live(op)).collect();
        if let Some(variable) = picked_value.and_then(|picked| Variable::picked(session, scene, op, picked)) {
            let carriers = variable.carriers(session.input());
            relatives.extend(carriers.into_iter().flat_map(|carrier| lineage.descendants(carrier, now)));
            // A loop that carries several variables has several heirs: itself, and a buffer for each.
            stand_ins.shared_sort_by_key(|&op| variable.value_in(ir, op).is_none());
        }
        let is_block = matches!(selection, Selection::Block(_));
        if is_block {
            let next = |&op: &Op| ir.next_op(op).filter(|_| ir.regions(op).is_empty());
            relatives = std::iter::successors(stand_ins.first().copied(), next).collect();
        }
        Some(Focus { op, picked_value, picked_span, is_block, relatives, stand_ins })
    }

    /// The one op that stands for the selection best.
    pub fn subject(&self) -> Option<Op> {
        self.stand_ins.first().copied()
    }

    /// The value of a stand-in that corresponds to what was picked.
    pub fn value_of(&self, session: &Session, scene: &Scene, stand_in: Op) -> Option<Value> {
        let ir = &scene.now.ir;
        let Some(picked) = self.picked_value else { return ir.results(stand_in).first().copied() };
        if let Some(heir) = heir_of_argument(ir, picked) {
            return Some(heir);
        }
        let record = if stand_in == self.op { ir } else { scene.record_of(session, self.op)? };
        let index = record.owned_values(self.op).position(|value| value == picked).unwrap_or(0);
        let is_same_kind = record.kind(self.op) == ir.kind(stand_in);
        let in_place =
            if is_same_kind { ir.owned_values(stand_in).nth(index) } else { ir.results(stand_in).first().copied() };
        // Its place changes when the op stops carrying another variable.
        let variable = Variable::picked(session, scene, self.op, picked);
        let has_moved = |variable: &Variable| in_place.is_none_or(|value| !variable.is_named_alike(ir, value));
        variable.filter(has_moved).and_then(|variable| variable.value_in(ir, stand_in)).or(in_place)
    }
}

/// Lowering to branches, or to other types, gives a block new arguments that go by the old names.
fn heir_of_argument(ir: &Ir, argument: Value) -> Option<Value> {
    let follow = |so_far, value| if ir.label(value) == Label::HeirOf(so_far) { value } else { so_far };
    let heir = Some(ir.value_slots().fold(argument, follow)).filter(|&heir| heir != argument)?;
    (ir.producer(argument).is_none() && ir.is_live(ir.owner(heir)?)).then_some(heir)
}

/// The op and those that take its place up to a moment: heirs, copies, and what it merges into. The other pieces of
/// a lowered op count only if it has no heir.
pub(crate) fn main_line(session: &Session, scene: &Scene, first: Op, end: Moment) -> Vec<Op> {
    let lineage = scene.lineage(session);
    let kind_of = |op| scene.record_of(session, op).map(|ir| ir.kind(op));
    let mut line = vec![(first, (0, 0))];
    let mut seen = FxHashSet::from_iter([first]);
    let mut next = 0;
    while let Some(&(op, arrival)) = line.get(next) {
        next += 1;
        let edges = || lineage.life(op).successors.iter().filter(|edge| (arrival..=end).contains(&edge.moment));
        let has_heir = |moment| edges().any(|edge| edge.moment == moment && edge.kind == LinkKind::Heir);
        let takes_over = |edge: &&Edge| match edge.kind {
            LinkKind::Heir | LinkKind::Merge => true,
            LinkKind::Origin if kind_of(edge.op) == kind_of(op) && lineage.life(op).death != Some(edge.moment) => true,
            LinkKind::Origin => lineage.life(op).death == Some(edge.moment) && !has_heir(edge.moment),
            LinkKind::Contribution => false,
        };
        line.extend(edges().filter(takes_over).filter(|edge| seen.insert(edge.op)).map(|edge| (edge.op, edge.moment)));
    }
    line.into_iter().map(|(op, _)| op).collect()
}

/// The smallest piece of source around a span, and what it stands for.
fn meaning_at(session: &Session, span: Span) -> Option<(Span, Meaning)> {
    let ir = session.input();
    let ops = ir
        .all_ops()
        .into_iter()
        .skip(1)
        .filter(|&op| is_pointed_at(ir, op, span))
        .map(|op| (ir.span(op), Meaning::Op(op)));
    let references = session.references.iter().copied().filter(|(reference, _)| reference.contains(span));
    ops.chain(references).min_by_key(|(candidate, _)| candidate.len())
}

/// A click on a blank line or a comment does not select the whole function around it.
fn is_pointed_at(ir: &Ir, op: Op, span: Span) -> bool {
    let whole = ir.span(op);
    whole.contains(span) && (ir.regions(op).is_empty() || ir.source.line(whole.start) == ir.source.line(span.start))
}

/// The ops that these values are computed from, through any number of steps, and their own.
pub(crate) fn backward_slice(ir: &Ir, values: &[Value]) -> Vec<Op> {
    // What a loop or a branch gives out was yielded inside it, and what a block is given comes from its predecessors.
    let ends_in = |op| ir.blocks_in(op).filter_map(|block| ir.last_op(block));
    let sources = |value| match (ir.definition(value), ir.owner(value)) {
        (Definition::Result(op), _) => ends_in(op).chain([op]).collect(),
        (Definition::Argument(block), Some(owner)) => {
            let branches = ends_in(owner).filter(|&end| ir.successors(end).contains(&block));
            let edges = ir.region_edges(owner).into_iter().filter(|edge| edge.receivers.contains(&value));
            branches.chain(edges.map(|edge| edge.from)).chain(ir.is_loop(owner).then_some(owner)).collect()
        }
        _ => Vec::new(),
    };
    let sources_of = |values: &[Value]| values.iter().flat_map(|&value| sources(value)).collect();
    closure(sources_of(values), |op| sources_of(ir.operands(op)))
}

/// The ops that use these values, or something computed from them.
pub(crate) fn forward_slice(ir: &Ir, values: &[Value]) -> Vec<Op> {
    closure(values.iter().flat_map(|&value| ir.users(value)).collect(), |op| {
        // What a loop or a branch yields comes out as its results.
        let yields_to = ir
            .parent(op)
            .filter(|_| ir.has(op, Traits::TERMINATOR) && !ir.has(op, Traits::RETURN) && ir.successors(op).is_empty());
        let passed_on = ir.successors(op).iter().flat_map(|&block| ir.arguments(block));
        ir.owned_values(op).chain(passed_on).flat_map(|value| ir.users(value)).chain(yields_to).collect()
    })
}

fn closure(mut pending: Vec<Op>, neighbours: impl Fn(Op) -> Vec<Op>) -> Vec<Op> {
    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    while let Some(op) = pending.pop() {
        if seen.insert(op) {
            found.push(op);
            pending.extend(neighbours(op));
        }
    }
    found
}
