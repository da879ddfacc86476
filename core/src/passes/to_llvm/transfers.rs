//! Transfers. A row that is contiguous and sure to be inside its buffer is one load or store. Any other goes lane by
//! lane and without a branch: a lane that must not touch the buffer gets the address of a spare cell on the stack.

use super::allocation::entry_block;
use super::descriptor::{Descriptor, lowered_index, plus, stored_type, times};
use super::memrefs::{LOWER_LOAD, LOWER_STORE};
use super::{lowered, require_lanewise, rows};
use crate::dialects::llvm::{self, build};
use crate::dialects::vector::{self, Axis, Transfer, mask_axes};
use crate::interpret::IntPredicate;
use crate::ir::Mixed::{self, Dynamic, Static};
use crate::ir::{InsertionPoint, List, Op, Type, Value};
use crate::rewrite::conversion::replace_converted;
use crate::rewrite::{Match, Pattern, Rewriter};

pub(super) static LOWER_TRANSFER: Pattern = Pattern::new(
    "LowerTransferToLlvm",
    "Turns a transfer into one load or store for each row, or else for each lane.",
    lower_transfer,
);

fn lower_transfer(rw: &mut Rewriter, op: Op) -> Match {
    let transfer = Transfer::of(rw, op);
    let ty = rw.ty(transfer.vector);
    require_lanewise(rw, op, ty)?;
    if vector::moves_one_element(rw, &transfer) {
        return if transfer.is_read { &LOWER_LOAD } else { &LOWER_STORE }.rewrite(rw, op);
    }
    let cells = Cells::new(rw, op, &transfer);
    let is_whole = has_whole_rows(rw, &transfer);
    let number = cells.number;
    let lanes: Vec<_> = rows::indices(&transfer.shape()).collect();
    let width = transfer.axes.last().map_or(1, |axis| axis.size as usize);
    let given = if transfer.is_read { transfer.padding.filter(|_| !is_whole) } else { Some(transfer.vector) };
    let given = given.map(|value| lowered(rw, value));
    let mut results = List::new();
    match (given.filter(|_| !transfer.is_read), is_whole) {
        (None, true) => results.push(rows::from_rows(rw, ty, |rw, row, _, ty| {
            let (address, _) = cells.address(rw, &lanes[row * width]);
            build::load(rw, address, ty)
        })),
        (None, false) => {
            let paddings = given.map(|padding| rows::split(rw, padding)).unwrap_or_default();
            results.push(rows::from_lanes(rw, ty, |rw, lane| {
                let (address, guard) = cells.address(rw, &lanes[lane as usize]);
                let loaded = build::load(rw, address, number);
                let Some(guard) = guard else { return loaded };
                let padding = match paddings[..] {
                    [one] if rw.ty(one) == number => one,
                    _ => build::lane(rw, paddings[lane as usize / width], Static(lane % width as i64)),
                };
                build::select(rw, guard, loaded, padding)
            }));
        }
        (Some(source), true) => {
            for (row, value) in rows::split(rw, source).into_iter().enumerate() {
                let (address, _) = cells.address(rw, &lanes[row * width]);
                build::store(rw, value, address);
            }
        }
        (Some(source), false) => rows::for_each_lane(rw, source, |rw, lane, value| {
            let (address, _) = cells.address(rw, &lanes[lane as usize]);
            build::store(rw, value, address);
        }),
    }
    let template = match cells.spare {
        _ if is_whole => "Each row of {} is contiguous and inside {}, so it moves in one access.",
        None => "The lanes of {} do not lie side by side in {}, so each moves by itself.",
        Some(_) => {
            "A lane of {} may be masked or outside {}. So each moves by itself, and such a lane is sent to a spare cell."
        }
    };
    rw.explain(template, &[transfer.vector.into(), transfer.buffer.into()]);
    replace_converted(rw, op, &results);
    Ok(())
}

fn may_leave(axis: &Axis) -> bool {
    axis.along.is_some() && !axis.is_in_bounds
}

fn has_whole_rows(rw: &Rewriter, transfer: &Transfer) -> bool {
    let buffer = rw.ty(transfer.buffer);
    let is_contiguous =
        transfer.axes.last().and_then(|axis| axis.along).is_some_and(|dim| rw.layout(buffer).strides[dim] == 1);
    let is_packed = llvm::is_packed(rw, rw.element(buffer));
    is_contiguous && !is_packed && transfer.mask.is_none() && !transfer.axes.iter().any(may_leave)
}

/// What the addresses of a transfer's lanes have in common.
struct Cells {
    first: Value,
    number: Type,
    /// For each axis: its stride, and whether each step along it is inside the buffer, if that is not sure.
    axes: Vec<(Mixed, Vec<Value>)>,
    mask: Option<Mask>,
    spare: Option<Value>,
}

/// Its rows, and its axes with their sizes.
type Mask = (Vec<Value>, List<(usize, i64)>);

impl Cells {
    fn new(rw: &mut Rewriter, op: Op, transfer: &Transfer) -> Cells {
        let descriptor = Descriptor::of(rw, transfer.buffer);
        let number = stored_type(rw, rw.ty(transfer.buffer));
        let start = lowered_index(rw, &transfer.start.iter().copied().map(Dynamic).collect::<List<_>>());
        let first = descriptor.address(rw, &start);
        let mut axis = |axis: &Axis| {
            let Some(dim) = axis.along else { return (Static(0), Vec::new()) };
            let size = may_leave(axis).then(|| descriptor.size(rw, dim)).map(|size| build::value_of(rw, size));
            let stride = descriptor.stride(rw, dim);
            let is_inside = |(step, size)| {
                let index = plus(rw, start[dim], Static(step));
                let index = build::value_of(rw, index);
                // Read as unsigned, a negative index is huge, so one comparison checks both ends.
                build::compare(rw, IntPredicate::Ult, index, size)
            };
            (stride, (0..axis.size).filter_map(|step| Some((step, size?))).map(is_inside).collect())
        };
        let axes = transfer.axes.iter().map(&mut axis).collect();
        let mask = transfer.mask.map(|mask| {
            let mask = lowered(rw, mask);
            let axes = mask_axes(&transfer.axes);
            (rows::split(rw, mask), axes.into_iter().map(|axis| (axis, transfer.axes[axis].size)).collect())
        });
        let spare = (mask.is_some() || transfer.axes.iter().any(may_leave)).then(|| {
            let start = entry_block(rw, op).and_then(|entry| rw.first_op(entry));
            rw.at(start.map_or(rw.insertion_point(), InsertionPoint::Before), |rw| {
                let room = build::alloca(rw, number, Static(1), None);
                build::in_space(rw, room, rw.ty(first))
            })
        });
        Cells { first, number, axes, mask, spare }
    }

    /// Where a lane is read or written; and whether that is in the buffer, if it may not be.
    fn address(&self, rw: &mut Rewriter, lane: &[i64]) -> (Value, Option<Value>) {
        let mut distance = Static(0);
        let mut conditions = List::new();
        for ((stride, are_inside), &step) in self.axes.iter().zip(lane) {
            let further = times(rw, Static(step), *stride);
            distance = plus(rw, distance, further);
            conditions.extend(are_inside.get(step as usize).copied());
        }
        if let Some((mask, axes)) = &self.mask {
            let place = axes.iter().fold(0, |place, &(axis, size)| place * size + lane[axis]);
            let width = rows::width(rw, rw.ty(mask[0]));
            conditions.push(build::lane(rw, mask[(place / width) as usize], Static(place % width)));
        }
        let address = build::advanced(rw, self.first, self.number, distance);
        let guard = conditions.into_iter().reduce(|a, b| build::apply(rw, &llvm::AND, &[a, b]));
        (guard.zip(self.spare).map_or(address, |(guard, spare)| build::select(rw, guard, address, spare)), guard)
    }
}
