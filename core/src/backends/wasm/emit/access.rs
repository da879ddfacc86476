//! Loads and stores.

use super::super::code::{Kind, Operand};
use super::super::linear::Linear;
use super::Emitter;
use super::values::{MemRef, Repr};
use super::vectors::lane_indices;
use crate::dialects::llvm;
use crate::interpret::Storage;
use crate::ir::{List, Op};

impl Emitter<'_> {
    pub(super) fn element_bytes(&self, memref: &MemRef) -> i64 {
        (self.lane_count(memref.element) * self.lane_kind(memref.element).bytes()) as i64
    }

    /// How many elements into its buffer a cell lies.
    pub(super) fn position(&mut self, memref: &MemRef, index: &[Linear]) -> Linear {
        index
            .iter()
            .zip(&memref.strides)
            .fold(memref.offset.clone(), |sum, (i, stride)| sum.plus(&self.product(i, stride), 1))
    }

    /// The address of a cell, or of a place so many bytes into it.
    pub(super) fn place(&mut self, memref: &MemRef, index: &[Linear], bytes: usize) -> (Operand, u32) {
        let position = self.position(memref, index).times(self.element_bytes(memref));
        self.address(memref.buffer, &position.shifted(bytes as i64))
    }

    pub(super) fn load_element(&mut self, memref: &MemRef, index: &[Linear]) -> Repr {
        self.check_usable(memref, false);
        self.check_bounds(memref, index, 0..index.len(), "");
        let kind = self.lane_kind(memref.element);
        let mut lanes = Vec::new();
        for group in self.groups(memref.element, kind) {
            let place = self.place(memref, index, group.start * kind.bytes());
            let loaded = self.load(if group.len() > 1 { Kind::V128 } else { kind }, place);
            lanes.extend(self.unpacked(loaded.into(), kind));
        }
        Repr::lanes(lanes, self.checks_all())
    }

    pub(super) fn store_element(&mut self, memref: &MemRef, index: &[Linear], element: &Repr) {
        self.check_usable(memref, true);
        self.check_bounds(memref, index, 0..index.len(), "");
        let kind = self.lane_kind(memref.element);
        for (group, packed) in self.groups(memref.element, kind).zip(self.flatten(memref.element, element)) {
            let place = self.place(memref, index, group.start * kind.bytes());
            self.store(packed, place);
        }
    }

    pub(super) fn load_op(&mut self, op: Op) -> Repr {
        let operands = self.ir.operands(op);
        let memref = self.memref(operands[0]);
        let index = self.indices(&operands[1..]);
        self.load_element(&memref, &index)
    }

    pub(super) fn store_op(&mut self, op: Op) {
        let operands = self.ir.operands(op);
        let element = self.repr(operands[0]);
        let memref = self.memref(operands[1]);
        let index = self.indices(&operands[2..]);
        self.store_element(&memref, &index, &element);
    }

    /// The cast that a lowering leaves: between a tensor and its buffer, or between numbers and their lowered type.
    pub(super) fn bridge(&mut self, op: Op) -> Option<Repr> {
        let ir = self.ir;
        let (&[input], &[output]) = (ir.operands(op), &ir.results(op)[..]) else { return None };
        let from = ir.ty(input);
        let to = ir.ty(output);
        let holds_the_same = ir.shape(from) == ir.shape(to) && ir.element(from) == ir.element(to);
        let cells = lane_indices(self.shape(to)).take(self.lane_count(to));
        let cells = cells.map(|index| index.into_iter().map(Linear::from).collect::<List<_>>());
        match () {
            () if from == to => Some(self.repr(input)),
            () if ir.is_any_memref(from) == ir.is_any_memref(to) && llvm::is_lowering_of(ir, from, to) => {
                Some(self.regrouped(input, to))
            }
            () if holds_the_same && ir.is_memref(from) && ir.is_tensor(to) => {
                let memref = self.memref(input);
                let elements: Vec<_> = cells.map(|cell| self.load_element(&memref, &cell)).collect();
                let lanes: Vec<_> = elements.iter().map(|element| self.as_lanes(element).lanes[0]).collect();
                Some(Repr::lanes(lanes, self.checks_all()))
            }
            () if holds_the_same && ir.is_tensor(from) && ir.is_memref(to) => {
                let sizes = self.shape(to).iter().map(|&size| size.into()).collect();
                let memref = self.allocate(ir.element(to), sizes, None, Storage::Stack);
                let lanes = self.lanes(input).lanes;
                cells
                    .zip(lanes.iter())
                    .for_each(|(cell, &lane)| self.store_element(&memref, &cell, &Repr::lanes([lane], true)));
                Some(Repr::MemRef(memref.into()))
            }
            () => None,
        }
    }
}
