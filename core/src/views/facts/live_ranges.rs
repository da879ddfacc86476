//! Live ranges as bars beside a listing. Values whose ranges do not overlap share a column, as they could a register.

use super::{FactsView, Writer};
use crate::analysis::dataflow::{Liveness, Point};
use crate::ir::{Ir, Op, Traits, Value};
use crate::views::{Bar, Line};
use rustc_hash::FxHashMap;

const MOST_COLUMNS: usize = 12;
/// Each range takes a walk over its function.
const MOST_VALUES: usize = 150;

pub(super) fn draw(
    writer: &Writer,
    liveness: &Liveness,
    visited: Option<Point>,
    lines: &mut [Line],
    view: &mut FactsView,
) {
    let ir = writer.ir;
    let mut values: Vec<Value> = lines.iter().flat_map(|line| &line.values).map(|it| it.value.value()).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    values.retain(|&value| seen.insert(value) && ir.is_used(value));
    let count = values.len();
    let first = around(ir, &values, visited);

    // For each column, the first line that is free.
    let mut columns = Vec::<usize>::new();
    let mut left_out = count.saturating_sub(MOST_VALUES);
    for &value in values[first..].iter().take(MOST_VALUES) {
        let pieces = pieces(ir, liveness, value, lines);
        let Some((start, end)) = pieces.first().zip(pieces.last()).map(|(first, last)| (first.0, last.0)) else {
            continue;
        };
        let column = columns.iter().position(|&free| free <= start).unwrap_or(columns.len());
        if column == MOST_COLUMNS {
            left_out += 1;
            continue;
        }
        columns.resize(columns.len().max(column + 1), 0);
        columns[column] = end + 1;
        let name = writer.name(value);
        for (line, is_above, is_below) in pieces {
            lines[line].bars.push(Bar { value: value.into(), name: name.clone(), column, is_above, is_below });
        }
    }
    view.bar_columns = columns.len();
    view.summary = "A bar shows where a value is known to be live. Click one to select its value.".into();
    if left_out > 0 {
        view.summary += &format!(" There is no room for {left_out} of the {count}.");
    }
}

/// Of too many values, the first to draw, so that those of the function in hand are among them.
fn around(ir: &Ir, values: &[Value], visited: Option<Point>) -> usize {
    let function = |op: Op| std::iter::once(op).chain(ir.ancestors(op)).find(|&op| ir.has(op, Traits::FUNCTION));
    let Some(Point::Block(block)) = visited else { return 0 };
    let in_hand = ir.block_owner(block).and_then(function);
    let first = values.iter().position(|&value| ir.owner(value).and_then(function) == in_hand).unwrap_or(0);
    first.min(values.len().saturating_sub(MOST_VALUES))
}

/// Each line that the bar lies beside, and whether it does so above the line and below it.
fn pieces(ir: &Ir, liveness: &Liveness, value: Value, lines: &[Line]) -> Vec<(usize, bool, bool)> {
    let range: FxHashMap<Op, _> = liveness.live_range(value).into_iter().map(|live| (live.op, live)).collect();
    let mut pieces = Vec::new();
    // Labels and braces stand for no op, so they go by the next one.
    let mut is_live_next = false;
    for (index, line) in lines.iter().enumerate().rev() {
        let op = line.begun_op();
        let live = op.and_then(|op| range.get(&op));
        let is_defined_here = || {
            line.text.trim_start().starts_with('^') && line.values.iter().any(|mention| mention.value.value() == value)
        };
        let is_above = match op {
            Some(_) => live.is_some_and(|live| live.before),
            None => is_live_next && !is_defined_here() && !closes_definition(ir, line, value),
        };
        let is_below = match op {
            Some(op) if ir.regions(op).is_empty() => live.is_some_and(|live| live.after),
            _ => is_live_next,
        };
        is_live_next = if op.is_some() { is_above } else { is_live_next && is_above };
        if is_above || is_below {
            pieces.push((index, is_above, is_below));
        }
    }
    pieces.reverse();
    pieces
}

/// A loop's results come to be at its closing brace.
fn closes_definition(ir: &Ir, line: &Line, value: Value) -> bool {
    line.op.is_some_and(|op| ir.producer(value) == Some(op.op()) && !ir.regions(op.op()).is_empty())
}
