//! After vectorizing a tile, its transfers can go straight to the whole tensors, and the slices are not needed.

use crate::dialects::vector::{Axis, Cells, Transfer};
use crate::dialects::{affine, tensor, vector};
use crate::ir::*;
use crate::passes::canonicalize::DEFAULT_ROUNDS;
use crate::rewrite::{Match, Pattern, Rewriter, greedy, require};

pub(super) fn fold_into_transfers(rw: &mut Rewriter, scope: Op) {
    greedy::simplify_with(rw, scope, DEFAULT_ROUNDS, |ir, op| match () {
        () if ir.is(op, &vector::TRANSFER_READ) => Some(&READ_FROM_WHOLE),
        () if ir.is(op, &vector::TRANSFER_WRITE) => Some(&SKIP_OVERWRITTEN_WRITE),
        () => ir.is(op, &tensor::INSERT_SLICE).then_some(&WRITE_TO_WHOLE),
    });
}

static READ_FROM_WHOLE: Pattern =
    Pattern::new("ReadFromWhole", "Has a transfer read from the tensor that a slice was taken of.", |rw, op| {
        let transfer = Transfer::of(rw, op);
        let slice = rw.defining_op(transfer.buffer, &tensor::EXTRACT_SLICE).ok_or("it reads no slice")?;
        let padding = transfer.padding.ok_or("it has no padding")?;
        let buffer = rw.operand(slice, 0);
        let (start, axes) = in_whole(rw, &transfer, slice)?;
        let read = Cells { buffer, start: &start, axes: &axes, mask: None }.read(rw, padding);
        rw.explain(
            "This transfer can read from {} itself, at the offset of the slice {}.",
            &[buffer.into(), transfer.buffer.into()],
        );
        rw.replace_op(op, &[read]);
        Ok(())
    });

static WRITE_TO_WHOLE: Pattern =
    Pattern::new("WriteToWhole", "Has a transfer write into the tensor that its slice is inserted into.", |rw, op| {
        let write = rw.defining_op(rw.operand(op, 0), &vector::TRANSFER_WRITE).ok_or("no transfer writes its slice")?;
        check_overwrites(rw, write)?;
        let transfer = Transfer::of(rw, write);
        let buffer = rw.operand(op, 1);
        let (start, axes) = in_whole(rw, &transfer, op)?;
        rw.also_from(write);
        let written = Cells { buffer, start: &start, axes: &axes, mask: None }.write(rw, transfer.vector);
        rw.explain(
            "{} fills all of the slice, so it can be written straight into {}.",
            &[transfer.vector.into(), buffer.into()],
        );
        rw.replace_op(op, written.as_slice());
        Ok(())
    });

static SKIP_OVERWRITTEN_WRITE: Pattern =
    Pattern::new("SkipOverwrittenWrite", "Looks past a transfer whose elements this one replaces.", |rw, op| {
        let earlier =
            rw.defining_op(rw.operand(op, 1), &vector::TRANSFER_WRITE).ok_or("no transfer has written its tensor")?;
        check_overwrites(rw, op)?;
        rw.explain(
            "This replaces all of {}, so it can start from {}.",
            &[rw.result(earlier).into(), rw.operand(earlier, 1).into()],
        );
        rw.set_operand(op, 1, rw.operand(earlier, 1));
        Ok(())
    });

fn check_overwrites(ir: &Ir, write: Op) -> Match {
    let tensor_use = ir.interfaces(write).bufferizable.map(|tensor_use| tensor_use(ir, write, 1));
    require(tensor_use == Some(TensorUse::Overwrite), "the transfer leaves some elements as they were")
}

/// The start and the axes of a transfer on a slice, as the whole has them.
fn in_whole(rw: &mut Rewriter, transfer: &Transfer, slice: Op) -> Result<(List<Value>, List<Axis>), &'static str> {
    let Slice { window, kept_dims } = tensor::slice_of(rw, slice);
    if transfer.mask.is_some() || !transfer.axes.iter().all(|axis| axis.is_in_bounds) || !window.is_dense(rw) {
        return Err("the transfer may leave the slice, or the slice has gaps");
    }
    let mut start = window.offsets;
    for (&dim, &index) in kept_dims.iter().zip(&transfer.start) {
        start[dim] = affine::sum(rw, &[start[dim], Mixed::Dynamic(index).folded(rw)]);
    }
    let axes = transfer.axes.iter().map(|axis| Axis { along: axis.along.map(|dim| kept_dims[dim]), ..*axis }).collect();
    Ok((start.into_iter().map(|index| index.to_value(rw)).collect(), axes))
}
