//! `convert-vector-to-scf`: peels one dimension at a time off each transfer, until it moves a single row.

use super::print::PRINT_LANES;
use super::{AxisLoop, add_condition, create_temporary, is_transfer, needs_loops, read_if, write_if};
use crate::diagnostic::Diagnostic;
use crate::dialects::memref;
use crate::dialects::mixed::IndexConstants;
use crate::dialects::vector::{self, Cells, Transfer, mask_axes};
use crate::ir::{Ir, List, Op, Type, Value};
use crate::rewrite::conversion::{Conversion, Legality};
use crate::rewrite::{Match, Pass, Pattern, Rewriter, Term, require};

const NOTHING_TO_PEEL: &str = "no vector transfer has more than one dimension, and that is where this pass stops";

pub(crate) static PASS: Pass = Pass {
    name: "convert-vector-to-scf",
    group: "Vector",
    summary: "Turns each vector transfer of several dimensions into loops around transfers of one row, which a processor can do directly. \
              A print of a vector becomes loops too.",
    run: |rw, _| run(rw),
    patterns_for,
    ..Pass::DEFAULT
};

fn patterns_for(ir: &Ir, op: Op) -> Vec<&Pattern> {
    Vec::from_iter(is_transfer(ir, op).then_some(&PEEL_TRANSFER).or(needs_loops(ir, op).then_some(&PRINT_LANES)))
}

fn run(rw: &mut Rewriter) -> Result<(), Diagnostic> {
    let legality = |ir: &Ir, op| {
        if needs_loops(ir, op) { Legality::Illegal } else { Legality::Legal }
    };
    Conversion { legality: &legality, patterns_for: &patterns_for }.apply_full(rw)?;
    if rw.step_count() == 0 {
        let transfer = rw.targets().into_iter().find(|&op| is_transfer(rw, op));
        rw.remark(transfer.unwrap_or(rw.module()), NOTHING_TO_PEEL);
    }
    Ok(())
}

static PEEL_TRANSFER: Pattern = Pattern::new(
    "PeelTransfer",
    "Turns a transfer into a loop over its first dimension, around a transfer of the rest.",
    peel,
);

fn peel(rw: &mut Rewriter, op: Op) -> Match {
    let transfer = Transfer::of(rw, op);
    require(transfer.axes.len() > 1, "it has no dimension left to peel")?;
    let first = transfer.axes[0];
    let rest = &transfer.axes[1..];
    let data = Rows::new(rw, op, rw.ty(transfer.vector), "rows");
    if transfer.padding.is_none() {
        memref::store(rw, transfer.vector, data.whole, &[]);
    }
    let mask = MaskRows::new(rw, op, &transfer);
    let over_rows = AxisLoop::prepare(rw, &mut IndexConstants::default(), &transfer, first);

    let outside = rw.insertion_point();
    let mut start = transfer.start.clone();
    let mut guard = None;
    let row = over_rows.enter(rw, "row", &mut start, &mut guard);
    let cells = Cells { buffer: transfer.buffer, start: &start, axes: rest, mask: mask.of_row(rw, row, &mut guard) };
    match transfer.padding {
        Some(padding) => {
            let padded_row = guard.map_or(padding, |_| vector::broadcast(rw, padding, &transfer.shape()[1..]));
            let part = read_if(rw, guard, padded_row, |rw| cells.read(rw, padding));
            memref::store(rw, part, data.rows, &[row]);
        }
        None => write_if(rw, guard, |rw| {
            let part = memref::load(rw, data.rows, &[row]);
            cells.write(rw, part);
        }),
    }
    rw.set_insertion_point(outside);

    let terms = [
        op.into(),
        transfer.vector.into(),
        Term::Count(first.size as usize, "iteration"),
        Term::Type(rw.element(rw.ty(data.rows))),
    ];
    rw.explain("The {} of {} becomes a loop of {}, each of which moves a {}.", &terms);
    let vector = transfer.padding.map(|_| memref::load(rw, data.whole, &[]));
    rw.replace_op(op, vector.as_slice());
    Ok(())
}

/// A buffer for one vector, also seen as its rows. A loop cannot index a vector's leading dimension, but can a buffer's.
struct Rows {
    whole: Value,
    rows: Value,
}

impl Rows {
    fn new(rw: &mut Rewriter, op: Op, vector: Type, name: &str) -> Rows {
        let shape = List::from_slice(rw.shape(vector).unwrap_or_default());
        let whole =
            create_temporary(rw, op, memref::allocation(&memref::ALLOCA, rw.memref_type(&[], vector), &[]), name);
        let rows =
            vector::type_cast(rw, whole, rw.memref_type(&shape[..1], rw.vector_type(&shape[1..], rw.element(vector))));
        Rows { whole, rows }
    }
}

/// What a transfer's mask means for each of its rows.
enum MaskRows {
    /// There is none, or the rows are a broadcast, which a mask has no dimension for.
    Same(Option<Value>),
    /// Each row is a broadcast of one cell, so one lane of this mask decides for all of it.
    Flags(Value),
    Sliced(Rows),
}

impl MaskRows {
    fn new(rw: &mut Rewriter, op: Op, transfer: &Transfer) -> MaskRows {
        let axes = mask_axes(&transfer.axes);
        match transfer.mask.zip(axes.iter().position(|&axis| axis == 0)) {
            None => MaskRows::Same(transfer.mask),
            Some((mask, _)) if axes.len() == 1 => MaskRows::Flags(mask),
            Some((mask, dim)) => {
                let mask = vector::with_dim_first(rw, mask, dim);
                let rows = Rows::new(rw, op, rw.ty(mask), "mask_rows");
                memref::store(rw, mask, rows.whole, &[]);
                MaskRows::Sliced(rows)
            }
        }
    }

    fn of_row(&self, rw: &mut Rewriter, row: Value, guard: &mut Option<Value>) -> Option<Value> {
        match self {
            MaskRows::Same(mask) => *mask,
            MaskRows::Sliced(mask) => Some(memref::load(rw, mask.rows, &[row])),
            MaskRows::Flags(mask) => {
                let is_enabled = vector::lane_at(rw, *mask, row);
                add_condition(rw, guard, is_enabled);
                None
            }
        }
    }
}
