//! `affine-loop-tile`: puts loops over tiles around a perfect nest, whose own loops then walk one tile.

use super::refusal::{self, Refusal, Verdict};
use super::{AFFINE_PASS, FORCE, on_affine_loop, remark_if_idle};
use crate::analysis::dependence::{Analysis, Schedule};
use crate::analysis::index::Index;
use crate::analysis::magnitude::is_moderate;
use crate::analysis::nests;
use crate::diagnostic::Diagnostic;
use crate::dialects::affine;
use crate::ir::affine::AppliedMap;
use crate::ir::{Ir, List, Op, format_shape};
use crate::rewrite::{Match, OptionKind, Options, Pass, PassOption, Pattern, Rewriter, Term, Unit};

/// What MLIR gives a loop that `tile-sizes` leaves out.
pub(crate) const USUAL_SIZE: i64 = 4;

pub(crate) static PASS: Pass = Pass {
    name: "affine-loop-tile",
    summary: "Cuts each outermost perfect nest into tiles, so that it finishes with one block of its buffers before it goes on.",
    options: &[
        PassOption {
            name: "tile-size",
            summary: "The iterations of a tile along every loop. With 0, `tile-sizes` decides.",
            kind: OptionKind::Integer,
            default: "0",
            least: 0,
        },
        PassOption {
            name: "tile-sizes",
            summary: "The iterations of a tile along each loop, outermost first. A missing size is 4, and 0 leaves that loop untiled.",
            kind: OptionKind::IntegerList,
            default: "",
            least: 0,
        },
        FORCE,
    ],
    run,
    patterns_for: |ir, op| on_affine_loop(ir, op, &TILE),
    unit: Unit::Function,
    ..AFFINE_PASS
};

static TILE: Pattern = Pattern::new(
    "TileLoops",
    "Cuts a perfect nest into tiles. By hand, a tile has 2 iterations along each loop.",
    |rw, op| {
        let analysis = Analysis::new(rw);
        let tiling = Tiling::new(rw, &analysis, op, |_| 2).map_err(|refusal| refusal.reason(rw))?;
        tiling.check(rw, &analysis).map_err(|refusal| refusal.reason(rw))?;
        tiling.apply(rw)
    },
);

fn run(rw: &mut Rewriter, options: &Options) -> Result<(), Diagnostic> {
    const OUTCOME: &str = "this nest is not tiled";
    let size = |depth: usize| match options.integer("tile-size") {
        0 => options.list("tile-sizes").get(depth).copied().unwrap_or(USUAL_SIZE),
        size => size,
    };
    let analysis = Analysis::new(rw);
    for op in rw.among_targets(rw.outermost_affine_loops()) {
        rw.check_growth(op, 0)?;
        let Ok(tiling) = Tiling::new(rw, &analysis, op, size).map_err(|unfit| unfit.report(rw, op, OUTCOME, false))
        else {
            continue;
        };
        let refusal = tiling.check(rw, &analysis).err();
        if refusal.is_none_or(|refusal| refusal.report(rw, op, OUTCOME, options.flag("force"))) {
            _ = rw.step(&TILE, op, |rw| tiling.apply(rw));
        }
    }
    remark_if_idle(rw, "no nest is tiled");
    Ok(())
}

struct Tiling {
    nest: Op,
    cuts: Vec<Cut>,
}

struct Cut {
    op: Op,
    size: i64,
    /// Which tile along this loop an iteration falls in.
    tile: Index,
}

impl Tiling {
    /// Tiles are boxes, so it stops at the first loop whose bounds depend on another of the nest.
    fn new(ir: &Ir, analysis: &Analysis, nest: Op, size: impl Fn(usize) -> i64) -> Result<Tiling, Refusal> {
        let band = nests::band(ir, nest);
        if band.is_empty() {
            return Err("it hands values from one iteration to the next, with `iter_args`".into());
        }
        let boxed = band.iter().take_while(|&&op| !band.iter().any(|&outer| nests::is_bounded_by(ir, op, outer)));
        let sized = boxed.enumerate().map(|(depth, &op)| (op, size(depth))).filter(|&(_, size)| size > 0);
        let cuts = sized.map(|(op, size)| Some(Cut { op, size, tile: nests::group_of_iteration(ir, op, size)? }));
        // One moderate bound will do: no run lasts long enough to get from there to the largest index.
        let may_wrap =
            |cut: &Cut| !affine::bounds(ir, cut.op).iter().any(|bound| is_moderate(ir, &analysis.aliases, bound));
        match cuts.collect::<Option<Vec<_>>>() {
            None => {
                Err("a loop starts at the largest of several bounds, or a tile would be too large to reckon with"
                    .into())
            }
            Some(cuts) if cuts.is_empty() => Err("`tile-sizes` gives none of its loops a size other than 0".into()),
            Some(cuts) if cuts.iter().any(may_wrap) => {
                Err("both bounds of a loop may lie so near the largest index that the end of a tile would wrap".into())
            }
            Some(cuts) => Ok(Tiling { nest, cuts }),
        }
    }

    /// The new order is tile by tile, and within a tile as before. What the innermost loop that is cut carries, or any
    /// loop inside that, stays in one tile or goes to a later one. So only the loops around it need be asked.
    fn check(&self, ir: &Ir, analysis: &Analysis) -> Verdict {
        let innermost = self.cuts[self.cuts.len() - 1].op;
        let depth = nests::band(ir, self.nest).iter().take_while(|&&op| op != innermost).count();
        let schedule = Schedule::of_nest(self.nest, self.cuts.iter().map(|cut| cut.tile.clone()).collect());
        refusal::check_against(ir, schedule, &analysis.carried_within(ir, self.nest, depth)?)
    }

    fn apply(&self, rw: &mut Rewriter) -> Match {
        for &Cut { op, size, .. } in &self.cuts {
            let [lower, upper] = affine::bounds(rw, op);
            let stride = affine::step(rw, op) * size;
            let is_always_full = nests::trip_count(rw, op).is_some_and(|trip_count| trip_count % size == 0);
            rw.set_origin(op);
            let (start, body) = affine::build_for(rw, lower, upper.clone(), stride);
            let name = rw
                .source_name(affine::induction_variable(rw, op))
                .map_or("tile".into(), |name| rw.text(name).repeat(2));
            rw.suggest_name(start, if name.len() == 2 { &name } else { "tile" });
            rw.set_insertion_point(body);
            let start = AppliedMap::identity(&[start]);
            let end = AppliedMap::combining(rw, [&start, &upper], |[start, ends]| {
                let limits = ends.into_iter().filter(|_| !is_always_full);
                [start[0].clone() + stride].into_iter().chain(limits).collect()
            });
            affine::set_bounds(rw, op, [start, end]);
        }
        rw.move_op(self.nest, rw.insertion_point());
        let sizes: List<_> = self.cuts.iter().map(|cut| cut.size).collect();
        let terms = [Term::Count(sizes.len(), "new loop"), Term::Text(rw.name(&format_shape(&sizes)))];
        rw.explain("The nest gets {} over tiles of {} iterations, and its own loops now walk one tile.", &terms);
        Ok(())
    }
}
