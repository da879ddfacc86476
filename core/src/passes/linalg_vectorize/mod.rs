//! `linalg-vectorize`: a structured op becomes loops whose innermost runs several iterations at once, one in each lane.

mod emit;
mod plan;

use super::linalg_tile::{self, Tiling};
use crate::analysis::alias::Aliases;
use crate::diagnostic::Diagnostic;
use crate::ir::{Ir, Op};
use crate::limits::VECTOR_LANES;
use crate::rewrite::ConfiguredPass;
use crate::rewrite::{Match, OptionKind, Options, Pass, PassOption, Pattern, Rewriter};
use plan::Plan;

const USUAL_LANES: i64 = 4;

pub(crate) static PASS: Pass = Pass {
    name: "linalg-vectorize",
    group: "Linalg",
    summary: "Turns each linalg op into loops over vectors. The innermost loop runs along the output, and does one iteration in each lane.",
    options: &[PassOption {
        name: "vector-size",
        summary: "How many lanes a vector has.",
        kind: OptionKind::Integer,
        default: "4",
        least: 1,
    }],
    check_options: |options| match options.integer("vector-size") {
        ..=VECTOR_LANES => Ok(()),
        _ => Err(format!("the option `vector-size` of `linalg-vectorize` is past the limit of {VECTOR_LANES} lanes")),
    },
    is_in_mlir: false,
    run,
    patterns_for: |ir, op| Vec::from_iter(ir.interfaces(op).structured.map(|_| &VECTORIZE)),
    why_idle: |_| "There is no linalg op to vectorize.".into(),
    ..Pass::DEFAULT
};

static VECTORIZE: Pattern =
    Pattern::new("VectorizeOp", "Turns a linalg op into loops over vectors. By hand, they have 4 lanes.", |rw, op| {
        vectorize(rw, &Aliases::new(rw), op, USUAL_LANES)
    });

fn run(rw: &mut Rewriter, options: &Options) -> Result<(), Diagnostic> {
    let ops = rw.structured_targets();
    let aliases = Aliases::new(rw);
    for &op in &ops {
        rw.check_growth(op, 0)?;
        if let Err(why) = rw.step(&VECTORIZE, op, |rw| vectorize(rw, &aliases, op, options.integer("vector-size"))) {
            rw.remark(op, format!("this `{}` is not vectorized: {why}", rw.op_name(op)));
        }
    }
    if ops.is_empty() {
        rw.remark(rw.module(), "there is no linalg op to vectorize; for Toy, `toy-to-linalg` makes them");
    }
    Ok(())
}

fn vectorize(rw: &mut Rewriter, aliases: &Aliases, op: Op, lanes: i64) -> Match {
    let plan = Plan::new(rw, aliases, op, lanes)?;
    emit::emit(rw, op, &plan);
    Ok(())
}

/// For each op that the pass would vectorize, the tiling that gives it the same loops: each tile is one vector.
pub(crate) fn plan(ir: &Ir, pass: &ConfiguredPass) -> Vec<(Op, Tiling)> {
    let aliases = Aliases::new(ir);
    let lanes = pass.options.integer("vector-size");
    let planned = |op| {
        let Plan { structure, loop_dim, .. } = Plan::new(ir, &aliases, op, lanes).ok()?;
        let sizes: Vec<_> = (0..structure.depth()).map(|dim| if dim == loop_dim { lanes } else { 1 }).collect();
        let others: Vec<_> = (0..structure.depth() as i64).filter(|&dim| dim != loop_dim as i64).collect();
        Some((op, Tiling::by_sizes(ir, op, &sizes, &others)))
            .filter(|(_, tiling)| linalg_tile::is_legal(ir, &aliases, op, tiling))
    };
    pass.anchor
        .roots(ir)
        .into_iter()
        .flat_map(|root| ir.walk(root))
        .filter(|&op| ir.is_structured(op))
        .filter_map(planned)
        .collect()
}
