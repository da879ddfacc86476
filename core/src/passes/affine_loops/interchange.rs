//! `affine-loop-interchange`: puts the loops of a perfect nest in another order.

use super::refusal::{self, Refusal, Verdict};
use super::{AFFINE_PASS, FORCE, on_affine_loop, remark_if_idle};
use crate::analysis::dependence::{Analysis, Schedule};
use crate::analysis::nests;
use crate::diagnostic::Diagnostic;
use crate::dialects::affine;
use crate::ir::{InsertionPoint, Ir, List, Op};
use crate::rewrite::{Match, OptionKind, Options, Pass, PassOption, Pattern, Rewriter};

pub(crate) static PASS: Pass = Pass {
    name: "affine-loop-interchange",
    summary: "Reorders the loops of each perfect nest, so that the innermost can walk along rows.",
    options: &[
        PassOption {
            name: "permutation",
            summary: "The new order, outermost first, as numbers of the nest's loops. Those left out follow.",
            kind: OptionKind::IntegerList,
            default: "1,0",
            least: 0,
        },
        FORCE,
    ],
    check_options: |options| match options.list("permutation") {
        order if (1..order.len()).any(|at| order[..at].contains(&order[at])) => {
            Err("the option `permutation` of `affine-loop-interchange` names a loop twice".into())
        }
        _ => Ok(()),
    },
    is_in_mlir: false,
    run,
    patterns_for: |ir, op| on_affine_loop(ir, op, &INTERCHANGE),
    ..AFFINE_PASS
};

static INTERCHANGE: Pattern = Pattern::new(
    "InterchangeLoops",
    "Reorders the loops of a perfect nest. By hand, it swaps this loop with the one in it.",
    |rw, op| {
        let band = nests::band(rw, op);
        let order = [*band.get(1).ok_or("its body is not just one other loop, or one of the two carries values")?, op];
        judge(rw, &Analysis::new(rw), &band[..2], &order).map_err(|refusal| refusal.reason(rw))?;
        interchange(rw, &band[..2], &order)
    },
);

fn run(rw: &mut Rewriter, options: &Options) -> Result<(), Diagnostic> {
    let analysis = Analysis::new(rw);
    let starts = rw.among_targets(rw.affine_loops()).into_iter().filter(|&op| nests::band_start(rw, op) == op);
    let bands: Vec<_> = starts.map(|op| nests::band(rw, op)).filter(|band| band.len() > 1).collect();
    for band in &bands {
        let named = options.list("permutation").iter().filter_map(|&at| band.get(usize::try_from(at).ok()?));
        let mut order: List<_> = named.copied().collect();
        order.extend(band.iter().copied().filter(|op| !order.contains(op)).collect::<List<_>>());
        if order == *band {
            continue;
        }
        let refusal = judge(rw, &analysis, band, &order).err();
        if refusal.is_none_or(|it| it.report(rw, band[0], "these loops are not interchanged", options.flag("force"))) {
            _ = rw.step(&INTERCHANGE, band[0], |rw| interchange(rw, band, &order));
        }
    }
    let why = match bands.is_empty() {
        true => {
            "no loops are interchanged: that takes a loop whose body is just another loop, and neither may carry values"
        }
        false => "no loops are interchanged: `permutation` leaves every nest in the order that it has",
    };
    remark_if_idle(rw, why);
    Ok(())
}

pub(super) fn judge(ir: &Ir, analysis: &Analysis, band: &[Op], order: &[Op]) -> Verdict {
    let is_bounded_from_inside =
        |at: usize| order[at..].iter().any(|&inner| nests::is_bounded_by(ir, order[at], inner));
    if (0..order.len()).any(is_bounded_from_inside) {
        return Err(Refusal::from(
            "a loop would come to stand outside the one whose induction variable is in its bounds",
        ));
    }
    refusal::check(
        ir,
        analysis,
        Schedule::of_nest(band[0], order.iter().map(|&op| nests::induction_index(ir, op)).collect()),
    )
}

fn interchange(rw: &mut Rewriter, band: &[Op], order: &[Op]) -> Match {
    let [outermost, innermost] = [order[0], order[order.len() - 1]].map(|op| affine::induction_variable(rw, op).into());
    rw.explain(
        "The loops change places: {} is now the outermost induction variable, and {} the innermost.",
        &[outermost, innermost],
    );
    permute(rw, band, order);
    Ok(())
}

/// The loops stay the ops that they are: each is taken out, and put into the one that is to hold it.
pub(super) fn permute(rw: &mut Rewriter, band: &[Op], order: &[Op]) {
    let end_of =
        |rw: &Rewriter, op: Op| InsertionPoint::Before(rw.children(op).last().expect("a loop ends with its yield"));
    band[1..].iter().for_each(|&op| rw.move_op(op, InsertionPoint::Before(band[0])));
    let [old, new] = [band, order].map(|loops| loops[loops.len() - 1]);
    if old != new {
        let place = end_of(rw, new);
        let mut body = rw.children(old).collect::<Vec<_>>();
        body.pop();
        body.into_iter().for_each(|op| rw.move_op(op, place));
    }
    order.windows(2).for_each(|pair| rw.move_op(pair[1], end_of(rw, pair[0])));
}
