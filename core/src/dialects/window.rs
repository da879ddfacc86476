//! The offsets, sizes and strides by which views and slices name a part of their source. An op keeps them in its
//! last three slots of operands.

use super::shaped;
use crate::dialects::mixed;
use crate::interpret::{Machine, Trap};
use crate::ir::signature::{AttrSpec, INTEGERS, required};
use crate::ir::{Context, DYNAMIC, Ir, List, Mixed, NewOp, Op, OpDef, Type, Value, Window};
use crate::rewrite::Rewriter;

pub(super) const LISTS: [&str; 3] = ["static_offsets", "static_sizes", "static_strides"];
pub(super) const ATTRS: &[AttrSpec] =
    &[required(LISTS[0], INTEGERS), required(LISTS[1], INTEGERS), required(LISTS[2], INTEGERS)];

fn first_slot(ir: &Ir, op: Op) -> usize {
    ir.info(op).operands.len() - LISTS.len()
}

impl Window {
    pub fn of(ir: &Ir, op: Op) -> Window {
        let [offsets, sizes, strides] =
            [0, 1, 2].map(|list| mixed::list_of(ir, op, LISTS[list], first_slot(ir, op) + list));
        Window { offsets, sizes, strides }
    }

    /// One without gaps.
    pub fn dense(offsets: List<Mixed>, sizes: List<Mixed>) -> Window {
        Window { strides: List::from_elem(Mixed::Static(1), sizes.len()), offsets, sizes }
    }

    /// All of a tensor or a memref.
    pub fn of_all(rw: &mut Rewriter, whole: Value) -> Window {
        let sizes = shaped::typed_sizes(rw, whole);
        Window::dense(List::from_elem(Mixed::Static(0), sizes.len()), sizes)
    }

    pub fn is_dense(&self, ir: &Ir) -> bool {
        self.strides.iter().all(|stride| stride.folded(ir) == Mixed::Static(1))
    }

    /// With the results of constants written as numbers.
    pub fn folded(&self, ir: &Ir) -> Window {
        let [offsets, sizes, strides] = self.lists().map(|list| list.iter().map(|entry| entry.folded(ir)).collect());
        Window { offsets, sizes, strides }
    }

    pub fn lists(&self) -> [&[Mixed]; 3] {
        [&self.offsets, &self.sizes, &self.strides]
    }

    /// `leading` are the op's operands before the window.
    pub fn describe(&self, cx: &Context, def: &'static OpDef, leading: &[Value]) -> NewOp {
        let new = leading.iter().fold(NewOp::new(def), |new, &operand| new.segment(&[operand]));
        let add = |new: NewOp, (name, list)| {
            new.segment(&mixed::values(list)).attr(name, cx.integers_attr(&mixed::numbers(list)))
        };
        LISTS.into_iter().zip(self.lists()).fold(new, add)
    }

    /// Whether it is sure to take each element of this shape, in order.
    pub fn is_whole(&self, shape: &[i64]) -> bool {
        let is_all = |list: &[Mixed], number| list.iter().all(|&entry| entry == Mixed::Static(number));
        is_all(&self.offsets, 0)
            && is_all(&self.strides, 1)
            && !shape.contains(&DYNAMIC)
            && mixed::numbers(&self.sizes)[..] == *shape
    }

    /// Whether two of its subscripts may mean one element.
    pub fn may_repeat(&self, ir: &Ir) -> bool {
        let repeats = |(stride, size): (&Mixed, &Mixed)| {
            matches!(stride.folded(ir).number(), 0 | DYNAMIC) && *size != Mixed::Static(1)
        };
        self.strides.iter().zip(&self.sizes).any(repeats)
    }

    /// What can be seen to be wrong at compile time.
    pub fn check_within(&self, shape: &[i64]) -> Result<(), String> {
        for (dim, &extent) in shape.iter().enumerate() {
            let [offset, size, stride] = self.lists().map(|list| list[dim].number());
            if [offset, size].iter().any(|&number| number < 0 && number != DYNAMIC) {
                return Err(format!("has a negative offset or size in dimension {dim}"));
            }
            if extent != DYNAMIC && offset != DYNAMIC {
                let is_known = size > 0 && stride != DYNAMIC;
                check_range(dim, extent, offset, if is_known { size } else { 1 }, stride)?;
            }
        }
        Ok(())
    }
}

/// Checks an op's window on a value of this type.
pub(super) fn verify(ir: &Ir, op: Op, whole: Type) -> Result<Window, String> {
    for (list, name) in LISTS.into_iter().enumerate() {
        mixed::verify_list(ir, op, name, first_slot(ir, op) + list)?;
        if ir.integers(op, name).len() != ir.rank(whole) {
            return Err(format!(
                "needs an offset, a size and a stride for each dimension of `{}`",
                ir.format_type(whole)
            ));
        }
    }
    let window = Window::of(ir, op);
    window.check_within(ir.shape(whole).unwrap_or_default()).map(|()| window)
}

/// The offsets, sizes and strides of a running op, which must stay within this shape. `noun` is what a trap calls it.
pub(super) fn evaluate(machine: &Machine, op: Op, shape: &[i64], noun: &str) -> Result<[Vec<i64>; 3], Trap> {
    let window = Window::of(machine.ir, op);
    let offsets = mixed::evaluate(machine, &window.offsets)?;
    let sizes = mixed::evaluate(machine, &window.sizes)?;
    let strides = mixed::evaluate(machine, &window.strides)?;
    for (dim, &size) in sizes.iter().enumerate() {
        match size {
            ..0 => return Err(format!("this {noun} has the negative size {size} in dimension {dim}")),
            0 => {}
            1.. => check_range(dim, shape[dim], offsets[dim], size, strides[dim])
                .map_err(|why| format!("this {noun} {why}"))?,
        }
    }
    Ok([offsets, sizes, strides])
}

fn check_range(dim: usize, extent: i64, offset: i64, size: i64, stride: i64) -> Result<(), String> {
    let last = i128::from(offset) + i128::from(size - 1) * i128::from(stride);
    match [offset.into(), last].into_iter().find(|index| !(0..extent.into()).contains(index)) {
        Some(index) => Err(format!(
            "leaves its source: it reaches index {index} of dimension {dim}, which is out of bounds for size {extent}"
        )),
        None => Ok(()),
    }
}
