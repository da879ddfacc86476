//! Rearranging, reducing and masking vectors.

use super::{lowered, lowered_operands, require_lanewise, require_lowerable, rows};
use crate::dialects::llvm::{self, build};
use crate::dialects::vector;
use crate::interpret::{Array, FloatPredicate, IntPredicate, ScalarOp};
use crate::ir::{Layout, List, Mixed, Op, Scalar, Type, Value};
use crate::rewrite::conversion::replace_converted;
use crate::rewrite::{Match, Pattern, Rewriter, Term};

pub(super) static LOWER_REARRANGEMENT: Pattern = Pattern::new(
    "LowerRearrangement",
    "Builds each row of a broadcast, a shape cast or a transpose from the lanes of its source.",
    lower_rearrangement,
);

fn lower_rearrangement(rw: &mut Rewriter, op: Op) -> Match {
    let source = rw.operand(op, 0);
    let ty = rw.result_type(op);
    require_lanewise(rw, op, ty)?;
    let value = lowered(rw, source);
    let width = rw.shape(ty).and_then(<[i64]>::last).copied().unwrap_or(1);
    let result = if rw.is_scalar(rw.ty(source)) {
        let row = rows::splat(rw, value, width);
        rw.explain("{} goes into the first lane of a vector, and a shuffle repeats that lane.", &[source.into()]);
        rows::from_rows(rw, ty, |_, _, _, _| row)
    } else {
        let sources = rows::split(rw, value);
        let steps = steps_in_source(rw, op);
        let lanes = rows::indices(rw.shape(ty).unwrap_or_default());
        let picks: Vec<i64> =
            lanes.map(|lane| lane.iter().zip(&steps).map(|(index, step)| index * step).sum()).collect();
        let count = Term::Count(picks.len() / width as usize, "row");
        rw.explain(
            "This {} only moves lanes, so its {} can be picked from those of {}.",
            &[op.into(), count, source.into()],
        );
        rows::from_rows(rw, ty, |rw, number, _, row| {
            gather(rw, &sources, &picks[number * width as usize..][..width as usize], row)
        })
    };
    replace_converted(rw, op, &[result]);
    Ok(())
}

/// For each dimension of the result, how many lanes of the source one step along it moves on.
fn steps_in_source(rw: &Rewriter, op: Op) -> Vec<i64> {
    let [from, to] = [rw.operand_type(op, 0), rw.result_type(op)].map(|ty| rw.shape(ty).unwrap_or_default());
    let strides = Layout::row_major(from).strides;
    if rw.is(op, &vector::TRANSPOSE) {
        rw.integers(op, "permutation").iter().map(|&dim| strides[dim as usize]).collect()
    } else if rw.is(op, &vector::BROADCAST) {
        let kept = strides.iter().zip(from).map(|(&stride, &size)| if size == 1 { 0 } else { stride });
        std::iter::repeat_n(0, to.len() - from.len()).chain(kept).collect()
    } else {
        Layout::row_major(to).strides
    }
}

/// A row with these lanes of the sources. One shuffle can draw on two of them.
fn gather(rw: &mut Rewriter, sources: &[Value], picks: &[i64], row: Type) -> Value {
    let width = rows::width(rw, rw.ty(sources[0]));
    let first = picks[0] / width;
    let last = picks[picks.len() - 1] / width;
    if picks.iter().copied().eq(first * width..(first + 1) * width) {
        return sources[first as usize];
    }
    if picks.iter().all(|pick| [first, last].contains(&(pick / width))) {
        let mask = picks.iter().map(|pick| pick % width + if pick / width == first { 0 } else { width });
        return build::shuffle(rw, [sources[first as usize], sources[last as usize]], mask.collect());
    }
    rows::row_from_lanes(rw, row, |rw, column| {
        let pick = picks[column as usize];
        build::lane(rw, sources[(pick / width) as usize], Mixed::Static(pick % width))
    })
}

pub(super) static LOWER_REDUCTION: Pattern =
    Pattern::new("LowerReduction", "Combines the lanes of a vector one after another.", |rw, op| {
        require_lanewise(rw, op, rw.operand_type(op, 0))?;
        let combiner = vector::combiner(rw, op);
        let operands = lowered_operands(rw, op);
        let number = rw.element(rw.ty(operands[0]));
        let starts_at_zero = combiner == ScalarOp::AddF;
        let mut total = operands
            .get(1)
            .copied()
            .or_else(|| starts_at_zero.then(|| build::constant(rw, Scalar::Float(0.0), number)));
        rows::for_each_lane(rw, operands[0], |rw, _, lane| {
            total = Some(total.map_or(lane, |total| combine(rw, combiner, total, lane)))
        });
        rw.explain(
            "The lanes of {} are taken out and combined from first to last, so that a sum rounds as before.",
            &[rw.operand(op, 0).into()],
        );
        replace_converted(rw, op, total.as_slice());
        Ok(())
    });

fn combine(rw: &mut Rewriter, combiner: ScalarOp, a: Value, b: Value) -> Value {
    if let Some(instruction) = combiner.op_in(rw, "llvm") {
        return build::apply(rw, instruction, &[a, b]);
    }
    let is_better = match combiner {
        ScalarOp::MinUI => build::compare(rw, IntPredicate::Ult, b, a),
        ScalarOp::MaxUI => build::compare(rw, IntPredicate::Ugt, b, a),
        _ => {
            let predicate = if combiner == ScalarOp::MinNumF { FloatPredicate::Olt } else { FloatPredicate::Ogt };
            let beats = build::compare_floats(rw, predicate, b, a);
            let is_nan = build::compare_floats(rw, FloatPredicate::Uno, a, a);
            build::apply(rw, &llvm::OR, &[beats, is_nan])
        }
    };
    build::select(rw, is_better, b, a)
}

pub(super) static LOWER_MASK: Pattern = Pattern::new(
    "LowerMask",
    "Turns a mask into a constant, or into a comparison of each lane's number with its size.",
    lower_mask,
);

fn lower_mask(rw: &mut Rewriter, op: Op) -> Match {
    require_lowerable(rw, op)?;
    let ty = rw.result_type(op);
    let shape = List::from_slice(rw.shape(ty).filter(|shape| !shape.is_empty()).unwrap_or(&[1]));
    let mask = if rw.is(op, &vector::CONSTANT_MASK) {
        let sizes = rw.integers(op, "mask_dim_sizes");
        let flags = Array::from_fn(&shape, |lane| {
            Ok::<_, String>(Scalar::from_bool(lane.iter().zip(sizes).all(|(i, size)| i < size)))
        })?;
        rw.explain("The sizes of {} are known, so it is a constant.", &[rw.result(op).into()]);
        build::constant_from(rw, rw.dense_attr(flags.elements, rw.vector_type(&shape, rw.element(ty))))
    } else {
        let sizes = lowered_operands(rw, op);
        let width = shape[shape.len() - 1];
        let numbers = rw.dense_attr((0..width).map(Scalar::Int), rw.vector_type(&[width], rw.integer_type(64)));
        let numbers = build::constant_from(rw, numbers);
        let size = rows::splat(rw, sizes[sizes.len() - 1], width);
        let inside = build::compare(rw, IntPredicate::Slt, numbers, size);
        let outside = (shape.len() > 1).then(|| build::constant(rw, Scalar::Int(0), rw.ty(inside)));
        rw.explain(
            "A lane of {} is true if its number, from {}, is less than the size.",
            &[rw.result(op).into(), numbers.into()],
        );
        rows::from_rows(rw, ty, |rw, _, index, _| {
            index.iter().zip(&sizes).fold(inside, |row, (&i, &size)| {
                let i = build::int(rw, i);
                let is_inside = build::compare(rw, IntPredicate::Slt, i, size);
                build::select(rw, is_inside, row, outside.unwrap_or(row))
            })
        })
    };
    replace_converted(rw, op, &[mask]);
    Ok(())
}
