//! `linalg-tile`: puts loops over tiles around a structured op, which then works on one tile.

pub(crate) mod fusion;
pub(crate) mod interchange;
mod legality;
mod loops;
mod pad;
mod parts;
mod tiles;
mod tiling;

pub(crate) use tiling::{Cut, Tiling};

use crate::analysis::alias::Aliases;
use crate::diagnostic::Diagnostic;
use crate::dialects::tensor;
use crate::ir::{Impact, Ir, List, Op};
use crate::rewrite::{ConfiguredPass, OptionKind, Options, Pass, PassOption, Pattern, Rewriter, require};
use legality::Verdict;
use std::borrow::Cow;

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
        let tiling = Tiling::by_sizes(rw, op, &[2], &[]);
        legality::judge(rw, &Aliases::new(rw), op, &tiling)?;
        tiles::tile(rw, op, &tiling);
        Ok(())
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
        if let Err(why) = tile(rw, &aliases, op, &Tiling::of(rw, op, options)) {
            rw.remark(op, format!("this `{}` is not tiled: {why}", rw.op_name(op)));
        }
    }
    if ops.is_empty() {
        rw.remark(rw.module(), "there is no linalg op to tile; for Toy, `toy-to-linalg` makes them");
    }
    Ok(())
}

pub(crate) fn is_tileable(ir: &Ir, op: Op) -> bool {
    ir.is_structured(op) || ir.is(op, &tensor::PAD)
}

/// Returns the op on one tile, and the loops around it, outermost first.
pub(crate) fn tile(
    rw: &mut Rewriter,
    aliases: &Aliases,
    op: Op,
    tiling: &Tiling,
) -> Result<(Op, List<Op>), Cow<'static, str>> {
    if rw.is(op, &tensor::PAD) {
        require(rw.impact(op) == Impact::None, "its block has an effect")?;
        return rw.step_making(&TILE, op, |rw| pad::tile(rw, op, tiling));
    }
    let pattern = match legality::judge(rw, aliases, op, tiling)? {
        Verdict::Exact => &TILE,
        Verdict::ReordersFloats => {
            rw.remark(
                op,
                "these tiles change the order in which floats are accumulated, so the result may differ by rounding",
            );
            &TILE_REORDERING_SUM
        }
    };
    rw.step_making(pattern, op, |rw| (op, tiles::tile(rw, op, tiling)))
}

pub(crate) fn is_legal(ir: &Ir, aliases: &Aliases, op: Op, tiling: &Tiling) -> bool {
    legality::judge(ir, aliases, op, tiling).is_ok()
}

/// The ops that the pass would tile, and how, in the order of the text.
pub(crate) fn plan(ir: &Ir, pass: &ConfiguredPass) -> Vec<(Op, Tiling)> {
    let aliases = Aliases::new(ir);
    let ops = pass.anchor.roots(ir).into_iter().flat_map(|root| ir.walk(root)).filter(|&op| ir.is_structured(op));
    ops.map(|op| (op, Tiling::of(ir, op, &pass.options)))
        .filter(|(op, tiling)| is_legal(ir, &aliases, *op, tiling))
        .collect()
}
