//! Moves a structured op into loops over its tiles.

use super::loops::TileLoops;
use super::parts::{self, Stretch};
use super::tiling::{Cut, Tiling};
use crate::dialects::arith;
use crate::dialects::mixed::IndexConstants;
use crate::interpret::IntPredicate;
use crate::ir::*;
use crate::rewrite::{Rewriter, Term};

/// Returns the loops, outermost first.
pub(super) fn tile(rw: &mut Rewriter, op: Op, tiling: &Tiling) -> List<Op> {
    let wholes = parts::whole_loops(rw, op, tiling);
    let extents: List<_> = tiling.tiled_loops().filter_map(|iv| Some(wholes[iv]?.extent)).collect();
    let results = rw.results(op);
    let carried = List::from_slice(&rw.outputs(op)[..results.len()]);
    let loops = TileLoops::open(rw, tiling, &extents, &carried, |rw, end, constants| {
        unless_empty(rw, op, tiling, &wholes, end, constants)
    });
    let stretches: Vec<_> = loops.stretches.iter().zip(wholes).map(|(tile, whole)| tile.or(whole)).collect();

    let mut whole = List::from_slice(rw.operands(op));
    let outputs = rw.output_range(op);
    whole[outputs.clone()].iter_mut().zip(&loops.carried).for_each(|(output, &carried)| *output = carried);
    let parts = parts::parts(rw, &whole, tiling, &stretches);
    rw.move_op(op, rw.insertion_point());
    rw.set_operands(op, &parts.iter().map(|&(part, _)| part).collect::<List<_>>());
    parts::offset_indices(rw, op, &stretches);

    let users: Vec<Vec<_>> = results.iter().map(|&result| rw.users(result).collect()).collect();
    let mut tiles = Vec::new();
    for (&result, (part, window)) in results.iter().zip(&parts[outputs]) {
        rw.set_type(result, rw.ty(*part));
        tiles.push((result, window.clone()));
    }
    let (loops, finished) = loops.close(rw, &tiles);
    for ((finished, result), users) in finished.into_iter().zip(results).zip(users) {
        users.into_iter().for_each(|user| rw.replace_operand(user, result, finished));
        if let Some(name) = rw.source_name(result) {
            rw.suggest_name(finished, &format!("{}_whole", rw.text(name)));
        }
    }
    explain(rw, op, tiling);
    loops
}

pub(super) fn explain(rw: &mut Rewriter, op: Op, tiling: &Tiling) {
    let size = |cut: &Cut| match cut.size() {
        0 => "all".into(),
        DYNAMIC => "?".into(),
        size => size.to_string(),
    };
    let sizes = Term::Text(rw.name(&tiling.cuts.iter().map(size).collect::<Vec<_>>().join(" × ")));
    match tiling.is_parallel {
        true => rw.explain(
            "This {} now works on one tile of {} iterations, inside an `scf.forall` whose tiles may all run at once.",
            &[op.into(), sizes],
        ),
        false => rw.explain(
            "This {} now works on one tile of {} iterations at a time, inside {} over the tiles.",
            &[op.into(), sizes, Term::Count(tiling.tiled_loops().count(), "loop")],
        ),
    }
}

/// The bound, or zero if an untiled loop runs no iteration. Then no subscript is ever worked out, and so a subview for one
/// such as `i + 2 * k` need not fit its operand.
fn unless_empty(
    rw: &mut Rewriter,
    op: Op,
    tiling: &Tiling,
    wholes: &[Option<Stretch>],
    bound: Mixed,
    constants: &mut IndexConstants,
) -> Mixed {
    if tiling.cut_subscripts().all(|subscript| subscript.as_dim().is_some()) {
        return bound;
    }
    let may_be_empty = |&iv: &usize| tiling.cuts[iv] == Cut::Whole && tiling.extents[iv].is_none();
    (0..tiling.cuts.len()).filter(may_be_empty).fold(bound, |bound, iv| {
        let extent = wholes[iv].map_or_else(|| parts::extent(rw, op, tiling, iv), |whole| whole.extent);
        let [extent, zero, bound] = [extent, Mixed::Static(0), bound].map(|number| constants.value(rw, number));
        let is_empty = arith::compare_integers(rw, IntPredicate::Eq, extent, zero);
        Mixed::Dynamic(rw.value(NewOp::new(&arith::SELECT).operands(&[is_empty, zero, bound]).result(rw.ty(bound))))
    })
}
