//! Whether an index is so far from the ends of its range that a pass may add to it, or subtract it from another.

use super::alias::Aliases;
use crate::dialects::memref;
use crate::interpret::{Cast, Division, ScalarOp};
use crate::ir::affine::{AffineExpr, AppliedMap, Operator};
use crate::ir::{Ir, List, Value};

/// Sums and differences of a few numbers up to this cannot wrap.
const MODERATE: u64 = 1 << 60;
/// No buffer is longer. It is also what is assumed of the arguments of a function that nobody calls.
const LONGEST: u64 = 1 << 40;
/// How many definitions one question looks through.
const MOST_DEFINITIONS: usize = 256;

/// Whether that holds of each result of the map.
pub(crate) fn is_moderate(ir: &Ir, aliases: &Aliases, applied: &AppliedMap) -> bool {
    Bounder { ir, aliases, fuel: MOST_DEFINITIONS }.map(applied).is_some_and(|bound| bound <= MODERATE)
}

/// Each method gives a bound on the absolute value, if it finds one.
struct Bounder<'a> {
    ir: &'a Ir,
    aliases: &'a Aliases,
    fuel: usize,
}

impl Bounder<'_> {
    fn map(&mut self, applied: &AppliedMap) -> Option<u64> {
        let inputs: List<_> = applied.operands.iter().map(|&operand| self.value(operand)).collect::<Option<_>>()?;
        let mut results = applied.map.results.iter();
        results.try_fold(0, |most, result| Some(expression(result, inputs.split_at(applied.map.dims))?.max(most)))
    }

    fn largest(&mut self, values: &[Value]) -> Option<u64> {
        values.iter().try_fold(0, |most, &value| Some(self.value(value)?.max(most)))
    }

    fn value(&mut self, value: Value) -> Option<u64> {
        let ir = self.ir;
        self.fuel = self.fuel.checked_sub(1)?;
        if let Some(constant) = ir.constant_int(value) {
            return Some(constant.unsigned_abs());
        }
        if let Some(bits @ ..64) = ir.integer_bits(ir.ty(value)) {
            return Some(1 << (bits - 1));
        }
        if let Some(passed) = self.aliases.passed_for(ir, value) {
            return if passed.is_empty() { Some(LONGEST) } else { self.largest(&passed) };
        }
        if let Some(bounds) = ir.loop_bounds(value).filter(|bounds| !bounds.is_unsigned) {
            return Some(self.map(&bounds.lower)?.max(self.map(&bounds.upper)?));
        }
        let op = ir.producer(value)?;
        if ir.is(op, &memref::DIM) {
            return Some(LONGEST);
        }
        if let Some((_, applied)) = ir.index_map(op) {
            return self.map(&applied);
        }
        let operands = ir.operands(op);
        match ir.scalar_op(op)? {
            ScalarOp::AddI | ScalarOp::SubI => self.value(operands[0])?.checked_add(self.value(operands[1])?),
            ScalarOp::MulI => self.value(operands[0])?.checked_mul(self.value(operands[1])?),
            ScalarOp::Divide(Division::Remainder) => self.value(operands[1]),
            ScalarOp::Cast(Cast::Index | Cast::SignExtend) | ScalarOp::Divide(_) => self.value(operands[0]),
            ScalarOp::MinSI | ScalarOp::MaxSI | ScalarOp::Select => self.largest(operands),
            _ => None,
        }
    }
}

fn expression(expr: &AffineExpr, inputs @ (dims, symbols): (&[u64], &[u64])) -> Option<u64> {
    match expr {
        AffineExpr::Constant(constant) => Some(constant.unsigned_abs()),
        AffineExpr::Dim(dim) => Some(dims[*dim]),
        AffineExpr::Symbol(symbol) => Some(symbols[*symbol]),
        AffineExpr::Binary(operator, sides) => {
            let left = expression(&sides.0, inputs)?;
            let right = expression(&sides.1, inputs)?;
            match operator {
                Operator::Add => left.checked_add(right),
                Operator::Mul => left.checked_mul(right),
                Operator::FloorDiv | Operator::CeilDiv => Some(left),
                Operator::Mod => Some(right),
            }
        }
    }
}
