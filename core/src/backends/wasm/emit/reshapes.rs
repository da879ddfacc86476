//! The views that lay out a buffer anew, and taking a memref apart.

use super::Emitter;
use super::values::{MemRef, Repr};
use crate::backends::wasm::linear::Linear;
use crate::backends::wasm::runtime::Field;
use crate::dialects::{memref, reshape};
use crate::ir::{List, Op, Window};

impl Emitter<'_> {
    pub(super) fn reinterpret(&mut self, op: Op) -> Repr {
        let source = self.memref(self.ir.operand(op, 0));
        let [offsets, sizes, strides] = Window::of(self.ir, op).lists().map(|list| self.mixed(list));
        self.check_sizes(&sizes);
        let view = MemRef { offset: offsets[0].clone(), sizes, strides, ..self.base_of(&source) };
        let [first, last] = self.reach(&view);
        let bytes = wasm!(self, (f64_convert_i64_s (i64_extend_i32_u {self.load_field(view.buffer, Field::Bytes)})));
        let end = wasm!(self, (f64_mul (f64_add last 1.0) {self.element_bytes(&view) as f64}));
        let leaves = wasm!(self, (i32_or (f64_lt first 0.0) (f64_lt bytes end)));
        let has_failed = wasm!(self, (i32_and leaves (f64_lt 0.0 {self.float_product(&view.sizes)})));
        self.trap_if(has_failed, memref::LEAVES_BUFFER, &[]);
        Repr::MemRef(view.into())
    }

    fn base_of(&mut self, memref: &MemRef) -> MemRef {
        let serial = self.buffer_serial(memref);
        MemRef { serial, offset: 0.into(), sizes: List::new(), strides: List::new(), ..memref.clone() }
    }

    pub(super) fn extract_metadata(&mut self, op: Op) {
        let source = self.memref(self.ir.operand(op, 0));
        let numbers =
            [&source.offset].into_iter().chain(&source.sizes).chain(&source.strides).cloned().map(Repr::Index);
        let parts = [Repr::MemRef(self.base_of(&source).into())].into_iter().chain(numbers).collect();
        self.define_all(&self.ir.results(op), parts);
    }

    pub(super) fn aligned_pointer(&mut self, op: Op) -> Repr {
        let source = self.memref(self.ir.operand(op, 0));
        let base = self.base_of(&source);
        let address = self.numeric_address(&base);
        Repr::Index(self.linear(address))
    }

    fn product_of(&mut self, sizes: &[Linear]) -> Linear {
        sizes.iter().fold(1.into(), |product, size| self.product(&product, size))
    }

    pub(super) fn collapse_shape(&mut self, op: Op) -> Repr {
        let ir = self.ir;
        let source = self.memref(ir.operand(op, 0));
        let groups = reshape::groups(ir, op);
        let written = self.shape(ir.operand_type(op, 0));
        let strides: List<_> =
            groups.iter().map(|group| source.strides[memref::stride_source(written, group)].clone()).collect();
        if !ir.has_identity_layout(ir.operand_type(op, 0)) {
            let gapless =
                memref::expanded_strides(&groups, &strides, &source.sizes, 0.into(), |a, b| self.product(&a, &b));
            let mut gaps = List::new();
            for ((size, stride), wanted) in source.sizes.iter().zip(&source.strides).zip(&gapless) {
                gaps.push(wasm!(self, (i32_and {self.differs(size, &1.into())} {self.differs(stride, wanted)})));
            }
            let has_failed = wasm!(self, (i32_and {self.any(gaps)} (f64_lt 0.0 {self.float_product(&source.sizes)})));
            self.trap_if(has_failed, memref::NOT_CONTIGUOUS, &[]);
        }
        let sizes = groups.into_iter().map(|group| self.product_of(&source.sizes[group])).collect();
        Repr::MemRef(MemRef { sizes, strides, ..MemRef::clone(&source) }.into())
    }

    pub(super) fn expand_shape(&mut self, op: Op) -> Repr {
        let ir = self.ir;
        let source = self.memref(ir.operand(op, 0));
        let groups = reshape::groups(ir, op);
        let sizes = self.mixed(&reshape::output_shape(ir, op));
        self.check_sizes(&sizes);
        for (dim, group) in groups.iter().enumerate() {
            let product = self.product_of(&sizes[group.clone()]);
            let has_wrapped = wasm!(self, (f64_lt {2_f64.powi(62)} {self.float_product(&sizes[group.clone()])}));
            let has_failed = wasm!(self, (i32_or {self.differs(&product, &source.sizes[dim])} has_wrapped));
            self.trap_if(
                has_failed,
                &reshape::size_mismatch(dim, [&"{}"; 2]),
                &[&[source.sizes[dim].clone(), product]],
            );
        }
        let strides = memref::expanded_strides(&groups, &source.strides, &sizes, 1.into(), |a, b| self.product(&a, &b));
        Repr::MemRef(MemRef { sizes, strides: strides.into(), ..MemRef::clone(&source) }.into())
    }
}
