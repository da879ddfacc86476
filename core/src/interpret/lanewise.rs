//! Ops that apply one function of scalars to each lane. The interpreter and the folder share it, so they cannot differ.

use super::{Array, Datum, Machine, Trap};
use crate::ir::{Ir, List, Op, Scalar, Value, format_shape};

pub(crate) const DIVISION_BY_ZERO: &str = "integer division by zero";
pub(crate) const DIVISION_OVERFLOW: &str = "integer division overflows: the least integer is divided by -1";
pub(crate) const UNDEFINED_DIVISOR: &str = "this divides by an uninitialized value";

#[derive(Clone, Copy)]
pub(crate) enum Lanewise {
    FloatUnary(fn(f64) -> f64),
    FloatBinary(fn(f64, f64) -> f64),
    IntBinary(fn(i64, i64) -> i64),
    /// It is given only a divisor that is not zero, and a quotient that fits.
    Quotient(fn(i64, i64) -> i64),
    Remainder,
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
            (Lanewise::IntBinary(f), &[Int(a), Int(b)]) => Int(f(a, b)),
            (Lanewise::Quotient(_) | Lanewise::Remainder, &[_, Int(0)]) => return Err(DIVISION_BY_ZERO.into()),
            (Lanewise::Quotient(_) | Lanewise::Remainder, &[_, Undefined]) => return Err(UNDEFINED_DIVISOR.into()),
            (Lanewise::Quotient(_), &[Int(a), Int(-1)]) if a == least_integer(ir, op) => {
                return Err(DIVISION_OVERFLOW.into());
            }
            (Lanewise::Quotient(f), &[Int(a), Int(b)]) => Int(f(a, b)),
            (Lanewise::Remainder, &[Int(a), Int(b)]) => Int(a.wrapping_rem(b)),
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

fn least_integer(ir: &Ir, op: Op) -> i64 {
    i64::MIN >> (64 - ir.integer_bits(ir.element(ir.result_type(op))).unwrap_or(64))
}

impl Machine<'_> {
    pub fn lanewise(&mut self, op: Op, function: Lanewise) -> Result<Datum, Trap> {
        let ir = self.ir;
        if ir.is_scalar(ir.result_type(op)) {
            let result = match *ir.operands(op) {
                [left, right] => function.apply(ir, op, &[self.scalar(left), self.scalar(right)]),
                ref operands => {
                    function.apply(ir, op, &operands.iter().map(|&operand| self.scalar(operand)).collect::<List<_>>())
                }
            };
            return result.map(Datum::Scalar);
        }
        let shape = self.common_shape(ir.operands(op))?;
        let count = self.reserve(&shape)?;
        let operands: List<_> = ir.operands(op).iter().map(|&operand| self.get(operand).elements()).collect();
        let mut elements = function.map(ir, op, &operands)?;
        // Operands of one element each stand for every lane.
        elements.resize(count, elements.first().copied().unwrap_or(Scalar::Undefined));
        Ok(Array { shape, elements }.into())
    }

    /// The shape of those operands that are not scalars.
    fn common_shape(&self, operands: &[Value]) -> Result<Vec<i64>, Trap> {
        let shapes = operands.iter().filter_map(|&operand| match self.get(operand) {
            Datum::Array(array) if !array.shape.is_empty() => Some(&array.shape),
            _ => None,
        });
        match shapes.collect::<List<_>>()[..] {
            [] => Ok(Vec::new()),
            [first, ref rest @ ..] => match rest.iter().find(|&&other| other != first) {
                Some(other) => Err(format!("the shapes {} and {} differ", format_shape(first), format_shape(other))),
                None => Ok(first.clone()),
            },
        }
    }
}
