//! How each node and edge relates to the selection.

use super::outline::{Outline, Thing, Wire};
use super::{Mark, Relation};
use crate::ir::Value;
use crate::session::OpId;
use crate::views::Inspection;
use rustc_hash::FxHashSet;

pub struct Relations {
    /// For each entry of the outline.
    pub of_entry: Vec<Relation>,
    value: Option<Value>,
    subject: Option<usize>,
    backward: FxHashSet<usize>,
    forward: FxHashSet<usize>,
}

impl Relations {
    pub fn new(outline: &Outline, inspection: &Inspection) -> Relations {
        let place = |op: &OpId| outline.place(Thing::Op(op.op()));
        let places = |ops: &[OpId]| ops.iter().filter_map(place).collect::<FxHashSet<usize>>();
        let about = inspection.subject.as_ref();
        let value = about.and_then(|subject| subject.value).map(|value| value.value());
        let argument = value.and_then(|value| outline.place(Thing::Argument(value)));
        let mut relations = Relations {
            of_entry: vec![Relation::Unrelated; outline.entries.len()],
            value,
            subject: argument.or_else(|| place(&about?.definition.op?)),
            backward: about.map(|subject| places(&subject.backward_slice)).unwrap_or_default(),
            forward: about.map(|subject| places(&subject.forward_slice)).unwrap_or_default(),
        };

        // The slices list ops, and so leave out the arguments that they start from.
        let upstream_wires = outline.wires.iter().filter(|wire| relations.of_wire(wire) == Relation::Upstream);
        let upstream: Vec<usize> = upstream_wires.map(|wire| wire.from).collect();
        // A selected argument's function is only where it lives.
        let owner = argument.and(about).and_then(|subject| place(&subject.definition.op?));
        let groups = [
            (upstream, Relation::Upstream),
            (relations.backward.iter().copied().collect(), Relation::Upstream),
            (relations.forward.iter().copied().collect(), Relation::Downstream),
            (
                inspection.ops.iter().filter_map(place).filter(|&entry| Some(entry) != owner).collect(),
                Relation::Related,
            ),
            (relations.subject.into_iter().collect(), Relation::Subject),
        ];
        for (entries, relation) in groups {
            for entry in entries {
                relations.of_entry[entry] = relation;
            }
        }
        relations
    }

    /// The subject, then its relatives in program order.
    pub fn focus(&self) -> impl Iterator<Item = usize> {
        let related = (1..self.of_entry.len()).filter(|&entry| self.of_entry[entry] == Relation::Related);
        self.subject.into_iter().chain(related).filter(|&entry| entry != 0)
    }

    pub fn of_wire(&self, wire: &Wire) -> Relation {
        if wire.value.is_none() || wire.mark == Mark::Erased {
            Relation::Unrelated
        } else if wire.value == self.value {
            Relation::Subject
        } else if self.forward.contains(&wire.from) {
            Relation::Downstream
        } else if Some(wire.to) == self.subject || self.backward.contains(&wire.to) {
            Relation::Upstream
        } else {
            Relation::Unrelated
        }
    }
}
