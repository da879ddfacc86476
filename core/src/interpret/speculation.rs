//! Which ops cannot trap, and so may run where they otherwise would not have.

use super::ScalarOp;
use crate::ir::affine::AffineExpr;
use crate::ir::{Ir, Op, Traits};

impl Ir {
    /// Of the op itself, without the ops inside it. It says nothing of effects.
    pub fn is_speculatable(&self, op: Op) -> bool {
        let is_total = self.info(op).traits.intersects(Traits::SPECULATABLE | Traits::CONSTANT | Traits::TERMINATOR)
            || self.scalar_op(op).is_some()
            || self.interfaces(op).speculatable.is_some_and(|is_harmless| is_harmless(self, op));
        is_total && !self.may_trap_dividing(op)
    }

    /// Whether the op traps if its second operand is zero.
    pub fn is_integer_division(&self, op: Op) -> bool {
        self.scalar_op(op).is_some_and(ScalarOp::divides_integers)
    }

    /// Whether the op itself, or one of its affine maps, divides by what is not known to be harmless.
    pub fn may_trap_dividing(&self, op: Op) -> bool {
        if self.scalar_op(op) == Some(ScalarOp::IPowI) {
            return self.constant_int(self.operand(op, 1)).is_none_or(|exponent| exponent < 0);
        }
        if self.is_integer_division(op) {
            return self.constant_int(self.operand(op, 1)).is_none_or(|divisor| divisor == 0 || divisor == -1);
        }
        let map_in = |&(_, attr)| self.as_map(attr).or(self.as_set(attr).map(|set| &set.map));
        self.attrs(op).iter().filter_map(map_in).flat_map(|map| &map.results).any(AffineExpr::may_fault)
    }
}
