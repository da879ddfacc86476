//! `lower-vector-transfers`: each transfer becomes scalar loops, and one vector access to a temporary buffer.

use super::{AxisLoop, add_condition, create_temporary, is_transfer, read_if, write_if};
use crate::diagnostic::Diagnostic;
use crate::dialects::mixed::IndexConstants;
use crate::dialects::vector::{self, Transfer, mask_axes};
use crate::dialects::{affine, arith, memref};
use crate::ir::affine::{AffineMap, AppliedMap};
use crate::ir::{List, NewOp, Op, OpDef, Type, TypeKind, Value, element_count};
use crate::rewrite::{Match, Pass, Pattern, Rewriter, Term};

pub(crate) static PASS: Pass = Pass {
    name: "lower-vector-transfers",
    group: "Vector",
    summary: "Turns each vector transfer into loops that copy one scalar at a time between its buffer and a temporary one, \
              which is loaded or stored as a whole vector.",
    is_in_mlir: false,
    run: |rw, _| run(rw),
    patterns_for: |ir, op| Vec::from_iter(is_transfer(ir, op).then_some(&LOWER_TRANSFER)),
    why_idle: |_| "There is no vector transfer to lower. `linalg-vectorize` makes them.".into(),
    ..Pass::DEFAULT
};

fn run(rw: &mut Rewriter) -> Result<(), Diagnostic> {
    for op in rw.targets() {
        if is_transfer(rw, op) {
            rw.check_growth(op, 0)?;
            _ = rw.apply(&LOWER_TRANSFER, op);
        }
    }
    Ok(())
}

pub(crate) static LOWER_TRANSFER: Pattern = Pattern::new(
    "LowerTransfer",
    "Turns a transfer into scalar loops and one vector access to a temporary buffer.",
    lower,
);

fn lower(rw: &mut Rewriter, op: Op) -> Match {
    let transfer = Transfer::of(rw, op);
    let shape = transfer.shape();
    let temporary = Temporary::new(rw, op, &transfer);
    if transfer.padding.is_none() {
        temporary.store_vector(rw, transfer.vector);
    }
    // LLVM can pick a lane at run time only from a vector of rank 1.
    let flat_mask = transfer
        .mask
        .map(|mask| vector::reshaped(rw, mask, &[rw.shape(rw.ty(mask)).and_then(element_count).unwrap_or(1)]));
    let mut constants = IndexConstants::default();
    let loops: List<_> =
        transfer.axes.iter().map(|&axis| AxisLoop::prepare(rw, &mut constants, &transfer, axis)).collect();

    let outside = rw.insertion_point();
    let mut cell = transfer.start.clone();
    let mut guard = None;
    let lane: List<_> = loops
        .iter()
        .enumerate()
        .map(|(axis, each)| each.enter(rw, &lane_name(axis, shape.len()), &mut cell, &mut guard))
        .collect();
    if let Some(mask) = flat_mask {
        let (sizes, index): (List<_>, List<_>) =
            mask_axes(&transfer.axes).into_iter().map(|axis| (shape[axis], lane[axis])).unzip();
        let position = position(rw, &sizes, &index);
        let is_enabled = vector::lane_at(rw, mask, position);
        add_condition(rw, &mut guard, is_enabled);
    }
    match transfer.padding {
        Some(padding) => {
            let element = read_if(rw, guard, padding, |rw| memref::load(rw, transfer.buffer, &cell));
            temporary.store_lane(rw, element, &lane);
        }
        None => write_if(rw, guard, |rw| {
            let element = temporary.load_lane(rw, &lane);
            memref::store(rw, element, transfer.buffer, &cell);
        }),
    }
    rw.set_insertion_point(outside);

    let terms =
        [Term::Count(shape.len(), "loop"), transfer.buffer.into(), temporary.scalars.into(), transfer.vector.into()];
    let vector = transfer.padding.map(|_| temporary.load_vector(rw));
    match vector {
        Some(_) => rw.explain(
            "A nest of {} now copies each lane from {} into the temporary {}, and one load makes {} of that.",
            &terms,
        ),
        None => rw.explain(
            "One store puts {} into the temporary {}, and a nest of {} copies each lane to {}.",
            &[terms[3], terms[2], terms[0], terms[1]],
        ),
    }
    rw.replace_op(op, vector.as_slice());
    Ok(())
}

fn lane_name(axis: usize, rank: usize) -> String {
    if rank == 1 { "lane".into() } else { format!("lane{axis}") }
}

/// The place of an index in row-major order.
fn position(rw: &mut Rewriter, shape: &[i64], index: &[Value]) -> Value {
    match index {
        [] => arith::index(rw, 0),
        &[only] => only,
        _ => affine::apply_map(rw, &affine::APPLY, AppliedMap::new(AffineMap::row_major_position(shape), index)),
    }
}

/// A buffer of scalars that holds the transfer's vector, and a view of it as one vector.
struct Temporary {
    scalars: Value,
    whole: Value,
    vector_type: Type,
}

impl Temporary {
    /// Where a vector's layout under LLVM is not that of an array of its lanes, the buffer holds another vector.
    fn new(rw: &mut Rewriter, op: Op, transfer: &Transfer) -> Temporary {
        let vector_type = rw.ty(transfer.vector);
        let mut shape = transfer.shape();
        // Rows are padded to a power of two, so a vector with other rows is kept flat.
        if shape.len() > 1 && shape[shape.len() - 1].count_ones() != 1 {
            shape = List::from_slice(&[element_count(&shape).unwrap_or(1)]);
        }
        // Lanes of i1 are packed into bits, so they are kept wider.
        let element = match rw.type_kind(rw.element(vector_type)) {
            TypeKind::Integer(1) => rw.integer_type(32),
            _ => rw.element(vector_type),
        };
        let lane_bytes = if rw.type_kind(element).bits() == 32 { 4 } else { 8 };
        let alignment = (shape.last().copied().unwrap_or(1) as u64 * lane_bytes).next_power_of_two();
        let allocation = memref::allocation(&memref::ALLOCA, rw.memref_type(&shape, element), &[]);
        let scalars = create_temporary(rw, op, allocation.attr("alignment", rw.i64_attr(alignment as i64)), "lanes");
        let whole = vector::type_cast(rw, scalars, rw.memref_type(&[], rw.vector_type(&shape, element)));
        Temporary { scalars, whole, vector_type }
    }

    fn store_vector(&self, rw: &mut Rewriter, vector: Value) {
        let stored_type = rw.element(rw.ty(self.whole));
        let reshaped = vector::reshaped(rw, vector, &List::from_slice(rw.shape(stored_type).unwrap_or_default()));
        let stored = convert(rw, &arith::EXTSI, reshaped, rw.element(stored_type));
        memref::store(rw, stored, self.whole, &[]);
    }

    fn load_vector(&self, rw: &mut Rewriter) -> Value {
        let stored = memref::load(rw, self.whole, &[]);
        let narrowed = convert(rw, &arith::TRUNCI, stored, rw.element(self.vector_type));
        vector::reshaped(rw, narrowed, &List::from_slice(rw.shape(self.vector_type).unwrap_or_default()))
    }

    fn store_lane(&self, rw: &mut Rewriter, element: Value, lane: &[Value]) {
        let stored = convert(rw, &arith::EXTSI, element, rw.element(rw.ty(self.scalars)));
        let index = self.index(rw, lane);
        memref::store(rw, stored, self.scalars, &index);
    }

    fn load_lane(&self, rw: &mut Rewriter, lane: &[Value]) -> Value {
        let index = self.index(rw, lane);
        let stored = memref::load(rw, self.scalars, &index);
        convert(rw, &arith::TRUNCI, stored, rw.element(self.vector_type))
    }

    fn index(&self, rw: &mut Rewriter, lane: &[Value]) -> List<Value> {
        if rw.rank(rw.ty(self.scalars)) == lane.len() {
            return lane.into();
        }
        let shape = List::from_slice(rw.shape(self.vector_type).unwrap_or_default());
        List::from_slice(&[position(rw, &shape, lane)])
    }
}

/// The value itself, if its elements have that type.
fn convert(rw: &mut Rewriter, cast: &'static OpDef, value: Value, element: Type) -> Value {
    match rw.with_element(rw.ty(value), element) {
        ty if ty == rw.ty(value) => value,
        ty => rw.value(NewOp::new(cast).operands(&[value]).result(ty)),
    }
}
