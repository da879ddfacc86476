//! The shape of affine loop nests.

use super::index::{Atom, Index};
use crate::dialects::affine;
use crate::ir::{Ir, List, Op, Value};
use crate::limits;

impl Ir {
    /// In the order of the text.
    pub fn affine_loops(&self) -> Vec<Op> {
        self.all_ops().into_iter().filter(|&op| self.is(op, &affine::FOR)).collect()
    }

    pub fn outermost_affine_loops(&self) -> Vec<Op> {
        let outside = self.walk_entering(self.module(), |op| !self.is(op, &affine::FOR));
        outside.into_iter().filter(|&op| self.is(op, &affine::FOR)).collect()
    }

    /// Whether the value is defined in one of the op's regions, however deep.
    pub fn is_defined_in(&self, value: Value, op: Op) -> bool {
        let holder = self.defining_block(value).and_then(|block| self.block_owner(block));
        holder.is_some_and(|holder| holder == op || self.ancestors(holder).any(|ancestor| ancestor == op))
    }
}

/// The perfect nest that starts at this loop, outermost first: each loop is all that the one before holds, and none
/// carries a value. Its iterations can be reordered without moving anything but whole iterations.
pub(crate) fn band(ir: &Ir, outermost: Op) -> List<Op> {
    let only_child = |&op: &Op| {
        let body = ir.body(op)?;
        ir.first_op(body).filter(|&child| ir.next_op(child) == ir.last_op(body))
    };
    let loops = std::iter::successors(Some(outermost), only_child);
    loops.take_while(|&op| ir.is(op, &affine::FOR) && ir.results(op).is_empty()).take(limits::BAND_DEPTH).collect()
}

/// The outermost loop whose band has this one in it.
pub(crate) fn band_start(ir: &Ir, op: Op) -> Op {
    ir.ancestors(op).take_while(|&outer| band(ir, outer).contains(&op)).last().unwrap_or(op)
}

pub(crate) fn is_innermost(ir: &Ir, op: Op) -> bool {
    let inside = ir.walk_entering(op, |inner| inner == op || !ir.is(inner, &affine::FOR));
    !inside[1..].iter().any(|&inner| ir.is(inner, &affine::FOR))
}

/// Whether a bound of the loop has the other loop's induction variable in it.
pub(crate) fn is_bounded_by(ir: &Ir, op: Op, other: Op) -> bool {
    ir.operands(op).contains(&affine::induction_variable(ir, other))
}

pub(crate) fn induction_index(ir: &Ir, op: Op) -> Index {
    Atom::Value(affine::induction_variable(ir, op)).into()
}

/// The induction variable's first value, unless that is the largest of several or not affine.
pub(crate) fn start(ir: &Ir, op: Op) -> Option<Index> {
    let mut lower = Index::of_map(ir, &affine::bounds(ir, op)[0]);
    lower.pop().filter(|_| lower.is_empty())?
}

/// How many iterations the loop runs, if that is the same every time.
pub(crate) fn trip_count(ir: &Ir, op: Op) -> Option<i64> {
    let start = start(ir, op)?;
    let ends = Index::of_map(ir, &affine::bounds(ir, op)[1]);
    let lengths: Option<List<_>> = ends.into_iter().map(|end| end?.plus(&start, -1)?.as_constant()).collect();
    let length = lengths?.into_iter().min()?.max(0);
    Some(length.unsigned_abs().div_ceil(affine::step(ir, op).unsigned_abs()) as i64)
}

/// The number of the group that an iteration falls in, if the loop's iterations are taken in groups of this size.
pub(crate) fn group_of_iteration(ir: &Ir, op: Op, size: i64) -> Option<Index> {
    induction_index(ir, op).plus(&start(ir, op)?, -1)?.floor_div(affine::step(ir, op).checked_mul(size)?)
}
