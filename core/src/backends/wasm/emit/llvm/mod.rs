//! The ops that only the LLVM dialect has. Its arithmetic, calls and branches go the way of the other dialects'.
//!
//! A struct or an array is held member by member, so a descriptor leaves no code. A pointer is held as a memref of bytes
//! that spans its whole buffer, so that each access can still be checked.

mod access;
mod library;
mod memory;

use super::Emitter;
use super::values::{Held, Number};
use crate::backends::wasm::code::Operand;
use crate::backends::wasm::linear::Linear;
use crate::dialects::{arith, llvm};
use crate::interpret::Storage;
use crate::ir::{Op, Scalar, Type};

impl Emitter<'_> {
    pub(super) fn llvm_result(&mut self, op: Op) -> Option<Held> {
        let (ir, ty) = (self.ir, self.ir.result_type(op));
        Some(match ir.def(op).name {
            "llvm.mlir.constant" => {
                let constant = self.constant(ir.attr(op, "value")?, ir.attr_type(ir.attr(op, "value")?)?);
                let lanes = self.as_lanes(&constant).lanes;
                self.filled(ty, &mut lanes.iter().copied().map(Some))
            }
            "llvm.mlir.poison" => self.poison(ty),
            "llvm.mlir.zero" => self.filled(ty, &mut std::iter::repeat(None)),
            "llvm.mlir.addressof" => self.address_of(op)?,
            "llvm.alloca" => {
                let count = self.index(ir.operand(op, 0));
                self.allocate_bytes(&count, llvm::footprint(ir, llvm::element_type(ir, op)).size, Storage::Stack)
            }
            "llvm.getelementptr" => self.element_pointer(op)?,
            "llvm.load" => {
                let pointer = self.memref(ir.operand(op, 0));
                self.load_through(&pointer, ty)
            }
            "llvm.ptrtoint" => {
                let pointer = self.memref(ir.operand(op, 0));
                let address = self.numeric_address(&pointer);
                let integer = self.convert_integer(address, Number::INDEX, self.number(ty));
                Held::lanes([self.tag(integer, self.number(ty))], false)
            }
            "llvm.extractvalue" => member(&mut self.held(ir.operand(op, 0)), ir.integers(op, "position"))?.clone(),
            "llvm.insertvalue" => {
                let mut container = self.held(ir.operand(op, 0));
                *member(&mut container, ir.integers(op, "position"))? = self.held(ir.operand(op, 1));
                container
            }
            "llvm.extractelement" | "llvm.insertelement" => {
                let (operands, lanes) = (ir.operands(op), self.lane_count(ir.operand_type(op, 0)));
                let position: Linear = self.index(operands[operands.len() - 1]);
                let complaint = format!("the index {{}} is out of bounds for a vector of {lanes} lanes");
                self.at_position(operands[0], (operands.len() > 2).then(|| operands[1]), &[position], &complaint)
            }
            "llvm.shufflevector" => {
                let ([first, second], mask) =
                    ([0, 1].map(|slot| self.lanes(ir.operand(op, slot))), ir.integers(op, "mask"));
                let (both, undefined) = ([&first.lanes[..], &second.lanes].concat(), self.undefined(self.number(ty)));
                let lanes: Vec<_> =
                    mask.iter().map(|&lane| usize::try_from(lane).map_or(undefined, |lane| both[lane])).collect();
                Held::lanes(lanes, first.is_doubtful || second.is_doubtful || mask.contains(&-1) && self.checks_all())
            }
            _ => return None,
        })
    }

    pub(super) fn compare_pointers(&mut self, op: Op) -> Held {
        let [a, b] = [0, 1].map(|slot| {
            let pointer = self.memref(self.ir.operand(op, slot));
            self.numeric_address(&pointer)
        });
        Held::lanes([self.compare(arith::predicate(self.ir, op), Number::INDEX, a, b)], false)
    }

    /// The types of the members of a struct or an array. `None` for any other type.
    pub(super) fn member_types(&self, ty: Type) -> Option<Vec<Type>> {
        let count = llvm::member_count(self.ir, ty)?;
        // One that is too large has been refused.
        let count = if llvm::weight(self.ir, ty).max(count) > crate::limits::WASM_LANES { 0 } else { count };
        (0..count).map(|index| llvm::member_type(self.ir, ty, &[index])).collect()
    }

    /// A value of these numbers, in order. `None` is zero.
    fn filled(&mut self, ty: Type, numbers: &mut dyn Iterator<Item = Option<Operand>>) -> Held {
        if let Some(members) = self.member_types(ty) {
            return Held::Members(members.into_iter().map(|member| self.filled(member, numbers)).collect());
        }
        if llvm::is_pointer(self.ir, ty) {
            return self.poison(ty);
        }
        let zero = self.tag(self.number(ty).constant(Scalar::Int(0)), self.number(ty));
        Held::lanes(numbers.take(self.lane_count(ty)).map(|number| number.unwrap_or(zero)).collect::<Vec<_>>(), false)
    }
}

fn member<'a>(container: &'a mut Held, position: &[i64]) -> Option<&'a mut Held> {
    position.iter().try_fold(container, |held, &index| match held {
        Held::Members(members) => std::rc::Rc::make_mut(members).get_mut(index as usize),
        _ => None,
    })
}
