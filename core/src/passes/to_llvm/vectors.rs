//! Rearranging, reducing and masking vectors.

use rustc_hash::FxHashMap;

use super::{lowered_operands, lowered_type, require_lanewise, require_lowerable, rows};
use crate::dialects::llvm::build;
use crate::dialects::vector::{self, Reduction};
use crate::interpret::{Array, IntPredicate};
use crate::ir::{List, Mixed, Op, Scalar, Type, Value};
use crate::rewrite::conversion::replace_converted;
use crate::rewrite::{Match, Pattern, Rewriter, Term};

pub(super) static LOWER_REARRANGEMENT: Pattern = Pattern::new(
    "LowerRearrangement",
    "Builds each row of an op that only moves lanes from the rows of its operands.",
    lower_rearrangement,
);

fn lower_rearrangement(rw: &mut Rewriter, op: Op) -> Match {
    let results = rw.results(op);
    let ty = rw.ty(results[0]);
    require_lanewise(rw, op, if rw.is_scalar(ty) { rw.operand_type(op, 0) } else { ty })?;
    let source = rw.operand(op, 0);
    let pieces: Vec<_> = lowered_operands(rw, op).into_iter().map(|operand| rows::split(rw, operand)).collect();
    let pick = |(operand, lane): (usize, usize)| {
        let width = rows::width(rw, rw.ty(pieces[operand][0]));
        (pieces[operand][lane / width as usize], lane as i64 % width)
    };
    let picks: Vec<Pick> = rw.lane_sources(op).into_iter().flatten().map(|source| source.map(pick)).collect();
    let mut built = FxHashMap::default();
    let values = match rw.is_scalar(ty) {
        true => picks.iter().map(|&pick| lane(rw, pick, lowered_type(rw, ty))).collect(),
        false => vec![rows::from_rows(rw, ty, |rw, number, _, row| {
            let width = rows::width(rw, row) as usize;
            let picks = &picks[number * width..][..width];
            *built.entry(picks).or_insert_with(|| gather(rw, picks, row))
        })],
    };
    if rw.is(op, &vector::BROADCAST) && rw.is_scalar(rw.ty(source)) {
        rw.explain("{} goes into the first lane of a vector, and a shuffle repeats that lane.", &[source.into()]);
    } else {
        let count = Term::Count(picks.len(), "lane");
        rw.explain(
            "This {} only moves lanes, so its {} can be picked from the rows of its operands.",
            &[op.into(), count],
        );
    }
    replace_converted(rw, op, &values);
    Ok(())
}

/// A row or a number, and a lane of it. `None` is poison.
type Pick = Option<(Value, i64)>;

fn lane(rw: &mut Rewriter, pick: Pick, ty: Type) -> Value {
    match pick {
        Some((row, column)) if rw.is_vector(rw.ty(row)) => build::lane(rw, row, Mixed::Static(column)),
        Some((number, _)) => number,
        None => build::poison(rw, ty),
    }
}

/// A row with these lanes. One shuffle can draw on two rows of one type.
fn gather(rw: &mut Rewriter, picks: &[Pick], row: Type) -> Value {
    let sources = || picks.iter().flatten().map(|&(source, _)| source);
    let Some(first) = sources().next() else { return build::poison(rw, row) };
    let second = sources().find(|&other| other != first).unwrap_or(first);
    let width = rows::width(rw, rw.ty(first));
    if first == second && rw.is_scalar(rw.ty(first)) {
        return rows::splat(rw, first, picks.len() as i64);
    }
    if picks.iter().copied().eq((0..width).map(|column| Some((first, column)))) {
        return first;
    }
    if rw.is_vector(rw.ty(first)) && rw.ty(second) == rw.ty(first) && sources().all(|it| it == first || it == second) {
        let mask = picks
            .iter()
            .map(|pick| pick.map_or(-1, |(source, column)| column + if source == first { 0 } else { width }));
        return build::shuffle(rw, [first, second], mask.collect());
    }
    rows::row_from_lanes(rw, row, |rw, column| lane(rw, picks[column as usize], rw.element(row)))
}

pub(super) static LOWER_REDUCTION: Pattern =
    Pattern::new("LowerReduction", "Combines the lanes of a vector one after another.", |rw, op| {
        require_lanewise(rw, op, rw.operand_type(op, 0))?;
        let reduction = Reduction::of(rw, op);
        let combiner = reduction.combiner.op_in(rw, "llvm").ok_or("LLVM cannot combine two lanes so")?;
        let operands = lowered_operands(rw, op);
        let number = rw.element(rw.ty(operands[0]));
        let starts_at_zero = reduction.starts_at_zero();
        let mut total = operands
            .get(1)
            .copied()
            .or_else(|| starts_at_zero.then(|| build::constant(rw, Scalar::Float(0.0), number)));
        rows::for_each_lane(rw, operands[0], |rw, _, lane| {
            total = Some(total.map_or(lane, |total| build::apply(rw, combiner, &[total, lane])))
        });
        rw.explain(
            "The lanes of {} are taken out and combined from first to last, so that a sum rounds as before.",
            &[rw.operand(op, 0).into()],
        );
        replace_converted(rw, op, total.as_slice());
        Ok(())
    });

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
