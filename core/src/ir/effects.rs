//! What running an op may do to memory and to the outside world.

use super::{Ir, List, Op, Value};

/// What an op declares that it does besides computing its results.
#[derive(Clone, Copy)]
pub(crate) enum Effects {
    None,
    /// These, and whatever the ops in its regions do.
    These(&'static [Effect<usize>]),
    /// Only what the ops in its regions do.
    Nested,
    Unknown,
}

/// A declaration names an operand slot. The effect is then on each operand there that refers to memory, so an op that
/// reads a memref has no effect when it is given a tensor.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Effect<On = Value> {
    Allocate,
    Read(On),
    Write(On),
    Free(On),
    Print,
    Unknown,
}

/// Ordered from harmless to harmful.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Impact {
    None,
    Reads,
    /// It makes a fresh buffer, which nothing can see but through its result.
    Allocates,
    /// It writes, frees, prints or calls.
    Writes,
}

impl Ir {
    /// Those of the op itself, without the ops inside it.
    pub fn effects(&self, op: Op) -> List<Effect> {
        let declared = match self.info(op).effects {
            Effects::None | Effects::Nested => return List::new(),
            Effects::Unknown => &[Effect::Unknown],
            Effects::These(declared) => declared,
        };
        let buffers = |slot| self.segment(op, slot).iter().copied().filter(|&operand| self.refers_to_memory(operand));
        let mut effects = List::new();
        for &effect in declared {
            match effect {
                Effect::Read(slot) => effects.extend(buffers(slot).map(Effect::Read)),
                Effect::Write(slot) => effects.extend(buffers(slot).map(Effect::Write)),
                Effect::Free(slot) => effects.extend(buffers(slot).map(Effect::Free)),
                Effect::Allocate => effects.push(Effect::Allocate),
                Effect::Print => effects.push(Effect::Print),
                Effect::Unknown => effects.push(Effect::Unknown),
            }
        }
        effects
    }

    /// Whether it is a memref, or a dialect's value such as a pointer.
    pub fn refers_to_memory(&self, value: Value) -> bool {
        let ty = self.ty(value);
        !self.is_scalar(ty) && !self.is_vector(ty) && !self.is_tensor(ty)
    }

    /// Whether it only computes its results, and has no regions.
    pub fn is_pure(&self, op: Op) -> bool {
        self.regions(op).is_empty() && self.effects(op).is_empty()
    }

    /// Whether all that it does is make the memref that is its result, from nothing but sizes.
    pub fn is_allocation(&self, op: Op) -> bool {
        self.effects(op)[..] == [Effect::Allocate] && self.is_memref(self.result_type(op)) && !self.is_on_tensors(op)
    }

    pub fn is_deallocation(&self, op: Op) -> bool {
        matches!(self.effects(op)[..], [Effect::Free(_)])
    }

    /// The worst that the op, or any op inside it, may do.
    pub fn impact(&self, op: Op) -> Impact {
        let mut worst = Impact::None;
        let mut pending = Vec::new();
        let mut next = Some(op);
        while let Some(op) = next.filter(|_| worst != Impact::Writes) {
            if !matches!(self.info(op).effects, Effects::None) {
                worst = self.effects(op).into_iter().map(Effect::impact).fold(worst, Impact::max);
                if worst != Impact::Writes {
                    pending.extend(self.children(op));
                }
            }
            next = pending.pop();
        }
        worst
    }
}

impl Effect {
    fn impact(self) -> Impact {
        match self {
            Effect::Read(_) => Impact::Reads,
            Effect::Allocate => Impact::Allocates,
            Effect::Write(_) | Effect::Free(_) | Effect::Print | Effect::Unknown => Impact::Writes,
        }
    }
}
