//! What a subview covers at one moment of a run, and how its size came about.

use super::grid::{Grid, index_of};
use crate::interpret::Machine;
use crate::ir::affine::{AffineExpr, AppliedMap, Operator};
use crate::ir::{IndexMap, Ir, List, Mixed, Op, Slice, Value};
use crate::sort::SharedSort;

/// A formula shows this many `affine` ops inside one another, and only the results of deeper ones.
const FORMULA_DEPTH: usize = 3;

pub(super) struct Subview {
    pub op: Op,
    pub grid: usize,
    /// The corners of the box around it, as indices of the whole buffer.
    pub first: List<i64>,
    pub last: List<i64>,
    pub caption: String,
}

/// The subviews that lead to a memref, innermost first.
pub(super) fn subviews_behind(ir: &Ir, memref: Value) -> impl Iterator<Item = Op> {
    ir.views(memref).filter(|&view| ir.is_slice(view))
}

impl Subview {
    /// `None` if it is empty.
    pub fn observe(machine: &Machine, op: Op, index: usize, grid: &Grid) -> Option<Subview> {
        let view = machine.view(machine.ir.result(op)).ok()?.of_scalars();
        let far_corner: List<_> = view.shape.iter().map(|&size| (size > 0).then(|| size - 1)).collect::<Option<_>>()?;
        let [a, b] = [view.layout.offset, view.position(&far_corner)].map(|at| index_of(at as usize, &grid.shape));
        // A negative stride swaps the corners.
        let [first, last] = [i64::min, i64::max].map(|pick| a.iter().zip(&b).map(|(&a, &b)| pick(a, b)).collect());
        Some(Subview { op, grid: index, first, last, caption: caption(machine, op) })
    }
}

/// `subview [2, 8] size [2, 3]`, and a line for each size that is computed.
fn caption(machine: &Machine, op: Op) -> String {
    let Some(Slice { window, .. }) = machine.ir.slice(op) else { return String::new() };
    let numbers =
        |list: &[Mixed]| -> List<_> { list.iter().map(|entry| entry.evaluate(machine).unwrap_or(0)).collect() };
    let mut caption = format!("subview {:?} size {:?}", numbers(&window.offsets), numbers(&window.sizes));
    if numbers(&window.strides).iter().any(|&stride| stride != 1) {
        caption += &format!(" stride {:?}", numbers(&window.strides));
    }
    for size in window.sizes.iter().filter_map(|size| size.as_value()) {
        let mut formula = Formula { machine, is_cut_short: false };
        let written = formula.value(size, FORMULA_DEPTH);
        let result = machine.int(size).unwrap_or(0).to_string();
        if written != result {
            caption += &format!("\n{written} = {result}{}", if formula.is_cut_short { ", a partial tile" } else { "" });
        }
    }
    caption
}

/// Writes `affine.min` and its kin with the numbers that their operands hold now.
struct Formula<'a, 'run> {
    machine: &'a Machine<'run>,
    /// A minimum came out below its constant, which is the size of a full tile.
    is_cut_short: bool,
}

impl Formula<'_, '_> {
    fn value(&mut self, value: Value, depth: usize) -> String {
        let ir = self.machine.ir;
        let number = self.machine.int(value).unwrap_or(0);
        let applied = ir.producer(value).filter(|_| depth > 0).and_then(|op| ir.index_map(op));
        let Some((which, AppliedMap { mut map, operands })) = applied else { return number.to_string() };
        let inputs: Vec<_> = operands.iter().map(|&operand| self.value(operand, depth - 1)).collect();
        map.results.shared_sort_by_key(|result| result.as_constant().is_none());
        let results: Vec<_> = map.results.iter().map(|result| sum(result, inputs.split_at(map.dims))).collect();
        if which == IndexMap::Only {
            return results.concat();
        }
        let is_min = which == IndexMap::Min;
        self.is_cut_short |= is_min && map.results[0].as_constant().is_some_and(|full| number < full);
        format!("{}({})", if is_min { "min" } else { "max" }, results.join(", "))
    }
}

/// The written dimensions and symbols.
type Inputs<'a> = (&'a [String], &'a [String]);

/// What is added comes before what is subtracted: `11 − 8`, where MLIR has `-d0 + 11`.
fn sum(expr: &AffineExpr, inputs: Inputs) -> String {
    let mut added = Vec::new();
    let mut subtracted = Vec::new();
    let mut pending = vec![expr];
    while let Some(term) = pending.pop() {
        if let Some((left, right)) = term.as_binary(Operator::Add) {
            pending.extend([right, left]);
            continue;
        }
        match (term.as_constant(), term.with_constant(Operator::Mul)) {
            (Some(constant @ ..0), _) => subtracted.push(constant.unsigned_abs().to_string()),
            (_, Some((left, -1))) => subtracted.push(operand(left, inputs)),
            (_, Some((left, times @ ..0))) => {
                subtracted.push(format!("{} × {}", operand(left, inputs), times.unsigned_abs()))
            }
            _ => added.push(product(term, inputs)),
        }
    }
    subtracted.insert(0, if added.is_empty() { "0".into() } else { added.join(" + ") });
    subtracted.join(" − ")
}

fn product(expr: &AffineExpr, inputs: Inputs) -> String {
    match expr {
        AffineExpr::Constant(constant) => constant.to_string(),
        AffineExpr::Dim(dim) => inputs.0[*dim].clone(),
        AffineExpr::Symbol(symbol) => inputs.1[*symbol].clone(),
        AffineExpr::Binary(operator, sides) => {
            let sign = match operator {
                Operator::Add => return sum(expr, inputs),
                Operator::Mul => "×",
                Operator::FloorDiv => "floordiv",
                Operator::CeilDiv => "ceildiv",
                Operator::Mod => "mod",
            };
            format!("{} {sign} {}", operand(&sides.0, inputs), operand(&sides.1, inputs))
        }
    }
}

fn operand(expr: &AffineExpr, inputs: Inputs) -> String {
    let text = product(expr, inputs);
    if text.contains(' ') { format!("({text})") } else { text }
}
