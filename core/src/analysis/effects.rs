//! What running an op may do to memory and to the outside world, the ops inside it included.

use crate::ir::{Effect, Effects, Ir, Op};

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

pub(crate) fn impact(ir: &Ir, op: Op) -> Impact {
    let (mut worst, mut pending, mut next) = (Impact::None, Vec::new(), Some(op));
    while let Some(op) = next.filter(|_| worst != Impact::Writes) {
        match ir.def(op).effects {
            Effects::None => {}
            Effects::Unknown => worst = Impact::Writes,
            Effects::Nested => pending.extend(ir.children(op)),
            Effects::These(effects) => worst = effects.iter().map(effect_impact).fold(worst, Impact::max),
        }
        next = pending.pop();
    }
    worst
}

fn effect_impact(effect: &Effect) -> Impact {
    match effect {
        Effect::Read(_) => Impact::Reads,
        Effect::Allocate => Impact::Allocates,
        Effect::Write(_) | Effect::Free(_) => Impact::Writes,
    }
}
