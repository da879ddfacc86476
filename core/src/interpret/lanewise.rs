//! Applying a scalar op to each lane of its operands.

use super::{Array, Datum, Machine, ScalarOp, Trap};
use crate::ir::{Ir, List, Op, Scalar, Value, format_shape};

impl ScalarOp {
    /// The results for all lanes. An operand of one element stands for that element in every lane.
    pub fn map(self, ir: &Ir, op: Op, operands: &[&[Scalar]]) -> Result<Vec<Scalar>, Trap> {
        let lanes = operands.iter().map(|operand| operand.len()).find(|&lanes| lanes != 1).unwrap_or(1);
        let mut inputs = List::from_elem(Scalar::Undefined, operands.len());
        let mut results = Vec::with_capacity(lanes);
        for lane in 0..lanes {
            for (input, operand) in inputs.iter_mut().zip(operands) {
                *input = operand[if operand.len() == 1 { 0 } else { lane }];
            }
            results.push(self.apply(ir, op, &inputs)?);
        }
        Ok(results)
    }
}

impl Machine<'_> {
    pub fn lanewise(&mut self, op: Op, function: ScalarOp) -> Result<Datum, Trap> {
        let ir = self.ir;
        if function == ScalarOp::Select && ir.is_scalar(ir.operand_type(op, 0)) {
            return self.select_whole(op);
        }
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

    /// One condition chooses a whole value, which may be a memref or a struct.
    fn select_whole(&mut self, op: Op) -> Result<Datum, Trap> {
        let operands = self.ir.operands(op);
        match self.scalar(operands[0]) {
            Scalar::Int(condition) => Ok(self.get(operands[if condition != 0 { 1 } else { 2 }]).clone()),
            _ => self.undefined_like(&self.get(operands[1]).clone()),
        }
    }

    fn undefined_like(&mut self, datum: &Datum) -> Result<Datum, Trap> {
        Ok(match datum {
            Datum::Scalar(_) | Datum::MemRef(_) => Datum::default(),
            Datum::Array(array) => self.undefined(&array.shape)?.into(),
            Datum::Struct(members) => {
                self.spend(members.len() as u64)?;
                let members = members.iter().map(|member| self.undefined_like(member));
                Datum::Struct(members.collect::<Result<Vec<_>, _>>()?.into())
            }
        })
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
