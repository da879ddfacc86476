//! Whether an index is so far from the ends of its range that a pass may add to it, or subtract it from another.

use super::alias::Aliases;
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::{arith, memref, scf};
use crate::ir::affine::{AffineExpr, Operator};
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
        let op = ir.owner(value)?;
        let operands = ir.operands(op);
        let is_induction_variable = ir.body(op).is_some_and(|body| ir.arguments(body).first() == Some(&value));
        match ir.def(op) {
            def if def == &memref::DIM => Some(LONGEST),
            def if def == &affine::FOR && is_induction_variable => {
                let [lower, upper] = affine::bounds(ir, op);
                Some(self.map(&lower)?.max(self.map(&upper)?))
            }
            def if def == &scf::FOR && is_induction_variable && !scf::is_unsigned(ir, op) => {
                self.largest(&operands[..2])
            }
            def if [&affine::APPLY, &affine::MIN, &affine::MAX].contains(&def) => self.map(&AppliedMap::of(ir, op)),
            def if def == &arith::ADDI || def == &arith::SUBI => {
                self.value(operands[0])?.checked_add(self.value(operands[1])?)
            }
            def if def == &arith::MULI => self.value(operands[0])?.checked_mul(self.value(operands[1])?),
            def if def == &arith::REMSI => self.value(operands[1]),
            def if [&arith::INDEX_CAST, &arith::EXTSI, &arith::DIVSI].contains(&def) => self.value(operands[0]),
            def if [&arith::MINSI, &arith::MAXSI, &arith::SELECT].contains(&def) => self.largest(operands),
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
            let (left, right) = (expression(&sides.0, inputs)?, expression(&sides.1, inputs)?);
            match operator {
                Operator::Add => left.checked_add(right),
                Operator::Mul => left.checked_mul(right),
                Operator::FloorDiv | Operator::CeilDiv => Some(left),
                Operator::Mod => Some(right),
            }
        }
    }
}
