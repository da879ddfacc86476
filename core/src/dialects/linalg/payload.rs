//! The block of a named op. Its text leaves the block out, as the name and the element types decide what is in it.

use super::YIELD;
use crate::dialects::arith;
use crate::ir::{Block, Context, Ir, List, NewOp, OpDef, Type, Value};

/// The block's ops. Each operand is an index into the block's arguments followed by the results so far.
pub(super) struct Payload(Vec<(&'static OpDef, List<usize>, Option<Type>)>);

impl Payload {
    /// With one input it copies. With two, it adds their product to the output. `elements` ends with the output's type.
    pub fn new(cx: &Context, elements: &[Type]) -> Result<Payload, String> {
        let mut ops = Vec::new();
        let (&output, inputs) = elements.split_last().ok_or("needs an output")?;
        let mut add = |def, operands: &[usize]| {
            ops.push((def, operands.into(), Some(output)));
            elements.len() + ops.len() - 1
        };
        let mut values = List::new();
        for (index, &input) in inputs.iter().enumerate() {
            values.push(if input == output { index } else { add(conversion(cx, input, output)?, &[index]) });
        }
        let (multiply, sum) = match cx.integer_bits(cx.element(output)) {
            None => (&arith::MULF, &arith::ADDF),
            Some(1) => (&arith::ANDI, &arith::ORI),
            Some(_) => (&arith::MULI, &arith::ADDI),
        };
        if values.len() == 2 {
            if cx.is_index(output) || !cx.is_scalar(output) {
                return Err(format!("multiplies only integers and floats, not `{}`", cx.format_type(output)));
            }
            let product = add(multiply, &values);
            values = List::from_slice(&[add(sum, &[inputs.len(), product])]);
        }
        ops.push((&YIELD, values, None));
        Ok(Payload(ops))
    }

    /// `create` makes an op at the end of the block, and returns its results.
    pub fn build(&self, arguments: &[Value], mut create: impl FnMut(NewOp) -> List<Value>) {
        let mut values = arguments.to_vec();
        for &(def, ref operands, result) in &self.0 {
            let operands: List<_> = operands.iter().map(|&index| values[index]).collect();
            values.extend(create(NewOp::new(def).operands(&operands).results(result.as_slice())));
        }
    }

    pub fn is_in(&self, ir: &Ir, block: Block) -> bool {
        let mut ops = ir.block_ops(block);
        let mut matches = true;
        self.build(&ir.arguments(block), |wanted| {
            let found = ops.next().filter(|&op| {
                ir.kind(op) == ir.registry.resolve(wanted.kind) && ir.operands(op) == &wanted.operands[..]
            });
            matches &= found.is_some();
            found.map_or_else(|| ir.arguments(block), |op| ir.results(op))
        });
        matches
    }
}

fn conversion(cx: &Context, from: Type, to: Type) -> Result<&'static OpDef, String> {
    let width = |ty| cx.integer_bits(ty).filter(|_| !cx.is_index(ty));
    let bits = |ty| cx.type_kind(ty).bits();
    match (width(from), width(to)) {
        (Some(from), Some(to)) => Ok(if from < to { &arith::EXTSI } else { &arith::TRUNCI }),
        _ if cx.is_float(from) && cx.is_float(to) && bits(from) != bits(to) => {
            Ok(if bits(from) < bits(to) { &arith::EXTF } else { &arith::TRUNCF })
        }
        (Some(_), None) if cx.is_float(to) => Ok(&arith::SITOFP),
        (None, Some(_)) if cx.is_float(from) => Ok(&arith::FPTOSI),
        (Some(_), None) | (None, Some(_)) if cx.is_index(from) || cx.is_index(to) => Ok(&arith::INDEX_CAST),
        _ => Err(format!("from `{}` to `{}` is unsupported", cx.format_type(from), cx.format_type(to))),
    }
}
