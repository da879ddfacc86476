//! `affine-super-vectorize`: a loop runs several iterations at once, one in each lane of a vector.

mod emit;
mod plan;

use super::refusal::{self, Refusal, Verdict};
use super::{AFFINE_PASS, FORCE, on_affine_loop, remark_if_idle};
use crate::analysis::dependence::{Analysis, Schedule};
use crate::analysis::nests;
use crate::diagnostic::Diagnostic;
use crate::dialects::affine;
use crate::ir::{Ir, Op};
use crate::limits::VECTOR_LANES;
use crate::rewrite::{OptionKind, Options, Pass, PassOption, Pattern, Rewriter, Unit};
use plan::Plan;

const USUAL_LANES: i64 = 4;

pub(crate) static PASS: Pass = Pass {
    name: "affine-super-vectorize",
    summary: "Makes each innermost loop run several iterations at once, in the lanes of a vector. If it cannot, a loop around it may.",
    options: &[
        PassOption {
            name: "virtual-vector-size",
            summary: "How many lanes a vector has.",
            kind: OptionKind::Integer,
            default: "4",
            least: 1,
        },
        FORCE,
    ],
    check_options: |options| match options.integer("virtual-vector-size") {
        ..=VECTOR_LANES => Ok(()),
        _ => Err(format!(
            "the option `virtual-vector-size` of `affine-super-vectorize` is past the limit of {VECTOR_LANES} lanes"
        )),
    },
    run,
    patterns_for: |ir, op| on_affine_loop(ir, op, &VECTORIZE),
    unit: Unit::Function,
    ..AFFINE_PASS
};

static VECTORIZE: Pattern =
    Pattern::new("VectorizeLoop", "Makes a loop run several iterations at once. By hand, 4 of them.", |rw, op| {
        let plan = Plan::new(rw, op, USUAL_LANES)?;
        judge(rw, &Analysis::new(rw), &plan).map_err(|refusal| refusal.reason(rw))?;
        emit::emit(rw, &plan)
    });

fn run(rw: &mut Rewriter, options: &Options) -> Result<(), Diagnostic> {
    let analysis = Analysis::new(rw);
    let lanes = options.integer("virtual-vector-size");
    let innermost: Vec<_> =
        rw.among_targets(rw.affine_loops()).into_iter().filter(|&op| nests::is_innermost(rw, op)).collect();
    for op in innermost {
        if !rw.is_live(op) {
            continue;
        }
        rw.check_growth(op, 0)?;
        let mut plan = Plan::new(rw, op, lanes);
        let verdict = plan.as_ref().map_err(|why| Refusal::from(why.clone())).and_then(|it| judge(rw, &analysis, it));
        if let Err(refusal) = verdict {
            match plan_around(rw, &analysis, op, lanes) {
                Some(outer) => plan = Ok(outer),
                None if refusal.report(rw, op, "this loop is not vectorized", options.flag("force")) => {}
                None => continue,
            }
        }
        if let Ok(plan) = plan {
            _ = rw.step(&VECTORIZE, plan.op, |rw| emit::emit(rw, &plan));
        }
    }
    remark_if_idle(rw, "no loop is vectorized");
    Ok(())
}

/// The nearest loop around that may be vectorized instead, and that is worth it: it runs along rows.
fn plan_around(ir: &Ir, analysis: &Analysis, inner: Op, lanes: i64) -> Option<Plan> {
    const MOST_TRIED: usize = 3;
    let around = ir.ancestors(inner).take_while(|&op| ir.is(op, &affine::FOR)).take(MOST_TRIED);
    let mut plans = around.filter_map(|op| Plan::new(ir, op, lanes).ok());
    plans.find(|plan| plan.runs_along_rows && judge(ir, analysis, plan).is_ok())
}

/// The loops around it stand in the schedule only so that a distance has a number for each.
fn judge(ir: &Ir, analysis: &Analysis, plan: &Plan) -> Verdict {
    let nest = nests::band_start(ir, plan.op);
    let around = nests::band(ir, nest).into_iter().take_while(|&op| op != plan.op);
    let mut time: Vec<_> = around.map(|op| nests::induction_index(ir, op)).collect();
    let depth = time.len();
    // If it is not known where the vectors start, any two iterations may share one.
    time.extend(nests::group_of_iteration(ir, plan.op, plan.lanes));
    refusal::check(ir, analysis, Schedule::of_nest(nest, time).in_lanes(depth, nests::is_innermost(ir, plan.op)))
}
