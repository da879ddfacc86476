//! What running an op may do to memory and to the outside world, the ops inside it included.

use crate::interpret::{Lanewise, Semantics};
use crate::ir::affine::AffineExpr;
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
        Effect::Write(_) | Effect::Free(_) | Effect::Print => Impact::Writes,
    }
}

/// Whether the op traps if its second operand is zero.
pub(crate) fn is_integer_division(ir: &Ir, op: Op) -> bool {
    matches!(ir.def(op).semantics, Semantics::Lanewise(Lanewise::Quotient(_) | Lanewise::Remainder))
}

/// Whether the op itself, or one of its affine maps, divides by what is not known to be harmless.
pub(crate) fn may_trap_dividing(ir: &Ir, op: Op) -> bool {
    if is_integer_division(ir, op) {
        return ir.constant_int(ir.operand(op, 1)).is_none_or(|divisor| divisor == 0 || divisor == -1);
    }
    let maps = ir.attrs(op).iter().filter_map(|&(_, attr)| ir.as_map(attr).or(ir.as_set(attr).map(|set| &set.map)));
    maps.flat_map(|map| &map.results).any(AffineExpr::may_fault)
}
