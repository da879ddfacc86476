//! Running a structured op.

use crate::interpret::{Datum, Flow, Machine, Progress, Trap, next_index};
use crate::ir::{List, Op};
use std::rc::Rc;

/// Runs the block once for each point, in row-major order. The induction variables hold the point, and then the extents.
/// `progress.carried` holds the outputs: the same buffers, or the tensors that become the results.
pub(super) fn run(machine: &mut Machine, op: Op, progress: &mut Progress) -> Result<Flow, Trap> {
    let ir = machine.ir;
    if progress.terminator.is_none() {
        start(machine, op, progress)?;
    }
    let Progress { terminator, yielded, ivs, maps, carried: outputs } = progress;
    let inputs = ir.inputs(op);
    let depth = ivs.len() / 2;
    let (point, extents) = ivs.split_at_mut(depth);
    for ((output, map), element) in outputs.iter_mut().zip(&maps[inputs.len()..]).zip(yielded.iter()) {
        match output {
            Datum::MemRef(view) => machine.store(view, &map.evaluate(point)?, element)?,
            Datum::Array(tensor) => {
                let position = tensor.checked_position(&map.evaluate(point)?)?;
                Rc::make_mut(tensor).elements[position] = element.elements()[0];
            }
            Datum::Scalar(_) | Datum::Struct(_) => {}
        }
    }
    let has_more = if terminator.is_none() { !extents.contains(&0) } else { next_index(point, extents) };
    let Some(body) = ir.body(op).filter(|_| has_more) else { return Ok(Flow::Done(std::mem::take(outputs).into())) };
    let mut elements = List::new();
    for (operand, argument) in ir.arguments(body).into_iter().enumerate() {
        let whole = inputs.get(operand).map_or_else(|| &outputs[operand - inputs.len()], |&input| machine.get(input));
        elements.push(match whole.clone() {
            _ if !ir.is_used(argument) => Datum::default(),
            Datum::MemRef(view) if !ir.is_any_memref(ir.ty(argument)) => {
                machine.load(&view, &maps[operand].evaluate(point)?)?
            }
            Datum::Array(tensor) if ir.is_scalar(ir.ty(argument)) => {
                Datum::Scalar(tensor.elements[tensor.checked_position(&maps[operand].evaluate(point)?)?])
            }
            same => same,
        });
    }
    Ok(Flow::Enter(body, elements))
}

fn start(machine: &mut Machine, op: Op, progress: &mut Progress) -> Result<(), Trap> {
    let ir = machine.ir;
    let structure = ir.structure(op).ok_or("this op has no loops")?;
    let mut extent = |(operand, dim): (usize, usize)| machine.sizes(ir.operand(op, operand)).map(|sizes| sizes[dim]);
    let extents: Vec<_> =
        (0..structure.depth()).map(|loop_dim| extent(structure.extent_source(loop_dim))).collect::<Result<_, _>>()?;
    for (loop_dim, &wanted) in extents.iter().enumerate() {
        for (operand, dim) in structure.spanned_by(loop_dim).skip(1) {
            let size = extent((operand, dim))?;
            if size != wanted {
                return Err(structure.size_mismatch(loop_dim, (operand, dim), [&wanted, &size]));
            }
        }
    }
    for &output in ir.outputs(op) {
        progress.carried.push(match ir.is_tensor(ir.ty(output)) {
            true => machine.take_tensor(output)?.into(),
            false => Datum::MemRef(machine.view(output)?),
        });
    }
    progress.ivs = [vec![0; extents.len()], extents].concat();
    progress.maps = structure.maps;
    Ok(())
}
