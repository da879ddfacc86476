//! Which cell of a buffer each lane of a transfer stands for. The interpreter, the passes and the views all ask here.

use super::{TRANSFER_READ, access, shape};
use crate::interpret::{Array, Machine, Trap, for_each_index};
use crate::ir::{Context, Ir, Layout, List, Op, Scalar, Type, Value, element_count, format_shape};
use crate::sort::SharedSort;

/// Any op that moves a vector between a buffer and a value.
pub(crate) struct Transfer {
    pub buffer: Value,
    /// The cell of the first lane.
    pub start: List<Value>,
    /// What is read or written.
    pub vector: Value,
    pub is_read: bool,
    /// A plain load or store of a contiguous buffer may run on from the end of one row into the next.
    pub runs_on: bool,
    /// What a lane that is not accessed reads: one number for all, or a vector. A plain load has none.
    pub padding: Option<Value>,
    pub mask: Option<Value>,
    /// One for each dimension of the vector.
    pub axes: List<Axis>,
}

/// One dimension of a transfer's vector.
#[derive(Clone, Copy)]
pub(crate) struct Axis {
    pub size: i64,
    /// The dimension of the buffer that it runs along. With none, it repeats one cell: a broadcast.
    pub along: Option<usize>,
    /// The promise that it does not leave the buffer.
    pub is_in_bounds: bool,
}

/// What becomes of one lane. Unless it is accessed, it reads the padding and is not written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Lane {
    Accessed(List<i64>),
    OutOfBounds,
    Masked,
}

impl Lane {
    pub fn cell(&self) -> Option<&[i64]> {
        if let Lane::Accessed(cell) = self { Some(cell) } else { None }
    }
}

impl Transfer {
    /// Of a plain load or store, with no mask.
    pub fn of_rows(ir: &Ir, buffer: Value, start: &[Value], vector: Value, is_read: bool) -> Transfer {
        let sizes = shape(ir, ir.ty(vector));
        let dims = ir.rank(ir.ty(buffer)).saturating_sub(sizes.len())..;
        let axes =
            sizes.iter().zip(dims).map(|(&size, dim)| Axis { size, along: Some(dim), is_in_bounds: true }).collect();
        let runs_on = ir.has_identity_layout(ir.ty(buffer));
        Transfer { buffer, start: start.into(), vector, is_read, runs_on, padding: None, mask: None, axes }
    }

    pub fn of(ir: &Ir, op: Op) -> Transfer {
        if ir.interfaces(op).block_access.is_none() {
            return access::as_transfer(ir, op);
        }
        let is_read = ir.is(op, &TRANSFER_READ);
        let (buffer_slot, vector) = if is_read { (0, ir.result(op)) } else { (1, ir.operand(op, 0)) };
        let map = ir.required(op, "permutation_map", Context::as_map);
        let flags = ir.required(op, "in_bounds", Context::as_array);
        let axes = shape(ir, ir.ty(vector)).iter().zip(&map.results).zip(flags).map(|((&size, result), &flag)| Axis {
            size,
            along: result.as_dim(),
            is_in_bounds: ir.as_integer(flag) != Some(0),
        });
        Transfer {
            buffer: ir.operand(op, buffer_slot),
            start: ir.segment(op, buffer_slot + 1).into(),
            vector,
            is_read,
            runs_on: false,
            padding: is_read.then(|| ir.segment(op, 2)[0]),
            mask: ir.segment(op, 3).first().copied(),
            axes: axes.collect(),
        }
    }

    pub fn shape(&self) -> List<i64> {
        self.axes.iter().map(|axis| axis.size).collect()
    }

    /// The start, plus the lane's index along each axis.
    pub fn cell(&self, start: &[i64], lane: &[i64]) -> List<i64> {
        let mut cell = List::from_slice(start);
        for (dim, &steps) in self.axes.iter().zip(lane).filter_map(|(axis, steps)| Some((axis.along?, steps))) {
            cell[dim] = cell[dim].saturating_add(steps);
        }
        cell
    }

    /// All lanes in row-major order, for the values that the transfer's operands have now.
    pub fn lanes(&self, machine: &mut Machine) -> Result<Vec<Lane>, Trap> {
        self.lanes_from(machine, &machine.ints(&self.start)?)
    }

    /// Reads or writes the vector, from this cell on.
    pub fn run_from(&self, machine: &mut Machine, start: &[i64]) -> Result<(), Trap> {
        let view = machine.view(self.buffer)?;
        match (view.element_shape.is_some(), self.is_read) {
            (true, true) => return machine.load(&view, start).map(|element| machine.set(self.vector, element)),
            (true, false) => return machine.store(&view, start, &machine.get(self.vector).clone()),
            _ => {}
        }
        let lanes = self.lanes_from(machine, start)?;
        let cells: Vec<_> = lanes.iter().map(Lane::cell).collect();
        if !self.is_read {
            let vector = machine.array(self.vector)?;
            return machine.store_lanes(&view, &cells, &vector.elements);
        }
        let padding = self.padding.map(|padding| machine.get(padding).clone()).unwrap_or_default();
        let elements = machine.load_lanes(&view, &cells, padding.elements())?;
        machine.set(self.vector, Array { shape: self.shape().into_vec(), elements }.into());
        Ok(())
    }

    /// As [`Transfer::run_from`]. `result` is the vector that is read, or the tensor that is written.
    pub(super) fn run_on_tensor(&self, machine: &mut Machine, start: &[i64], result: Value) -> Result<(), Trap> {
        let lanes = self.lanes_from(machine, start)?;
        let made = if let Some(padding) = self.padding {
            let tensor = machine.array(self.buffer)?;
            let read = |lane: &Lane| {
                lane.cell()
                    .map_or(Ok(machine.scalar(padding)), |cell| Ok(tensor.elements[tensor.checked_position(cell)?]))
            };
            Array { shape: self.shape().into_vec(), elements: lanes.iter().map(read).collect::<Result<_, Trap>>()? }
        } else {
            let vector = machine.array(self.vector)?;
            let mut tensor = machine.take_tensor(self.buffer)?;
            for (cell, &element) in
                lanes.iter().zip(&vector.elements).filter_map(|(lane, element)| Some((lane.cell()?, element)))
            {
                let position = tensor.checked_position(cell)?;
                tensor.elements[position] = element;
            }
            tensor
        };
        machine.set(result, made.into());
        Ok(())
    }

    fn lanes_from(&self, machine: &mut Machine, start: &[i64]) -> Result<Vec<Lane>, Trap> {
        let sizes = machine.sizes(self.buffer)?;
        let mask = self.mask.map(|mask| machine.array(mask)).transpose()?;
        let mask_axes = mask_axes(&self.axes);
        let mut lanes = Vec::with_capacity(machine.reserve(&self.shape())?);
        for_each_index(&self.shape(), |lane| {
            let flag =
                mask.as_ref().map(|mask| mask.get(&mask_axes.iter().map(|&axis| lane[axis]).collect::<List<_>>()));
            lanes.push(match flag {
                Some(Scalar::Int(0)) => Lane::Masked,
                Some(Scalar::Undefined) => return Err("this depends on an uninitialized lane of its mask".to_owned()),
                _ => self.place(self.cell(start, lane), &sizes)?,
            });
            Ok(())
        })?;
        Ok(lanes)
    }

    fn place(&self, cell: List<i64>, buffer_shape: &[i64]) -> Result<Lane, Trap> {
        if self.runs_on {
            let strides = Layout::row_major(buffer_shape).strides;
            let position =
                cell.iter().zip(&strides).fold(0_i64, |sum, (i, stride)| sum.wrapping_add(i.wrapping_mul(*stride)));
            let is_inside = (0..element_count(buffer_shape).unwrap_or(0)).contains(&position);
            let wrapped = || strides.iter().zip(buffer_shape).map(|(stride, size)| position / stride % size).collect();
            return Ok(Lane::Accessed(if is_inside { wrapped() } else { cell }));
        }
        let leaves = |axis: &&Axis| axis.along.is_some_and(|dim| !(0..buffer_shape[dim]).contains(&cell[dim]));
        match self.axes.iter().filter(leaves).map(|axis| axis.is_in_bounds).min() {
            None => Ok(Lane::Accessed(cell)),
            Some(false) => Ok(Lane::OutOfBounds),
            Some(true) => Err(format!(
                "`in_bounds` is promised, but the index {cell:?} is out of bounds for a memref of shape {}",
                format_shape(buffer_shape)
            )),
        }
    }
}

/// For each dimension of a mask, its axis. A mask follows the buffer's order of dimensions, and leaves out broadcasts.
pub(crate) fn mask_axes(axes: &[Axis]) -> List<usize> {
    let mut order: List<_> = (0..axes.len()).filter(|&axis| axes[axis].along.is_some()).collect();
    order.shared_sort_by_key(|&axis| axes[axis].along);
    order
}

/// A transfer of a single cell has a mask of one lane.
pub(crate) fn mask_type(cx: &Context, axes: &[Axis]) -> Type {
    let shape: List<_> = mask_axes(axes).into_iter().map(|axis| axes[axis].size).collect();
    cx.vector_type(if shape.is_empty() { &[1] } else { &shape }, cx.integer_type(1))
}
