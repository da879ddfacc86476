//! The ops of the vector dialect that touch no memory.

use super::super::code::Operand;
use super::super::linear::Linear;
use super::Emitter;
use super::traps::index_holes;
use super::values::{Lanes, Repr};
use crate::dialects::vector::{self, Reduction};
use crate::interpret::next_index;
use crate::ir::{LaneSource, List, Op, Scalar, Type, Value, format_shape};

/// The index of each lane, in row-major order.
pub(super) fn lane_indices(shape: &[i64]) -> impl Iterator<Item = List<i64>> {
    std::iter::successors(Some(List::from_elem(0, shape.len())), |index| {
        let mut next = index.clone();
        next_index(&mut next, shape).then_some(next)
    })
}

pub(super) fn dot(index: &[i64], strides: &[i64]) -> usize {
    index.iter().zip(strides).map(|(i, stride)| i * stride).sum::<i64>() as usize
}

impl<'a> Emitter<'a> {
    /// A scalar has the shape of a vector of rank 0.
    pub(super) fn shape(&self, ty: Type) -> &'a [i64] {
        self.ir.shape(ty).unwrap_or_default()
    }

    pub(super) fn rearrange(&mut self, op: Op, sources: &[LaneSource]) {
        let ir = self.ir;
        let operands: Vec<_> = ir.operands(op).iter().map(|&operand| self.lanes(operand)).collect();
        let undefined = self.undefined(self.number(ir.result_type(op)));
        let pick = |source: &LaneSource| source.map_or(undefined, |(operand, lane)| operands[operand].lanes[lane]);
        let is_doubtful = operands.iter().any(|it| it.is_doubtful) || sources.contains(&None) && self.checks_all();
        let results = ir.results(op);
        for (&result, sources) in results.iter().zip(sources.chunks(sources.len() / results.len())) {
            self.define(result, Repr::lanes(sources.iter().map(pick).collect::<Vec<_>>(), is_doubtful));
        }
    }

    pub(super) fn extract_or_insert(&mut self, op: Op) -> Repr {
        let ir = self.ir;
        let is_insert = self.ir.is(op, &vector::INSERT);
        let whole = ir.operand(op, usize::from(is_insert));
        let position = self.mixed(&vector::position(ir, op));
        let holes = index_holes(position.len());
        let shape = format_shape(self.shape(ir.ty(whole)));
        let complaint = format!("the position {holes} is out of bounds for a vector of shape {shape}");
        self.at_position(whole, is_insert.then(|| ir.operand(op, 0)), &position, &complaint)
    }

    /// What lies at a position; or, given a part, the whole with that there. Locals cannot be indexed, so a position that
    /// is not a constant is compared with each that it could be.
    pub(super) fn at_position(
        &mut self,
        whole: Value,
        part: Option<Value>,
        position: &[Linear],
        complaint: &str,
    ) -> Repr {
        let is_insert = part.is_some();
        let ty = self.ir.ty(whole);
        let shape = self.shape(ty);
        let mut row = Linear::default();
        let mut poisons = List::new();
        let mut strays = List::new();
        for (index, &size) in position.iter().zip(shape) {
            let stray = self.outside(index, &size.into());
            poisons.push(wasm!(self, (i32_and stray (i32_eqz {self.differs(index, &(-1).into())}))));
            strays.push(stray);
            row = index.plus(&row, size);
        }
        let is_poison = self.any(poisons);
        let has_failed = wasm!(self, (i32_and {self.any(strays)} (i32_eqz is_poison)));
        self.trap_if(has_failed, complaint, &[position]);

        let (Lanes { lanes: whole, is_doubtful }, part) = (self.lanes(whole), self.lanes(part.unwrap_or(whole)));
        let length = shape[position.len()..].iter().product::<i64>() as usize;
        let mut lanes = if is_insert { whole.to_vec() } else { whole[..length].to_vec() };
        for (candidate, old) in whole.chunks(length).enumerate() {
            let is_other = self.differs(&row, &(candidate as i64).into());
            let (kept, new) =
                if is_insert { (&mut lanes[candidate * length..], &part.lanes[..]) } else { (&mut lanes[..], old) };
            kept.iter_mut().zip(new).for_each(|(kept, &new)| *kept = self.select(*kept, new, is_other));
        }
        let undefined = self.undefined(self.number(ty));
        lanes.iter_mut().for_each(|lane| *lane = self.select(undefined, *lane, is_poison));
        Repr::lanes(lanes, is_doubtful || part.is_doubtful || is_poison != Operand::FALSE && self.checks_all())
    }

    pub(super) fn box_mask(&mut self, op: Op) -> Repr {
        let ir = self.ir;
        let fixed = ir
            .attr(op, "mask_dim_sizes")
            .filter(|_| ir.is(op, &vector::CONSTANT_MASK))
            .and_then(|it| ir.as_integers(it));
        let sizes = fixed
            .map_or_else(|| self.indices(ir.operands(op)), |sizes| sizes.iter().map(|&size| size.into()).collect());
        let mut is_inside = |index: List<i64>| {
            let index = index.into_iter().chain([0]);
            let flags: List<_> = sizes.iter().zip(index).map(|(size, i)| self.less(&i.into(), size)).collect();
            flags.into_iter().reduce(|all, flag| wasm!(self, (i32_and all flag))).unwrap_or(Operand::TRUE)
        };
        Repr::lanes(
            lane_indices(ir.shape(ir.result_type(op)).unwrap_or_default()).map(&mut is_inside).collect::<Vec<_>>(),
            false,
        )
    }

    /// From first lane to last, as any other order could round differently.
    pub(super) fn reduction(&mut self, reduction: &Reduction) -> Option<Repr> {
        let number = self.number(self.ir.ty(reduction.vector));
        let operands: List<_> =
            reduction.start.into_iter().chain([reduction.vector]).map(|it| self.lanes(it)).collect();
        let zero = reduction.starts_at_zero().then(|| number.constant(Scalar::Float(0.0)));
        let terms = zero.into_iter().chain(operands.iter().flat_map(|operand| operand.lanes.iter().copied()));
        let result = terms.reduce(|so_far, term| self.on_lanes(reduction.combiner, number, number, &[so_far, term]))?;
        let suspects: Vec<_> =
            operands.iter().filter(|it| it.is_doubtful).flat_map(|it| it.lanes.iter().copied()).collect();
        Some(Repr::lanes([self.unless_undefined(result, number, &suspects)], !suspects.is_empty()))
    }
}
