//! Ops that apply one function of scalars to each lane. The interpreter and the folder share it, so they cannot differ.

use super::Trap;
use crate::ir::{Ir, List, Op, Scalar};

const DIVISION_BY_ZERO: &str = "integer division by zero";

#[derive(Clone, Copy)]
pub(crate) enum Lanewise {
    FloatUnary(fn(f64) -> f64),
    FloatBinary(fn(f64, f64) -> f64),
    /// `None` is a division by zero.
    IntBinary(fn(i64, i64) -> Option<i64>),
    /// It may read the op, and sees undefined inputs too.
    General(fn(&Ir, Op, &[Scalar]) -> Scalar),
}

impl Lanewise {
    /// The result for one lane, wrapped or rounded to the op's element type.
    pub fn apply(self, ir: &Ir, op: Op, inputs: &[Scalar]) -> Result<Scalar, Trap> {
        use Scalar::{Float, Int, Undefined};
        let exact = match (self, inputs) {
            (Lanewise::FloatUnary(f), &[Float(a)]) => Float(f(a)),
            (Lanewise::FloatBinary(f), &[Float(a), Float(b)]) => Float(f(a, b)),
            (Lanewise::IntBinary(f), &[Int(a), Int(b)]) => Int(f(a, b).ok_or(DIVISION_BY_ZERO)?),
            (Lanewise::IntBinary(f), &[Undefined, Int(b)]) => f(0, b).map(|_| Undefined).ok_or(DIVISION_BY_ZERO)?,
            (Lanewise::General(f), _) => f(ir, op, inputs),
            _ => Undefined,
        };
        Ok(exact.fit(ir.type_kind(ir.element(ir.result_type(op)))))
    }

    /// The results for all lanes. An operand of one element stands for that element in every lane.
    pub fn map(self, ir: &Ir, op: Op, operands: &[&[Scalar]]) -> Result<Vec<Scalar>, Trap> {
        let lanes = operands.iter().map(|operand| operand.len()).find(|&lanes| lanes != 1).unwrap_or(1);
        let (mut inputs, mut results) = (List::from_elem(Scalar::Undefined, operands.len()), Vec::with_capacity(lanes));
        for lane in 0..lanes {
            for (input, operand) in inputs.iter_mut().zip(operands) {
                *input = operand[if operand.len() == 1 { 0 } else { lane }];
            }
            results.push(self.apply(ir, op, &inputs)?);
        }
        Ok(results)
    }
}
