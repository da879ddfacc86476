//! The ops that look at a buffer anew. They only change what is known of a memref, and check that it is true.

use super::super::code::Operand;
use super::super::linear::Linear;
use super::Emitter;
use super::traps::{index_holes, shape_holes};
use super::values::{MemRef, Repr};
use crate::dialects::memref::kept_dims;
use crate::ir::{DYNAMIC, List, Op, Window};

impl Emitter<'_> {
    pub(super) fn dim(&mut self, op: Op) -> Repr {
        let memref = self.memref(self.ir.operand(op, 0));
        let dim = self.index(self.ir.operand(op, 1));
        let rank = self.rank(self.ir.operand(op, 0));
        let is_missing = self.outside(&dim, &rank);
        self.trap_if(is_missing, "dimension {} is out of bounds for a memref of rank {}", &[&[dim.clone(), rank]]);
        if let Some(size) = dim.as_constant().and_then(|dim| memref.sizes.get(usize::try_from(dim).ok()?)) {
            return Repr::Index(size.clone());
        }
        let size = (0..).zip(&memref.sizes).fold(0_i64.into(), |other: Operand, (candidate, size)| {
            wasm!(self, (select other {self.value(size)} {self.differs(&dim, &Linear::from(candidate as i64))}))
        });
        Repr::Index(self.linear(size))
    }

    pub(super) fn cast(&mut self, op: Op) -> Repr {
        let ir = self.ir;
        let ty = self.ir.result_type(op);
        if ir.is_unranked_memref(ty) {
            return self.hide_rank(ir.operand(op, 0));
        }
        let source = self.with_rank_of(ir.operand(op, 0), ty);
        let layout = ir.layout(ty);
        let claim = |actual: &Linear, claimed: i64| if claimed == DYNAMIC { actual.clone() } else { claimed.into() };
        let result = MemRef {
            offset: claim(&source.offset, layout.offset),
            sizes: source.sizes.iter().zip(self.shape(ty)).map(|(size, &claimed)| claim(size, claimed)).collect(),
            strides: source
                .strides
                .iter()
                .zip(layout.strides)
                .map(|(stride, claimed)| claim(stride, claimed))
                .collect(),
            ..MemRef::clone(&source)
        };
        let mut wrong_sizes = List::new();
        let mut zeros = List::new();
        let mut wrong_layouts = vec![self.differs(&source.offset, &result.offset)];
        for (dim, size) in source.sizes.iter().enumerate() {
            wrong_sizes.push(self.differs(size, &result.sizes[dim]));
            zeros.push(self.less(size, &1.into()));
            // Nothing steps along a dimension of size 1, so its stride does not matter.
            let is_stride_wrong = self.differs(&source.strides[dim], &result.strides[dim]);
            wrong_layouts.push(wasm!(self, (i32_and is_stride_wrong {self.differs(size, &1.into())})));
        }
        let rank = source.sizes.len();
        let ty = ir.format_type(ty);
        let has_wrong_size = self.any(wrong_sizes);
        self.trap_if(has_wrong_size, &wrong_shape(rank, &ty), &[&source.sizes]);
        let has_wrong_layout = wasm!(self, (i32_and {self.any(wrong_layouts)} (i32_eqz {self.any(zeros)})));
        let message = format!("a buffer with strides {} and offset {{}} cannot be cast to `{ty}`", index_holes(rank));
        self.trap_if(has_wrong_layout, &message, &[&source.strides, std::slice::from_ref(&source.offset)]);
        Repr::MemRef(result.into())
    }

    pub(super) fn subview(&mut self, op: Op) -> Repr {
        let ir = self.ir;
        let window = Window::of(self.ir, op);
        let source = self.memref(ir.operand(op, 0));
        let [offsets, sizes, strides] = [window.offsets, window.sizes, window.strides].map(|list| self.mixed(&list));
        for (dim, size) in sizes.iter().enumerate() {
            let is_negative = self.less(size, &0.into());
            self.trap_if(
                is_negative,
                &format!("this subview has the negative size {{}} in dimension {dim}"),
                &[&sizes[dim..]],
            );
            let last = offsets[dim].plus(&self.product(&size.shifted(-1), &strides[dim]), 1);
            let would_wrap = match strides[dim].as_constant() {
                Some(-1..=1) => Operand::FALSE,
                _ => {
                    let reach = wasm!(self, (f64_mul {self.float(&size.shifted(-1))} {self.float(&strides[dim])}));
                    wasm!(self, (f64_lt {2_f64.powi(124)} (f64_mul reach reach)))
                }
            };
            for (index, is_far) in [(offsets[dim].clone(), Operand::FALSE), (last, would_wrap)] {
                let is_outside = wasm!(self, (i32_or {self.outside(&index, &source.sizes[dim])} is_far));
                let has_failed = wasm!(self, (i32_and is_outside {self.less(&0.into(), size)}));
                let message = format!(
                    "this subview leaves its source: it reaches index {{}} of dimension {dim}, which is out of bounds for size {{}}"
                );
                self.trap_if(has_failed, &message, &[&[index], &source.sizes[dim..]]);
            }
        }
        let kept = kept_dims(ir, op).unwrap_or_default();
        Repr::MemRef(std::rc::Rc::new(MemRef {
            serial: if self.program.marks_subviews {
                wasm!(self, (i32_and {source.serial} {!1}))
            } else {
                source.serial
            },
            offset: self.position(&source, &offsets),
            sizes: kept.iter().map(|&dim| sizes[dim].clone()).collect(),
            strides: kept.iter().map(|&dim| self.product(&strides[dim], &source.strides[dim])).collect(),
            ..MemRef::clone(&source)
        }))
    }

    /// Both types are contiguous and of fixed shape, and rows are never padded.
    pub(super) fn type_cast(&mut self, op: Op) -> Repr {
        let ir = self.ir;
        let ty = self.ir.result_type(op);
        let source = self.memref(ir.operand(op, 0));
        let sizes = self.shape(ty).iter().map(|&size| size.into()).collect();
        let strides = ir.layout(ty).strides.into_iter().map(Linear::from).collect();
        Repr::MemRef(MemRef { sizes, strides, element: ir.element(ty), ..MemRef::clone(&source) }.into())
    }
}

pub(super) fn wrong_shape(rank: usize, ty: &str) -> String {
    format!("a buffer of shape {} cannot be cast to `{ty}`", shape_holes(rank))
}
