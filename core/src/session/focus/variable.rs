//! A variable of Toy. In the IR it is many values, which branches and loops hand on to one another.

use crate::ir::{Ir, Name, Op, Value};
use crate::session::Session;
use crate::session::scene::Scene;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Variable {
    /// The one that was picked, as MLIRGen made it.
    value: Value,
    name: Name,
    is_argument: bool,
}

/// A value that an op passes on, and the result or argument that receives it.
#[derive(Clone, Copy)]
struct Handover {
    from: Op,
    passed: Value,
    receiver: Value,
}

impl Variable {
    /// `None` for a value that is no variable's.
    pub fn picked(session: &Session, scene: &Scene, owner: Op, picked: Value) -> Option<Variable> {
        let input = Some(session.input()).filter(|_| !session.ast.is_empty())?;
        let knows = |ir: &&Ir| (picked.as_u32() as usize) < ir.value_slots().len();
        let record = [&*scene.now.ir, session.last()].into_iter().find(knows)?;
        let variable = Variable {
            value: picked,
            name: record.source_name(picked)?,
            is_argument: record.producer(picked).is_none(),
        };
        if knows(&input) {
            return Some(variable);
        }
        let origin = scene.lineage(session).origins(owner).find(|&op| input.is_live(op))?;
        Some(Variable { value: variable.value_in(input, origin)?, ..variable })
    }

    pub fn is_named_alike(&self, ir: &Ir, value: Value) -> bool {
        ir.source_name(value) == Some(self.name)
    }

    /// The op's value of this name: an argument for an argument, if it has one.
    pub fn value_in(&self, ir: &Ir, op: Op) -> Option<Value> {
        let named = ir.owned_values(op).filter(|&value| self.is_named_alike(ir, value));
        named.min_by_key(|&value| ir.producer(value).is_none() != self.is_argument)
    }

    /// The ops of the input that carry it, that yield it, and that compute what it is given on the way.
    pub fn carriers(&self, input: &Ir) -> FxHashSet<Op> {
        let mut by_value = FxHashMap::<Value, Vec<Handover>>::default();
        for edge in input.all_ops().into_iter().flat_map(|op| input.region_edges(op)) {
            for (&passed, &receiver) in edge.passed.iter().zip(&edge.receivers) {
                for end in [passed, receiver] {
                    by_value.entry(end).or_default().push(Handover { from: edge.from, passed, receiver });
                }
            }
        }
        let handovers = |value| by_value.get(&value).into_iter().flatten();
        // After `var b = a` one value is both variables, and has the name of the first.
        let names = handovers(self.value).filter_map(|handover| input.source_name(handover.receiver));
        let name = names.min_by_key(|&name| name != self.name);

        let mut ops = FxHashSet::default();
        let mut seen = FxHashSet::from_iter([self.value]);
        let mut pending = vec![self.value];
        while let Some(value) = pending.pop() {
            for &Handover { from, passed, receiver } in
                handovers(value).filter(|it| input.source_name(it.receiver) == name)
            {
                ops.extend([Some(from), input.producer(passed), input.owner(receiver)].into_iter().flatten());
                pending.extend([passed, receiver].into_iter().filter(|&end| seen.insert(end)));
            }
        }
        ops
    }
}
