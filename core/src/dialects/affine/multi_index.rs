//! Between one index and an index for each dimension. Both ops are affine maps in disguise.

use super::applied_map::evaluate;
use crate::dialects::mixed;
use crate::interpret::Semantics;
use crate::ir::affine::{AffineExpr, AffineMap, AppliedMap, Operator};
use crate::ir::signature::{INDEX, INTEGERS, UNIT, many, maybe, one, required};
use crate::ir::{DYNAMIC, Ir, List, Mixed, NewOp, Op, OpDef, Traits, Value};
use crate::limits;
use crate::rewrite::{Match, Pattern, Rewriter, require};
use crate::text::Syntax;

const BASIS: &str = "static_basis";

const CONVERSION: OpDef = OpDef {
    verify: Some(verify),
    patterns: &[&SIMPLIFY_MULTI_INDEX],
    semantics: Semantics::Execute(|machine, op| {
        let AppliedMap { map, operands } = multi_index_map(machine.ir, op);
        let values = evaluate(machine, &map, &operands)?;
        machine.ir.results(op).into_iter().zip(values).for_each(|(result, value)| machine.set(result, value.into()));
        Ok(())
    }),
    ..OpDef::DEFAULT
};

pub(crate) static DELINEARIZE_INDEX: OpDef = OpDef {
    name: "affine.delinearize_index",
    summary: "Splits a position in row-major order into an index for each dimension of a shape.",
    example: "%row, %column = affine.delinearize_index %i into (2, 3) : index, index",
    operands: &[one("position", INDEX), many("sizes", INDEX)],
    results: &[many("indices", INDEX)],
    attrs: &[required(BASIS, INTEGERS)],
    syntax: Syntax::Format(" {0} into ({list static_basis 1}){attrs} : {result}"),
    ..CONVERSION
};

pub(crate) static LINEARIZE_INDEX: OpDef = OpDef {
    name: "affine.linearize_index",
    summary: "The position in row-major order of an index into a shape. `disjoint` promises that the index is inside.",
    example: "%position = affine.linearize_index [%i, %j] by (2, 3) : index",
    operands: &[many("indices", INDEX), many("sizes", INDEX)],
    results: &[one("position", INDEX)],
    attrs: &[required(BASIS, INTEGERS), maybe("disjoint", UNIT)],
    traits: Traits::SPECULATABLE,
    syntax: Syntax::Format("{unit disjoint} [{0}] by ({list static_basis 1}){attrs} : {result}"),
    ..CONVERSION
};

fn index_count(ir: &Ir, op: Op) -> usize {
    if ir.is(op, &DELINEARIZE_INDEX) { ir.results(op).len() } else { ir.segment(op, 0).len() }
}

fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    mixed::verify_list(ir, op, BASIS, 1)?;
    let basis = ir.integers(op, BASIS);
    let count = index_count(ir, op);
    if count == 0 || count > limits::RANK {
        return Err(format!("with no index, or with more than {}, is unsupported", limits::RANK));
    }
    if !(count - 1..=count).contains(&basis.len()) {
        return Err("needs a size for each index, though the first may go without".into());
    }
    match ir.is(op, &DELINEARIZE_INDEX) && basis.iter().any(|&size| size <= 0 && size != DYNAMIC) {
        true => Err("needs its sizes to be positive".into()),
        false => Ok(()),
    }
}

/// What the op computes. The size of the first dimension plays no part.
pub(crate) fn multi_index_map(ir: &Ir, op: Op) -> AppliedMap {
    let mut symbols = (0..).map(AffineExpr::Symbol);
    let size = |&size: &i64| if size == DYNAMIC { symbols.next() } else { Some(size.into()) };
    let sizes: Vec<_> = ir.integers(op, BASIS).iter().filter_map(size).collect();
    let sizes = &sizes[sizes.len() + 1 - index_count(ir, op)..];
    let mut results = vec![AffineExpr::Dim(0)];
    if ir.is(op, &DELINEARIZE_INDEX) {
        for size in sizes.iter().rev() {
            let rest = results.remove(0);
            results.splice(
                ..0,
                [Operator::FloorDiv, Operator::Mod].map(|it| AffineExpr::binary(it, rest.clone(), size.clone())),
            );
        }
    } else {
        results[0] = sizes
            .iter()
            .zip(1..)
            .fold(AffineExpr::Dim(0), |outer, (size, dim)| outer * size.clone() + AffineExpr::Dim(dim));
    }
    let map = AffineMap { dims: ir.segment(op, 0).len(), symbols: ir.segment(op, 1).len(), results };
    AppliedMap::new(map, ir.operands(op))
}

static SIMPLIFY_MULTI_INDEX: Pattern = Pattern::new(
    "SimplifyMultiIndex",
    "Replaces the results of a split or a join of indices that are constants or operands, or that undo another.",
    simplify,
);

fn simplify(rw: &mut Rewriter, op: Op) -> Match {
    if let Some(originals) = undone(rw, op) {
        rw.explain("This {} undoes the op before it, so what that was given will do.", &[op.into()]);
        rw.replace_op(op, &originals);
        return Ok(());
    }
    let basis = mixed::list_of(rw, op, BASIS, 1);
    let fixed: List<_> =
        basis.iter().map(|&size| Some(size.folded(rw)).filter(|it| it.number() > 0).unwrap_or(size)).collect();
    if fixed != basis {
        let new =
            NewOp { operands: List::new(), ..rw.describe(op) }.attr(BASIS, rw.integers_attr(&mixed::numbers(&fixed)));
        let [indices, sizes] = [rw.segment(op, 0), &mixed::values(&fixed)];
        let new = if rw.is(op, &LINEARIZE_INDEX) {
            new.segment(indices).segment(sizes)
        } else {
            new.operands(indices).operands(sizes)
        };
        let new = rw.create(new);
        rw.explain("The constant sizes of this {} move into the op.", &[op.into()]);
        rw.replace_op(op, &rw.results(new));
        return Ok(());
    }
    let AppliedMap { map, operands } = multi_index_map(rw, op);
    let input = |(at, &value)| rw.constant_int(value).map_or(AffineExpr::Dim(at), AffineExpr::Constant);
    let inputs: Vec<_> = operands.iter().enumerate().map(input).collect();
    let plain = |(result, expr): (Value, &AffineExpr)| match expr.substitute(&inputs[..map.dims], &inputs[map.dims..]) {
        _ if !rw.is_used(result) => None,
        AffineExpr::Constant(number) => Some((result, Mixed::Static(number))),
        AffineExpr::Dim(at) => Some((result, Mixed::Dynamic(operands[at]))),
        _ => None,
    };
    let known: List<_> = rw.results(op).into_iter().zip(&map.results).filter_map(plain).collect();
    require(!known.is_empty(), "none of its results is a constant or an operand")?;
    rw.explain("{} follows from the operands of this {} with no arithmetic.", &[known[0].0.into(), op.into()]);
    for (result, value) in known {
        let value = value.to_value(rw);
        rw.replace_all_uses(result, value);
    }
    Ok(())
}

/// Joining what was split always gives the position back. Splitting gives the indices back only if they were inside.
fn undone(ir: &Ir, op: Op) -> Option<List<Value>> {
    let is_split = ir.is(op, &DELINEARIZE_INDEX);
    let other = ir.defining_op(ir.operand(op, 0), if is_split { &LINEARIZE_INDEX } else { &DELINEARIZE_INDEX })?;
    let inner_sizes =
        |op| mixed::list_of(ir, op, BASIS, 1).into_iter().rev().take(index_count(ir, op) - 1).collect::<List<_>>();
    let is_undone = inner_sizes(op) == inner_sizes(other)
        && ir.results(other)[..] == *ir.segment(op, 0)
        && (!is_split || ir.attr(other, "disjoint").is_some());
    is_undone.then(|| ir.segment(other, 0).into())
}
