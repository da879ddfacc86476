//! How each node and edge relates to the selection.

use super::outline::{Entry, Outline, Thing, Wire};
use crate::ir::{Op, Value};
use crate::session::OpId;
use crate::views::Inspection;
use crate::views::graph::{Mark, Relation};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Relations {
    /// For each entry of the outline.
    pub of_entry: Vec<Relation>,
    /// Of the constants that are lit, and for each entry the strongest of those on it.
    of_constant: FxHashMap<Op, Relation>,
    on_entry: Vec<Relation>,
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
        let upstream = about.iter().flat_map(|subject| &subject.backward_slice).map(|op| (op.op(), Relation::Upstream));
        let related = inspection.ops.iter().map(|op| (op.op(), Relation::Related));
        let selected = about.and_then(|subject| subject.definition.op).map(|op| (op.op(), Relation::Subject));
        let of_constant: FxHashMap<_, _> = upstream.chain(related).chain(selected).collect();
        let strongest = |entry: &Entry| entry.constants.iter().filter_map(|(op, _)| of_constant.get(op).copied()).max();
        let mut relations = Relations {
            of_entry: vec![Relation::Unrelated; outline.entries.len()],
            on_entry: outline.entries.iter().map(|entry| strongest(entry).unwrap_or_default()).collect(),
            of_constant,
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
        let with =
            move |relation| (1..self.of_entry.len()).filter(move |&entry| self.with_constants(entry) == relation);
        with(Relation::Subject).chain(with(Relation::Related))
    }

    /// A constant that is only upstream says nothing of its other users.
    pub fn with_constants(&self, entry: usize) -> Relation {
        let lit = Some(self.on_entry[entry]).filter(|&relation| relation >= Relation::Related);
        self.of_entry[entry].max(lit.unwrap_or_default())
    }

    pub fn of_constant(&self, constant: Op, user: usize) -> Relation {
        match self.of_constant.get(&constant) {
            Some(Relation::Upstream) if Some(user) != self.subject && !self.backward.contains(&user) => {
                Relation::Unrelated
            }
            relation => relation.copied().unwrap_or_default(),
        }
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
