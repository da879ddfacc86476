//! The ops that only the LLVM dialect has. Its arithmetic, calls and branches go the way of the other dialects'.
//!
//! A struct or an array is held member by member, so a descriptor leaves no code. A pointer is held as a memref of bytes
//! that spans its whole buffer, so that each access can still be checked.

mod access;
mod intrinsics;
mod memory;

pub(super) use memory::moved;

use super::Emitter;
use super::values::{Number, Repr};
use crate::backends::wasm::code::Operand;
use crate::backends::wasm::linear::Linear;
use crate::dialects::{arith, llvm};
use crate::interpret::{ScalarOp, Storage};
use crate::ir::{Op, Scalar, Type, Value};

impl Emitter<'_> {
    pub(super) fn llvm_constant(&mut self, op: Op) -> Option<Repr> {
        let value = self.ir.attr(op, "value")?;
        let constant = self.constant(value, self.ir.attr_type(value)?);
        let lanes = self.as_lanes(&constant).lanes;
        Some(self.filled(self.ir.result_type(op), &mut lanes.iter().copied().map(Some), false))
    }

    pub(super) fn llvm_zero(&mut self, op: Op) -> Repr {
        self.filled(self.ir.result_type(op), &mut std::iter::repeat(None), false)
    }

    pub(super) fn llvm_alloca(&mut self, op: Op) -> Repr {
        let ir = self.ir;
        let count = self.index(ir.operand(op, 0));
        self.allocate_bytes(&count, llvm::footprint(ir, llvm::element_type(ir, op)).size, Storage::Stack)
    }

    pub(super) fn llvm_load(&mut self, op: Op) -> Repr {
        let pointer = self.memref(self.ir.operand(op, 0));
        self.load_through(&pointer, self.ir.result_type(op))
    }

    pub(super) fn llvm_store(&mut self, op: Op) {
        let value = self.repr(self.ir.operand(op, 0));
        let pointer = self.memref(self.ir.operand(op, 1));
        self.store_through(&pointer, self.ir.operand_type(op, 0), &value);
    }

    pub(super) fn pointer_to_int(&mut self, op: Op) -> Repr {
        let number = self.number(self.ir.result_type(op));
        let pointer = self.memref(self.ir.operand(op, 0));
        let address = self.numeric_address(&pointer);
        let integer = self.convert_integer(address, Number::INDEX, number);
        Repr::lanes([self.tag(integer, number)], false)
    }

    pub(super) fn llvm_compare(&mut self, op: Op) -> Repr {
        let predicate = arith::int_predicate(self.ir, op);
        if !llvm::is_pointer(self.ir, self.ir.operand_type(op, 0)) {
            return self.lanewise(op, ScalarOp::CmpI(predicate));
        }
        let [a, b] = [0, 1].map(|slot| {
            let pointer = self.memref(self.ir.operand(op, slot));
            self.numeric_address(&pointer)
        });
        Repr::lanes([self.compare_integers(predicate, Number::INDEX, a, b)], false)
    }

    pub(super) fn extract_value(&mut self, op: Op) -> Option<Repr> {
        let mut container = self.repr(self.ir.operand(op, 0));
        member(&mut container, self.ir.integers(op, llvm::POSITION)).cloned()
    }

    pub(super) fn insert_value(&mut self, op: Op) -> Option<Repr> {
        let mut container = self.repr(self.ir.operand(op, 0));
        *member(&mut container, self.ir.integers(op, llvm::POSITION))? = self.repr(self.ir.operand(op, 1));
        Some(container)
    }

    pub(super) fn extract_or_insert_element(&mut self, op: Op) -> Repr {
        let operands = self.ir.operands(op);
        let lanes = self.lane_count(self.ir.operand_type(op, 0));
        let position: Linear = self.index(operands[operands.len() - 1]);
        let complaint = format!("the index {{}} is out of bounds for a vector of {lanes} lanes");
        self.at_position(operands[0], (operands.len() > 2).then(|| operands[1]), &[position], &complaint)
    }

    pub(super) fn shuffle_vectors(&mut self, op: Op) -> Repr {
        let ir = self.ir;
        let [first, second] = [0, 1].map(|slot| self.lanes(ir.operand(op, slot)));
        let both = [&first.lanes[..], &second.lanes].concat();
        let undefined = self.undefined(self.number(ir.result_type(op)));
        let mask = ir.integers(op, llvm::MASK);
        let lanes: Vec<_> =
            mask.iter().map(|&lane| usize::try_from(lane).map_or(undefined, |lane| both[lane])).collect();
        Repr::lanes(lanes, first.is_doubtful || second.is_doubtful || mask.contains(&-1) && self.checks_all())
    }

    /// Between a number or a vector and its lowered type. The lanes stay as they are.
    pub(super) fn regrouped(&mut self, value: Value, ty: Type) -> Repr {
        let mut pending = vec![self.repr(value)];
        if let Repr::Index(_) = pending[0] {
            return pending.remove(0);
        }
        let mut lanes = Vec::new();
        let mut is_doubtful = false;
        while let Some(part) = pending.pop() {
            match part {
                Repr::Members(members) => pending.extend(members.iter().rev().cloned()),
                row => {
                    let row = self.as_lanes(&row);
                    is_doubtful |= row.is_doubtful;
                    lanes.extend(row.lanes.iter().copied().map(Some));
                }
            }
        }
        self.filled(ty, &mut lanes.into_iter(), is_doubtful)
    }

    /// The types of the parts that a value is held as. `None` for one that is held whole.
    pub(super) fn member_types(&self, ty: Type) -> Option<Vec<Type>> {
        if self.ir.is_unranked_memref(ty) {
            return Some(self.unranked_members(ty));
        }
        let count = llvm::member_count(self.ir, ty)?;
        // One that is too large has been refused.
        let count = if llvm::weight(self.ir, ty).max(count) > crate::limits::WASM_LANES { 0 } else { count };
        (0..count).map(|index| llvm::member_type(self.ir, ty, &[index])).collect()
    }

    /// A value of these numbers, in order. `None` is zero.
    fn filled(&mut self, ty: Type, numbers: &mut dyn Iterator<Item = Option<Operand>>, is_doubtful: bool) -> Repr {
        if let Some(members) = self.member_types(ty) {
            return Repr::Members(
                members.into_iter().map(|member| self.filled(member, numbers, is_doubtful)).collect(),
            );
        }
        if llvm::is_pointer(self.ir, ty) {
            return self.poison(ty);
        }
        let zero = self.tag(self.number(ty).constant(Scalar::Int(0)), self.number(ty));
        Repr::lanes(
            numbers.take(self.lane_count(ty)).map(|number| number.unwrap_or(zero)).collect::<Vec<_>>(),
            is_doubtful,
        )
    }
}

fn member<'a>(container: &'a mut Repr, position: &[i64]) -> Option<&'a mut Repr> {
    position.iter().try_fold(container, |repr, &index| match repr {
        Repr::Members(members) => std::rc::Rc::make_mut(members).get_mut(index as usize),
        _ => None,
    })
}
