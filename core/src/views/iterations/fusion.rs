//! Which slice of a fused producer each tile computes, and what several tiles compute alike.
//!
//! It takes no run: the slices follow from the bounds of the loops, as they were just after the fusion.

use super::view::{Area, FusedTile, FusionView};
use crate::dialects::tensor;
use crate::interpret::for_each_index;
use crate::ir::*;
use crate::passes::linalg_tile::fusion::Fusion;
use crate::rewrite::replay;
use crate::session::Session;
use crate::session::scene::Scene;
use crate::sort::SharedSort;
use crate::views::iterations::fusion::affine::AppliedMap;
use rustc_hash::FxHashMap;
use std::ops::Range;

const MOST_FUSIONS: usize = 6;
const MOST_TILES: usize = 1024;
/// The borders of all slices cut a result into blocks, which are counted one by one.
const MOST_BLOCKS: i64 = 1 << 16;

/// By stage and step. Each takes a replay.
#[derive(Default)]
pub(super) struct FusionViews(FxHashMap<(usize, usize), FusionView>);

impl FusionViews {
    pub fn so_far(&mut self, session: &Session, scene: &Scene) -> Vec<FusionView> {
        let now = (scene.position.stage, scene.position.step.unwrap_or(usize::MAX));
        let all = session
            .stages
            .iter()
            .enumerate()
            .flat_map(|(stage, record)| record.fusions.iter().map(move |fusion| (stage, fusion)));
        let done: Vec<_> = all.filter(|&(stage, fusion)| (stage, fusion.step) <= now).collect();
        let view = |&(stage, fusion): &(usize, &Fusion)| {
            let pass = session.stages[stage].pass.as_ref()?;
            let after = || replay(pass, &session.stages[stage - 1].ir, fusion.step..=fusion.step);
            let mut view = self.0.entry((stage, fusion.step)).or_insert_with(|| view(&after()[1], fusion)).clone();
            let ir = &scene.now.ir;
            view.verdict += match ir.producer(fusion.result).filter(|&original| ir.is_live(original)) {
                None => "",
                Some(_) if ir.is_used(fusion.result) => " The whole op still runs too, as something else uses it.",
                Some(_) => " The whole op still runs too, until `apply_dce` removes it.",
            };
            Some(view)
        };
        done[done.len().saturating_sub(MOST_FUSIONS)..].iter().filter_map(view).collect()
    }
}

type Slice = List<Range<i64>>;

fn view(ir: &Ir, fusion: &Fusion) -> FusionView {
    let shape = ir.shape(ir.ty(fusion.result)).unwrap_or_default().to_vec();
    let name = ir.source_name(fusion.result).map(|name| format!("`%{}`: ", ir.text(name))).unwrap_or_default();
    let title = format!("{name}`{}`, line {}", ir.op_name(fusion.copy), ir.source.line(ir.span(fusion.copy).start));
    let mut ivs: Vec<_> =
        ir.ancestors(fusion.copy).flat_map(|op| ir.induction_variables(op).into_iter().rev()).collect();
    ivs.reverse();
    let mut tiles = Tiles { ir, window: &fusion.window, known: FxHashMap::default(), slices: Vec::new(), visits: 0 };
    let outcome = if shape.contains(&DYNAMIC) { Err(UNKNOWN) } else { tiles.enumerate(&ivs) };
    let counted = outcome.and_then(|()| Blocks::count(&shape, &tiles.slices).ok_or(TOO_MANY));
    let blocks = match counted {
        Ok(blocks) => blocks,
        Err(why) => return FusionView { title, shape, verdict: why.into(), ..FusionView::default() },
    };
    let drawn = blocks.drawn_dims();
    let area = |slice: &[Range<i64>]| {
        let [rows, columns] = drawn.map(|dim| dim.map_or(0..1, |dim| slice[dim].clone()));
        Area {
            top: rows.start as f32,
            left: columns.start as f32,
            height: (rows.end - rows.start) as f32,
            width: (columns.end - columns.start) as f32,
        }
    };
    let tile = |slice: &Slice| {
        let ranges: Vec<_> = slice.iter().map(|range| format!("{}:{}", range.start, range.end)).collect();
        FusedTile { area: area(slice), slice: format!("[{}]", ranges.join(", ")) }
    };
    let [rows, columns] = drawn.map(|dim| dim.map_or(1, |dim| shape[dim] as usize));
    let repeated: Vec<_> = blocks.repeated();
    FusionView {
        title,
        rows,
        columns,
        tiles: tiles.slices.iter().map(tile).collect(),
        verdict: verdict(&shape, &tiles.slices, &repeated),
        repeated: repeated.iter().map(|block| area(block)).collect(),
        shape,
    }
}

const UNKNOWN: &str = "Its sizes are known only at run time, so its slices are not drawn.";
const TOO_MANY: &str = "It has too many tiles to draw. Try larger ones, or a smaller program.";

fn verdict(shape: &[i64], slices: &[Slice], repeated: &[Slice]) -> String {
    let size = |slice: &Slice| slice.iter().map(|range| (range.end - range.start) as f64).product::<f64>();
    let all: f64 = shape.iter().map(|&size| size as f64).product();
    match repeated.iter().map(size).sum::<f64>() {
        0.0 => "No two tiles compute the same element.".into(),
        twice => format!(
            "{twice} of its {all} elements are computed more than once: {:.2} times the work that it did unfused.",
            slices.iter().map(size).sum::<f64>() / all
        ),
    }
}

/// Goes through the iterations of the loops around a producer.
struct Tiles<'a> {
    ir: &'a Ir,
    window: &'a Window,
    /// The induction variables, and what has been worked out from them in this iteration.
    known: FxHashMap<Value, i64>,
    slices: Vec<Slice>,
    visits: usize,
}

impl Tiles<'_> {
    fn enumerate(&mut self, ivs: &[Value]) -> Result<(), &'static str> {
        self.visits += 1;
        if self.slices.len() >= MOST_TILES || self.visits > 8 * MOST_TILES {
            return Err(TOO_MANY);
        }
        let Some((&iv, inner)) = ivs.split_first() else {
            let window = self.window;
            let range = |(&offset, &size)| {
                let offset = self.index(offset, DEPTH)?;
                Some(offset..offset.checked_add(self.index(size, DEPTH)?.max(0))?)
            };
            let slice = window.offsets.iter().zip(&window.sizes).map(range).collect::<Option<_>>().ok_or(UNKNOWN)?;
            self.slices.push(slice);
            return Ok(());
        };
        let LoopBounds { lower, upper, step, .. } = self.ir.loop_bounds(iv).ok_or(UNKNOWN)?;
        let lower = self.results(&lower, DEPTH).and_then(|all| all.into_iter().max()).ok_or(UNKNOWN)?;
        let upper = self.results(&upper, DEPTH).and_then(|all| all.into_iter().min()).ok_or(UNKNOWN)?;
        let step = self.index(step, DEPTH).filter(|&step| step > 0).ok_or(UNKNOWN)?;
        let outer = self.known.clone();
        (lower..upper).step_by(usize::try_from(step).unwrap_or(usize::MAX)).try_for_each(|number| {
            self.known.clone_from(&outer);
            self.known.insert(iv, number);
            self.enumerate(inner)
        })
    }

    fn results(&mut self, applied: &AppliedMap, depth: usize) -> Option<List<i64>> {
        let inputs: List<_> =
            applied.operands.iter().map(|&input| self.index(Mixed::Dynamic(input), depth)).collect::<Option<_>>()?;
        applied.map.evaluate(&inputs).ok()
    }

    fn index(&mut self, index: Mixed, depth: usize) -> Option<i64> {
        let ir = self.ir;
        let Mixed::Dynamic(value) = index.folded(ir) else {
            return Some(index.folded(ir).number()).filter(|&number| number != DYNAMIC);
        };
        if let Some(&number) = self.known.get(&value) {
            return Some(number);
        }
        let (op, depth) = (ir.producer(value)?, depth.checked_sub(1)?);
        let number = match ir.index_map(op) {
            Some((IndexMap::Max, applied)) => self.results(&applied, depth)?.into_iter().max()?,
            Some((_, applied)) => self.results(&applied, depth)?.into_iter().min()?,
            None if ir.is(op, &tensor::DIM) => {
                let dim = ir.constant_int(ir.operand(op, 1))?.try_into().ok()?;
                self.index(tensor::known_size(ir, ir.operand(op, 0), dim)?, depth)?
            }
            None => {
                let inputs: List<_> = ir
                    .operands(op)
                    .iter()
                    .map(|&input| self.index(Mixed::Dynamic(input), depth).map(Scalar::Int))
                    .collect::<Option<_>>()?;
                let Scalar::Int(number) = ir.scalar_op(op)?.apply(ir, op, &inputs).ok()? else { return None };
                number
            }
        };
        self.known.insert(value, number);
        Some(number)
    }
}

/// How many definitions in a row are looked through.
const DEPTH: usize = 40;

/// A result, cut along the borders of all slices, so that each block is computed equally often throughout.
struct Blocks {
    borders: List<Vec<i64>>,
    /// In row-major order.
    counts: Vec<u32>,
}

impl Blocks {
    fn count(shape: &[i64], slices: &[Slice]) -> Option<Blocks> {
        let borders_of = |dim: usize| {
            let mut borders: Vec<_> =
                slices.iter().flat_map(|slice| [slice[dim].start, slice[dim].end]).chain([0, shape[dim]]).collect();
            borders.shared_sort();
            borders.dedup();
            borders
        };
        let mut blocks = Blocks { borders: (0..shape.len()).map(borders_of).collect(), counts: Vec::new() };
        blocks.counts = vec![0; element_count(&blocks.grid()).filter(|&count| count <= MOST_BLOCKS)? as usize];
        let strides = Layout::row_major(&blocks.grid()).strides;
        for slice in slices {
            let place = |dim: usize, border: i64| blocks.borders[dim].partition_point(|&other| other < border) as i64;
            let first: List<_> = (0..shape.len()).map(|dim| place(dim, slice[dim].start)).collect();
            let sizes: List<_> = (0..shape.len()).map(|dim| place(dim, slice[dim].end) - first[dim]).collect();
            let Ok(()) = for_each_index::<std::convert::Infallible>(&sizes, |index| {
                blocks.counts
                    [(0..shape.len()).map(|dim| (first[dim] + index[dim]) * strides[dim]).sum::<i64>() as usize] += 1;
                Ok(())
            });
        }
        Some(blocks)
    }

    fn grid(&self) -> List<i64> {
        self.borders.iter().map(|borders| borders.len() as i64 - 1).collect()
    }

    fn repeated(&self) -> Vec<Slice> {
        let mut counts = self.counts.iter();
        let mut repeated = Vec::new();
        let Ok(()) = for_each_index::<std::convert::Infallible>(&self.grid(), |index| {
            let block = || {
                index
                    .iter()
                    .zip(&self.borders)
                    .map(|(&at, borders)| borders[at as usize]..borders[at as usize + 1])
                    .collect()
            };
            repeated.extend(counts.next().is_some_and(|&count| count > 1).then(block));
            Ok(())
        });
        repeated
    }

    /// For the rows and the columns: those that the tiles cut, or else the last.
    fn drawn_dims(&self) -> [Option<usize>; 2] {
        let mut dims: List<_> = (0..self.borders.len()).collect();
        while dims.len() > 2 {
            dims.remove(dims.iter().position(|&dim| self.borders[dim].len() <= 2).unwrap_or(0));
        }
        let columns = dims.pop();
        [dims.pop(), columns]
    }
}
