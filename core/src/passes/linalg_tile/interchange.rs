//! Reordering the loops of a `linalg.generic`. That is as legal as tiling each by 1, in the new order.

use super::legality::{self, Verdict};
use super::tiling::Tiling;
use crate::analysis::alias::Aliases;
use crate::dialects::linalg;
use crate::ir::affine::{AffineExpr, AffineMap};
use crate::ir::*;
use crate::rewrite::{Match, Pattern, Rewriter, Term};

static INTERCHANGE: Pattern = Pattern::of_script("InterchangeIterators", "Reorders the loops of a `linalg.generic`.");

static INTERCHANGE_REORDERING_SUM: Pattern = Pattern::of_script(
    "InterchangeAndReorderSum",
    "Reorders the loops of a `linalg.generic`, and so the terms of a sum.",
)
.changing_rounding();

/// `order` names each loop once, from the outermost.
pub(crate) fn interchange(rw: &mut Rewriter, aliases: &Aliases, op: Op, order: &[i64]) -> Match {
    let tiling = Tiling::by_sizes(rw, op, &vec![1; order.len()], order);
    let pattern =
        match legality::judge_order(rw, aliases, op, &tiling).map_err(|why| why.replace("these tiles", "this"))? {
            Verdict::Exact => &INTERCHANGE,
            Verdict::ReordersFloats => {
                rw.remark(
                    op,
                    "this changes the order in which floats are accumulated, so the result may differ by rounding",
                );
                &INTERCHANGE_REORDERING_SUM
            }
        };
    let Tiling { structure, order, .. } = tiling;
    let new_place = |old: usize| order.iter().position(|&dim| dim == old).unwrap_or(old);
    let renamed: Vec<_> = (0..order.len()).map(|old| AffineExpr::Dim(new_place(old))).collect();
    let rename = |map: &AffineMap| AffineMap {
        results: map.results.iter().map(|it| it.substitute(&renamed, &[])).collect(),
        ..*map
    };
    rw.step_making(pattern, op, |rw| {
        linalg::set_maps(rw, op, &structure.maps.iter().map(rename).collect::<Vec<_>>());
        linalg::set_reductions(rw, op, &order.iter().map(|&old| structure.is_reduction[old]).collect::<Vec<_>>());
        for index in rw.children(op).filter(|&inner| rw.is(inner, &linalg::INDEX)).collect::<List<_>>() {
            rw.set_attr(index, "dim", rw.i64_attr(new_place(linalg::indexed_dim(rw, index)) as i64));
        }
        let names: Vec<_> = order.iter().map(|old| format!("`d{old}`")).collect();
        rw.explain(
            "The loops of this {} now come in the order {}. They are numbered afresh, so its maps change.",
            &[op.into(), Term::Text(rw.name(&names.join(", ")))],
        );
    })
}
