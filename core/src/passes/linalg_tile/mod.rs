//! `linalg-tile`: puts loops over tiles around a structured op, which then works on one tile.

mod legality;
mod tiles;
mod tiling;

pub(crate) use tiling::Tiling;

use crate::analysis::alias::Aliases;
use crate::diagnostic::Diagnostic;
use crate::ir::{Ir, Op};
use crate::rewrite::{ConfiguredPass, Match, OptionKind, Options, Pass, PassOption, Pattern, Rewriter};
use legality::Verdict;
use rustc_hash::FxHashSet;

pub(crate) static PASS: Pass = Pass {
    name: "linalg-tile",
    group: "Linalg",
    summary: "Puts loops over tiles around each linalg op, which then works on subviews or slices that fit in the cache.",
    options: &[
        PassOption {
            name: "tile-sizes",
            summary: "The size of a tile along each loop, outermost first. A size of 0, or none, leaves that loop untiled.",
            kind: OptionKind::IntegerList,
            default: "",
            least: 0,
        },
        PassOption {
            name: "interchange",
            summary: "The order of the loops over tiles, outermost first, as numbers of the op's loops. Those left out follow.",
            kind: OptionKind::IntegerList,
            default: "",
            least: 0,
        },
    ],
    check_options: |options| match options.list("interchange") {
        order if (1..order.len()).any(|at| order[..at].contains(&order[at])) => {
            Err("the option `interchange` of `linalg-tile` names a loop twice".into())
        }
        _ => Ok(()),
    },
    is_in_mlir: false,
    run,
    patterns_for: |ir, op| Vec::from_iter(ir.interfaces(op).structured.map(|_| &TILE)),
    why_idle: |_| "There is no linalg op to tile. For Toy, `toy-to-linalg` makes them.".into(),
    ..Pass::DEFAULT
};

static TILE: Pattern = Pattern::new(
    "TileOp",
    "Puts loops over tiles around a linalg op. By hand, it tiles the outermost loop by 2.",
    |rw, op| {
        let tiling = Tiling::new(rw, op, &[2], &[]);
        legality::judge(rw, &Aliases::new(rw), op, &tiling)?;
        tiles::tile(rw, op, &tiling)
    },
);

static TILE_REORDERING_SUM: Pattern =
    Pattern::new("TileAndReorderSum", "Tiles a linalg op so that its terms are added in another order.", |rw, op| {
        TILE.rewrite(rw, op)
    })
    .changing_rounding();

fn run(rw: &mut Rewriter, options: &Options) -> Result<(), Diagnostic> {
    let ops = rw.structured_targets();
    let aliases = Aliases::new(rw);
    for &op in &ops {
        rw.check_growth(op, 0)?;
        if let Err(why) = tile(rw, &aliases, op, options) {
            rw.remark(op, format!("this `{}` is not tiled: {why}", rw.op_name(op)));
        }
    }
    if ops.is_empty() {
        rw.remark(rw.module(), "there is no linalg op to tile; for Toy, `toy-to-linalg` makes them");
    }
    Ok(())
}

fn tile(rw: &mut Rewriter, aliases: &Aliases, op: Op, options: &Options) -> Match {
    let tiling = Tiling::of(rw, op, options);
    let pattern = match legality::judge(rw, aliases, op, &tiling)? {
        Verdict::Exact => &TILE,
        Verdict::ReordersFloats => {
            rw.remark(
                op,
                "these tiles change the order in which floats are accumulated, so the result may differ by rounding",
            );
            &TILE_REORDERING_SUM
        }
    };
    rw.step(pattern, op, |rw| tiles::tile(rw, op, &tiling))
}

/// How the pass would tile each structured op, in the order of the text. `None` stands for one that it leaves alone.
pub(crate) fn plan(ir: &Ir, pass: &ConfiguredPass) -> Vec<(Op, Option<Tiling>)> {
    let aliases = Aliases::new(ir);
    let targets: FxHashSet<_> = pass.anchor.roots(ir).into_iter().flat_map(|root| ir.walk(root)).collect();
    let planned = |op| {
        let tiling = Tiling::of(ir, op, &pass.options);
        (targets.contains(&op) && legality::judge(ir, &aliases, op, &tiling).is_ok()).then_some(tiling)
    };
    ir.structured_ops().into_iter().map(|op| (op, planned(op))).collect()
}
