//! An op that reads or writes a block of a tensor or a buffer: a transfer, or one of the slice ops.

use crate::analysis::index::{Atom, Index};
use crate::analysis::windows::are_apart;
use crate::dialects::vector::Transfer;
use crate::dialects::{tensor, vector};
use crate::ir::*;

#[derive(Clone)]
pub(super) struct Subset {
    pub op: Op,
    pub is_write: bool,
    window: Window,
    /// The type of the block as a value, and how a transfer lays that out.
    form: (Type, Option<Attr>),
}

impl Subset {
    /// `None` if it is another op, or may leave some of its block out.
    pub fn of(ir: &Ir, op: Op) -> Option<Subset> {
        let is_write = ir.is(op, &vector::TRANSFER_WRITE) || ir.is(op, &tensor::INSERT_SLICE);
        let window = match ir.interfaces(op).block_access {
            Some(block) => {
                let transfer = Transfer::of(ir, op);
                (transfer.mask.is_none() && transfer.axes.iter().all(|axis| axis.is_in_bounds)).then_some(())?;
                let (offsets, sizes) =
                    block(ir, op).into_iter().map(|(first, size)| (Mixed::Dynamic(first), Mixed::Static(size))).unzip();
                Window::dense(offsets, sizes)
            }
            None => (is_write || ir.is(op, &tensor::EXTRACT_SLICE))
                .then(|| Window::of(ir, op))
                .filter(|window| window.is_dense(ir))?,
        };
        let part = if is_write { ir.operand(op, 0) } else { ir.result(op) };
        Some(Subset { op, is_write, window, form: (ir.ty(part), ir.attr(op, "permutation_map")) })
    }

    pub fn whole(&self, ir: &Ir) -> Value {
        ir.operand(self.op, usize::from(self.is_write))
    }

    /// Its operands but for the whole and what is written.
    pub fn position<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        &ir.operands(self.op)[1 + usize::from(self.is_write)..]
    }

    pub fn is_same(&self, ir: &Ir, other: &Subset) -> bool {
        let are_equal = |a: &[Mixed], b: &[Mixed]| {
            a.iter()
                .zip(b)
                .all(|(&a, &b)| a == b || Index::of_mixed(ir, a).is_some_and(|a| Some(a) == Index::of_mixed(ir, b)))
        };
        self.form == other.form
            && are_equal(&self.window.offsets, &other.window.offsets)
            && are_equal(&self.window.sizes, &other.window.sizes)
    }

    pub fn is_apart(&self, ir: &Ir, other: &Subset) -> bool {
        are_apart(ir, &self.window, &other.window)
    }

    /// Whether the bounds of the loops around it show that.
    pub fn stays_inside(&self, ir: &Ir) -> bool {
        let shape = ir.shape(ir.ty(self.whole(ir))).unwrap_or_default();
        (0..shape.len()).all(|dim| {
            let range = Index::of_mixed(ir, self.window.offsets[dim]).and_then(|offset| range_of(ir, &offset));
            let size = self.window.sizes[dim].number();
            range.is_some_and(|(least, most)| {
                least >= 0 && size != DYNAMIC && most + i128::from(size) <= shape[dim].into()
            })
        })
    }
}

fn range_of(ir: &Ir, index: &Index) -> Option<(i128, i128)> {
    index.terms.iter().try_fold(
        (index.constant.into(), index.constant.into()),
        |(least, most): (i128, i128), (atom, factor)| {
            let Atom::Value(iv) = atom else { return None };
            let bounds = ir.loop_bounds(*iv)?;
            let number =
                |bound| Index::of_map(ir, bound).into_iter().next()??.as_constant().filter(|&number| number >= 0);
            let (lower, upper) = (number(&bounds.lower)?, number(&bounds.upper)?);
            let step = Some(bounds.step.folded(ir).number()).filter(|&step| step > 0)?;
            let last = lower + (upper - lower - 1).max(0) / step * step;
            let [a, b] = [lower, last].map(|end| i128::from(end) * i128::from(*factor));
            Some((least + a.min(b), most + a.max(b)))
        },
    )
}
