//! The passes on affine loops. Those that reorder iterations share one question, in [`refusal::check`], and one way to
//! say no.

pub(super) mod fusion;
pub(crate) mod interchange;
pub(crate) mod refusal;
pub(super) mod scalrep;
pub(crate) mod tile;
pub(super) mod unroll;
pub(super) mod vectorize;

use crate::dialects::affine;
use crate::ir::{Ir, Op};
use crate::rewrite::{OptionKind, Pass, PassOption, Pattern, Rewriter};

const AFFINE_PASS: Pass = Pass { group: "Affine", ..Pass::DEFAULT };

const FORCE: PassOption = PassOption {
    name: "force",
    summary: "Makes the change even where it breaks a dependence, to show what goes wrong.",
    kind: OptionKind::Flag,
    default: "false",
    least: 0,
};

fn on_affine_loop(ir: &Ir, op: Op, pattern: &'static Pattern) -> Vec<&'static Pattern> {
    Vec::from_iter(ir.is(op, &affine::FOR).then_some(pattern))
}

/// A pass that has done nothing and said nothing says this, unless there is no loop at all.
fn remark_if_idle(rw: &mut Rewriter, why: &str) {
    if rw.step_count() + rw.remark_count() > 0 {
        return;
    }
    match rw.among_targets(rw.affine_loops()).first() {
        Some(&first) => rw.remark(first, why),
        None => rw.remark(
            rw.module(),
            "there is no `affine.for`; `toy-to-affine` and `convert-linalg-to-affine-loops` make them",
        ),
    }
}
